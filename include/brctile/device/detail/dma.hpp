#pragma once

#include <cstdint>

#include "axes.hpp"

// Moves between global memory and UB.

BRCTILE_BEGIN_NAMESPACE
namespace detail::kernel {

inline constexpr std::uint32_t max_dma_rows = 4095;
/// DAV_2201 holds the gap between two source rows in 32 unsigned bits.
inline constexpr std::int64_t max_dma_gap_bytes = 0xFFFFFFFF;

/// Copies each run to its block in the stage. DataCopyPad fills the rest of the block with the
/// run's first `Unit`, which is what fill_copy relies on.
template <class Unit>
BRCTILE_DEVICE void fetch_runs(const Local<Unit>& stage, Address address, std::int64_t offset,
                               const LoadData& load, const Axes& axes) {
  const std::uint32_t width = load.source_bytes;
  const std::uint32_t units = width / sizeof(Unit);
  Nest nest;
  for (int axis = load.run_axes; axis < axes.rank; ++axis) {
    if (axes.source_strides[axis] != 0) {
      nest.add(axes.extents[axis], axes.source_strides[axis], axes.stage_strides[axis]);
    }
  }
  const Loop rows = nest.take_longest();
  const std::uint32_t run_bytes = axes.run_elems * width;
  const std::int64_t gap_bytes = rows.source_step * width - run_bytes;
  const bool batched = gap_bytes >= 0 && gap_bytes <= max_dma_gap_bytes;
  const std::uint32_t batch = batched ? max_dma_rows : 1;
  const std::uint32_t source_gap = batched ? static_cast<std::uint32_t>(gap_bytes) : 0;
  const std::uint32_t stage_gap =
      batched ? rows.target_step * width / block_bytes - units_for(run_bytes, block_bytes) : 0;
  const AscendC::GlobalTensor<Unit> source = global_at<Unit>(address);
  const AscendC::DataCopyPadExtParams<Unit> no_padding{false, 0, 0, 0};
  do {
    for (std::uint32_t row = 0; row < rows.count; row += batch) {
      const AscendC::DataCopyExtParams params{
          static_cast<std::uint16_t>(at_most(rows.count - row, batch)), run_bytes, source_gap,
          stage_gap, 0};
      const std::int64_t from = offset + nest.source() + row * rows.source_step;
      AscendC::DataCopyPad(stage[(nest.target() + row * rows.target_step) * units],
                           source[static_cast<std::uint64_t>(from * units)], params, no_padding);
    }
  } while (nest.advance());
}

#if BRCTILE_DETAIL_HAS_3510
/// Elements that one NDDMA call writes.
BRCTILE_DEVICE std::uint32_t nddma_elems(const Axes& axes) {
  std::uint32_t elems = 1;
  for (int axis = 0; axis < axes.rank && axis < nddma_rank; ++axis) {
    elems *= axes.extents[axis];
  }
  return elems;
}

/// NDDMA broadcasts the inner five axes as it reads; each outer index is one more call.
template <class T>
BRCTILE_DEVICE void fetch_nddma(const Local<T>& stage, Address address, std::int64_t offset,
                                const LoadData& load, const Axes& axes) {
  AscendC::NdDmaParams<T, nddma_rank> params{};
  std::uint32_t stride = 1;
  for (int axis = 0; axis < nddma_rank; ++axis) {
    const bool used = axis < axes.rank;
    params.loopInfo.loopSize[axis] = used ? axes.extents[axis] : 1;
    params.loopInfo.loopSrcStride[axis] =
        used ? static_cast<std::uint64_t>(axes.source_strides[axis]) : 0;
    params.loopInfo.loopDstStride[axis] = stride;
    stride *= used ? axes.extents[axis] : 1;
  }
  Nest nest;
  stride = load.pitch_elems;
  for (int axis = nddma_rank; axis < axes.rank; ++axis) {
    nest.add(axes.extents[axis], axes.source_strides[axis], stride);
    stride *= axes.extents[axis];
  }
  const AscendC::GlobalTensor<T> source = global_at<T>(address);
  do {
    AscendC::DataCopy<T, nddma_rank>(
        stage[nest.target()], source[static_cast<std::uint64_t>(offset + nest.source())], params);
  } while (nest.advance());
}
#endif

BRCTILE_DEVICE void store(Address address, std::int64_t offset_bytes,
                          const Local<std::uint8_t>& tile, std::uint32_t bytes) {
  const AscendC::DataCopyExtParams params{1, bytes, 0, 0, 0};
  AscendC::DataCopyPad(global_at<std::uint8_t>(address)[static_cast<std::uint64_t>(offset_bytes)],
                       tile, params);
}

}  // namespace detail::kernel
BRCTILE_END_NAMESPACE
