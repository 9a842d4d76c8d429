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
template <class Unit, Way Direction>
class RunCopier {
 public:
  /// It leaves out the axes whose stride is `stride_limit` or more.
  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE RunCopier(const Job& job, std::int64_t stride_limit)
      : stage_(job.staged<Unit>()), memory_(job.source<Unit>()) {
    const Axes& axes = job.axes;
    const std::uint32_t width = job.load.source_bytes;
    units_ = width / sizeof(Unit);
    for (std::uint32_t axis = job.load.run_axes; axis < axes.rank; ++axis) {
      if (axes.strides[axis] != 0 && axes.strides[axis] < stride_limit) {
        nest_.add(axes.extents[axis], axes.strides[axis], axes.stage_strides[axis]);
      }
    }
    rows_ = nest_.take_longest();
    run_bytes_ = axes.staged_run_elems * width;
    const std::int64_t gap_bytes = rows_.source_step * width - run_bytes_;
    const bool batched = gap_bytes >= 0 && gap_bytes <= max_dma_gap_bytes;
    batch_ = batched ? max_dma_rows : 1;
    memory_gap_ = batched ? static_cast<std::uint32_t>(gap_bytes) : 0;
    stage_gap_ =
        batched ? rows_.target_step * width / block_bytes - units_for(run_bytes_, block_bytes) : 0;
  }

  /// The first run starts at these elements of global memory and of the stage.
  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void copy(std::int64_t offset, std::uint32_t stage_offset) {
    do {
      for (std::uint32_t row = 0; row < rows_.count; row += batch_) {
        const auto count = static_cast<std::uint16_t>(at_most(rows_.count - row, batch_));
        const Local<Unit> in_ub =
            stage_[(stage_offset + nest_.target() + row * rows_.target_step) * units_];
        const auto at = static_cast<std::uint64_t>(
            (offset + nest_.source() + row * rows_.source_step) * units_);
        if constexpr (Direction == Way::in) {
          AscendC::DataCopyPad(
              in_ub, memory_[at],
              AscendC::DataCopyExtParams{count, run_bytes_, memory_gap_, stage_gap_, 0},
              AscendC::DataCopyPadExtParams<Unit>{false, 0, 0, 0});
        } else {
          AscendC::DataCopyPad(
              memory_[at], in_ub,
              AscendC::DataCopyExtParams{count, run_bytes_, stage_gap_, memory_gap_, 0});
        }
      }
    } while (nest_.advance());
  }

 private:
  Local<Unit> stage_;
  AscendC::GlobalTensor<Unit> memory_;
  Nest nest_;
  Loop rows_;  ///< The loop that a call does by itself.
  std::uint32_t units_;
  std::uint32_t run_bytes_;
  std::uint32_t batch_;
  std::uint32_t memory_gap_;
  std::uint32_t stage_gap_;
};

template <class Unit, Way Direction = Way::in>
BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void copy_runs(const Job& job) {
  RunCopier<Unit, Direction>(job, INT64_MAX).copy(job.offset, 0);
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
