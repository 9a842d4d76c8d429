#pragma once

#include <cstdint>

#include "../../../shared/lookup.hpp"
#include "../feed.hpp"
#include "../handoff.hpp"
#include "dma.hpp"

// DMA for an operand whose entries are looked up. shared/lookup.hpp describes its strides.

BRCTILE_DETAIL_BEGIN_KERNEL

/// The indices of the current tile, in UB. All lookups share one buffer, and those with the same
/// index share one transfer.
class IndexList {
 public:
  BRCTILE_DEVICE void start(TilingView tiling, const TileState& state) {
    tiling_ = tiling;
    state_ = &state;
    held_rows_ = 0;
  }

  /// Moves the entries of one operand in the cursor's tile.
  template <Way Direction, class AnyCursor>
  BRCTILE_DEVICE void copy_entries(const Job& job, const OperandData& operand,
                                   const AnyCursor& cursor) {
    const std::uint32_t index = operand.looked_up_by - 1U;
    hold(index, cursor.input_offset(static_cast<int>(index)), cursor.rows());
    copy_held<Direction>(job, operand);
  }

 private:
  BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void hold(std::uint32_t index, std::int64_t offset,
                                                      std::int64_t rows) {
    if (held_rows_ == rows && held_index_ == index && held_offset_ == offset) {
      return;
    }
    held_index_ = index;
    held_offset_ = offset;
    held_rows_ = rows;
    const OperandData& operand = tiling_.operands[index];
    TileAxes tile = full_tile(*tiling_.walk);
    tile.rows = rows;
    Job job;
    job.ub = state_->ub;
    job.address = state_->feeds[index].address;
    job.offset = offset;
    job.bypass_l2 = false;
    job.stage = tiling_.walk->index_list;
    width_ = operand.steps.source_bytes;
    staging_ = list_indices(job.axes, tile, operand.strides, width_);
    job.load = operand.steps;
    job.load.load = Load::copy;
    job.load.pitch_elems = staging_.pitch_elems;
    job.load.run_axes = static_cast<std::uint8_t>(staging_.run_axes);
    place_in_stage(job.axes, job.load);
    wait_for<AscendC::HardEvent::S_MTE2>();
    CopyLoader::fetch(job);
    wait_for<AscendC::HardEvent::MTE2_S>();
  }

  /// `number` counts the tile's indices.
  [[nodiscard]] BRCTILE_DEVICE std::int64_t at(std::uint32_t number) const {
    const std::uint32_t place =
        staging_.is_dense()
            ? number
            : number / staging_.run_elems * staging_.pitch_elems + number % staging_.run_elems;
    const Span list = tiling_.walk->index_list;
    return width_ == 4 ? tensor_at<std::int32_t>(*state_->ub, list).GetValue(place)
                       : tensor_at<std::int64_t>(*state_->ub, list).GetValue(place);
  }

  /// A negative index reads zeros, and writes nothing.
  template <Way Direction>
  BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void copy_held(const Job& job,
                                                           const OperandData& table) const {
    const std::uint32_t shift = tiling_.walk->entry_shift;
    const std::int64_t unit = std::int64_t{1} << shift;
    const Axes& axes = job.axes;
    std::uint32_t entry_elems = axes.staged_elems;
    Nest entries;
    for (std::uint32_t axis = 0; axis < axes.rank; ++axis) {
      if (axes.strides[axis] >= unit) {
        entries.add(axes.extents[axis], axes.strides[axis] >> shift, axes.stage_strides[axis]);
        entry_elems = at_most(entry_elems, axes.stage_strides[axis]);
      }
    }
    const std::uint32_t width = job.load.source_bytes;
    const std::int64_t count = table.entries.value();
    const std::int64_t stride = table.entry_stride.value();
    RunCopier<std::uint8_t, Direction> copier(job, unit);
    BRCTILE_DETAIL_MAY_REWRITE();  // Two indices of a write may be equal.
    do {
      const std::int64_t index = at(static_cast<std::uint32_t>(entries.source()));
      BRCTILE_DETAIL_REQUIRE(index < count, "a RowIndex is past the last entry of its table");
      if (index >= 0) {
        copier.copy(index * stride + (job.offset & (unit - 1)), entries.target());
      } else if constexpr (Direction == Way::in) {
        fill(job.staged<std::uint8_t>()[entries.target() * width], 0, 4,
             round_up(entry_elems * width, block_bytes));
      }
    } while (entries.advance());
  }

  TilingView tiling_;
  const TileState* state_;
  Staging staging_;
  std::uint32_t width_;
  // What the buffer holds. It has no rows before the first transfer.
  std::uint32_t held_index_;
  std::int64_t held_offset_;
  std::int64_t held_rows_;
};

/// `Has` is an `Extras`. Without lookups the answer is a constant, so their code is left out.
template <class Has>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool is_looked_up(const OperandData& operand) {
  return Has::lookups && operand.looked_up_by != 0;
}

/// In place of an `IndexList`, in a kernel that looks nothing up.
struct NoIndexList {};

BRCTILE_DETAIL_END_KERNEL
