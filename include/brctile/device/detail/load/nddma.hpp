#pragma once

#include <cstdint>

#include "rows.hpp"

#if BRCTILE_DETAIL_HAS_3510

BRCTILE_DETAIL_BEGIN_KERNEL

/// With the default config, the vendor's call takes two passes for 8-byte elements. If the config
/// itself rules out padding, it takes one, unless all five axes are in use.
inline constexpr AscendC::NdDmaConfig without_padding{false, 0, 0, false};

/// NDDMA broadcasts the inner five axes as it reads; each outer index is one more call.
struct FetchNddma {
  template <class T>
  static BRCTILE_DEVICE void run(const Job& job) {
    const Axes& axes = job.axes;
    AscendC::NdDmaParams<T, nddma_rank> params{};
    std::uint32_t stride = 1;
    for (std::uint32_t axis = 0; axis < nddma_rank; ++axis) {
      const bool used = axis < axes.rank;
      params.loopInfo.loopSize[axis] = used ? axes.extents[axis] : 1;
      params.loopInfo.loopSrcStride[axis] =
          used ? static_cast<std::uint64_t>(axes.strides[axis]) : 0;
      params.loopInfo.loopDstStride[axis] = stride;
      stride *= used ? axes.extents[axis] : 1;
    }
    Nest nest;
    stride = job.load.pitch_elems;
    for (std::uint32_t axis = nddma_rank; axis < axes.rank; ++axis) {
      nest.add(axes.extents[axis], axes.strides[axis], stride);
      stride *= axes.extents[axis];
    }
    const Local<T> stage = job.staged<T>();
    const AscendC::GlobalTensor<T> source = job.source<T>();
    do {
      AscendC::DataCopy<T, nddma_rank, without_padding>(
          stage[nest.target()], source[static_cast<std::uint64_t>(job.offset + nest.source())],
          params);
    } while (nest.advance());
  }
};

/// Each call starts on a block, so a loop of calls may leave gaps.
struct PackNddma {
  template <class T>
  static BRCTILE_DEVICE void run(const Job& job) {
    if constexpr (sizeof(T) == 8) {  // GatherMask has no 8-byte lanes.
      run<std::uint32_t>(job);
    } else {
      const std::uint32_t piece = elems_inside(job.axes, nddma_rank);
      const std::uint32_t width = job.load.tile_bytes;
      pack_rows(job.area<T>(Area::tile), job.staged<T>(), job.axes.elems / piece,
                piece * width / sizeof(T), job.load.pitch_elems * width / block_bytes);
    }
  }
};

struct NddmaLoader {
  static BRCTILE_DEVICE bool handles(Load load) {
    return load == Load::nddma || load == Load::nddma_loop;
  }
  static BRCTILE_DEVICE void set_up(const Job& /*job*/) { AscendC::NdDmaDci(); }
  static BRCTILE_DEVICE void fetch(const Job& job) {
    with_width<FetchNddma>(job.load.source_bytes, job);
  }
  static BRCTILE_DEVICE Span expand(const Job& job) {
    if (job.load.load == Load::nddma ||
        elems_inside(job.axes, nddma_rank) == job.load.pitch_elems) {
      return job.stage;
    }
    with_width<PackNddma>(job.load.tile_bytes, job);
    return job.load.areas[Area::tile];
  }
};

BRCTILE_DETAIL_END_KERNEL

#endif
