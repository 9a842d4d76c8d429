#pragma once

#include <cstdint>

#include "job.hpp"

BRCTILE_DETAIL_BEGIN_KERNEL

inline constexpr std::uint32_t max_dma_rows = 4095;
/// DAV_2201 holds the gap between two rows of global memory in 32 unsigned bits.
inline constexpr std::int64_t max_dma_gap_bytes = 0xFFFFFFFF;

enum class Way : std::uint8_t { in, out };

/// Copies each run between global memory and its block in the stage. On the way in, DataCopyPad
/// fills the rest of the block with the run's first `Unit`, which is what fill_copy relies on. On
/// the way out, it writes no byte beyond the run.
template <class Unit, Way Direction = Way::in>
BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void copy_runs(const Job& job) {
  const Axes& axes = job.axes;
  const std::uint32_t width = job.load.source_bytes;
  const std::uint32_t units = width / sizeof(Unit);
  Nest nest;
  for (std::uint32_t axis = job.load.run_axes; axis < axes.rank; ++axis) {
    if (axes.strides[axis] != 0) {
      nest.add(axes.extents[axis], axes.strides[axis], axes.stage_strides[axis]);
    }
  }
  const Loop rows = nest.take_longest();
  const std::uint32_t run_bytes = axes.staged_run_elems * width;
  const std::int64_t gap_bytes = rows.source_step * width - run_bytes;
  const bool batched = gap_bytes >= 0 && gap_bytes <= max_dma_gap_bytes;
  const std::uint32_t batch = batched ? max_dma_rows : 1;
  const std::uint32_t memory_gap = batched ? static_cast<std::uint32_t>(gap_bytes) : 0;
  const std::uint32_t stage_gap =
      batched ? rows.target_step * width / block_bytes - units_for(run_bytes, block_bytes) : 0;
  const Local<Unit> stage = job.staged<Unit>();
  const AscendC::GlobalTensor<Unit> memory = job.source<Unit>();
  do {
    for (std::uint32_t row = 0; row < rows.count; row += batch) {
      const auto count = static_cast<std::uint16_t>(at_most(rows.count - row, batch));
      const Local<Unit> in_ub = stage[(nest.target() + row * rows.target_step) * units];
      const auto at =
          static_cast<std::uint64_t>((job.offset + nest.source() + row * rows.source_step) * units);
      if constexpr (Direction == Way::in) {
        AscendC::DataCopyPad(in_ub, memory[at],
                             AscendC::DataCopyExtParams{count, run_bytes, memory_gap, stage_gap, 0},
                             AscendC::DataCopyPadExtParams<Unit>{false, 0, 0, 0});
      } else {
        AscendC::DataCopyPad(
            memory[at], in_ub,
            AscendC::DataCopyExtParams{count, run_bytes, stage_gap, memory_gap, 0});
      }
    }
  } while (nest.advance());
}

/// `copy`. The other loaders derive from it, and replace the steps that differ.
struct CopyLoader {
  static BRCTILE_DEVICE bool handles(Load load) { return load == Load::copy; }
  /// Once for each core, with a full tile.
  static BRCTILE_DEVICE void set_up(const Job& /*job*/) {}
  /// On the DMA pipe.
  static BRCTILE_DEVICE void fetch(const Job& job) {
    if (job.axes.staged_run_elems != job.axes.staged_elems) {
      return copy_runs<std::uint8_t>(job);
    }
    const std::uint32_t width = job.load.source_bytes;
    AscendC::DataCopyPad(job.staged<std::uint8_t>(),
                         job.source<std::uint8_t>()[static_cast<std::uint64_t>(job.offset) * width],
                         AscendC::DataCopyExtParams{1, job.axes.staged_elems * width, 0, 0, 0},
                         AscendC::DataCopyPadExtParams<std::uint8_t>{false, 0, 0, 0});
  }
  /// On the vector pipe. Returns where the dense tile is.
  static BRCTILE_DEVICE Span expand(const Job& job) { return job.stage; }
};

BRCTILE_DETAIL_END_KERNEL
