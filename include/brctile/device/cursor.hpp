#pragma once

#include <cstdint>

#include "../base/annotation.hpp"
#include "tiling_data.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// A device trusts its tiling data.
struct TrustWalk {
  template <class Walk>
  static BRCTILE_DEVICE void check(const Walk& /*walk*/) {}
};

// The simulator's kernel_operator.h defines this macro and the check.
#ifdef BRCTILE_SIM
#define BRCTILE_DETAIL_WALK_CHECK ::brctile::sim::detail::CheckWalk
#else
#define BRCTILE_DETAIL_WALK_CHECK ::brctile::detail::TrustWalk
#endif

/// A core's part of `total`, if each core before it takes `per_core`. It needs no division.
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE std::int64_t share_of_core(std::int64_t total,
                                                                 std::int64_t per_core,
                                                                 std::int64_t core) {
  const std::uint64_t taken =
      static_cast<std::uint64_t>(core) * static_cast<std::uint64_t>(per_core);
  if (taken >= static_cast<std::uint64_t>(total)) {
    return 0;
  }
  const std::int64_t left = total - static_cast<std::int64_t>(taken);
  return left < per_core ? left : per_core;
}

/// A core past the plan's last gets no tiles.
template <class Walk>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE std::int64_t tiles_on_core(const Walk& walk,
                                                                 std::int64_t core) {
  return share_of_core(walk.fused_product, walk.block_former, core);
}

BRCTILE_DEVICE const std::int64_t* strides_in(const std::int64_t* strides) { return strides; }
BRCTILE_DEVICE const std::int64_t* strides_in(const OperandData& input) { return input.strides; }

/// The indices that a full tile has of an axis of the tile loop.
BRCTILE_DEVICE std::int64_t step_along(const WalkData& walk, int axis) {
  return axis == walk.ub_split_axis ? walk.ub_former : walk.stack.extent(axis);
}
template <int Inputs>
BRCTILE_DEVICE std::int64_t step_along(const device::TileWalk<Inputs>& walk, int axis) {
  return axis == walk.ub_split_axis ? walk.ub_former : 1;
}

/// A `TileCursor` that sets nothing before `start`. `Walk` is a `TileWalk` or a `WalkData`, and
/// `Input` is the record in which that format stores the strides of one input.
template <int Inputs, class Walk = WalkData, class Input = OperandData>
class Cursor {
 public:
  BRCTILE_DEVICE void start(const Walk& walk, const Input* inputs, std::int64_t core,
                            std::int64_t tiles) {
    walk_ = &walk;
    inputs_ = inputs;
    remaining_ = tiles;
    rows_ = row_elems_ = output_offset_ = 0;
    for (std::int64_t& offset : input_offsets_) {
      offset = 0;
    }
    if (remaining_ != 0) {
      go_to(core * walk.block_former);
    }
  }

  /// Tiles left for this core, the current one included.
  [[nodiscard]] BRCTILE_DEVICE std::int64_t remaining() const { return remaining_; }
  [[nodiscard]] BRCTILE_DEVICE bool done() const { return remaining_ == 0; }

  /// Indices of the split axis in the current tile.
  [[nodiscard]] BRCTILE_DEVICE std::int64_t rows() const { return rows_; }
  /// A tile is contiguous in the output.
  [[nodiscard]] BRCTILE_DEVICE std::int64_t elems() const { return rows_ * row_elems_; }
  [[nodiscard]] BRCTILE_DEVICE std::int64_t output_offset() const { return output_offset_; }
  [[nodiscard]] BRCTILE_DEVICE std::int64_t input_offset(int input) const {
    return input_offsets_[input];
  }

  /// Of the tile's first element, in any tensor with these strides.
  [[nodiscard]] BRCTILE_DEVICE std::int64_t offset_in(const std::int64_t* strides) const {
    std::int64_t offset = 0;
    for (int axis = 0; axis <= walk_->ub_split_axis; ++axis) {
      offset += indices_[axis] * strides[axis];
    }
    return offset;
  }

  /// For a tile on two axes: sets its indices of each axis of the loop. Gives a bit for each axis
  /// on which they are fewer than in a full tile.
  BRCTILE_DEVICE std::uint32_t measure(std::uint32_t* extents) const {
    std::uint32_t tails = 0;
    for (int axis = 0; axis <= walk_->ub_split_axis; ++axis) {
      const std::int64_t step = step_along(*walk_, axis);
      const std::int64_t left = walk_->dims[axis] - indices_[axis];
      extents[axis] = static_cast<std::uint32_t>(left < step ? left : step);
      tails |= left < step ? 1U << axis : 0;
    }
    return tails;
  }

  BRCTILE_DEVICE void next() {
    if (--remaining_ == 0) {
      return;
    }
    for (const std::uint8_t axis : walk_->loop_order) {
      const std::int64_t step = step_along(*walk_, axis);
      if (step < walk_->dims[axis] - indices_[axis]) {
        move(axis, step);
        return;
      }
      move(axis, -indices_[axis]);
    }
  }

  /// In place of `next`, goes back to the first piece of the split axis.
  BRCTILE_DEVICE void rewind() {
    --remaining_;
    move(walk_->ub_split_axis, -indices_[walk_->ub_split_axis]);
  }

 private:
  BRCTILE_DEVICE void go_to(std::int64_t tile) {
    std::int64_t stride = 1;
    for (int axis = walk_->rank - 1; axis >= 0; --axis) {
      output_strides_[axis] = stride;
      indices_[axis] = 0;
      stride *= walk_->dims[axis];
    }
    row_elems_ = output_strides_[walk_->ub_split_axis];
    for (int position = 0; position <= walk_->ub_split_axis; ++position) {
      const int axis = walk_->loop_order[position];
      const std::int64_t step = step_along(*walk_, axis);
      const std::int64_t count = (walk_->dims[axis] - 1) / step + 1;
      move(axis, tile % count * step);
      tile /= count;
    }
  }

  BRCTILE_DEVICE void move(int axis, std::int64_t indices) {
    indices_[axis] += indices;
    output_offset_ += indices * output_strides_[axis];
    for (int i = 0; i < Inputs; ++i) {  // Nothing reads the offset of an input that the plan lacks.
      input_offsets_[i] += indices * strides_in(inputs_[i])[axis];
    }
    if (axis == walk_->ub_split_axis) {
      const std::int64_t left = walk_->dims[axis] - indices_[axis];
      rows_ = left < walk_->ub_former ? left : walk_->ub_former;
    }
  }

  const Walk* walk_;
  const Input* inputs_;
  std::int64_t remaining_;
  std::int64_t rows_;
  std::int64_t row_elems_;
  std::int64_t output_offset_;
  std::int64_t input_offsets_[Inputs];
  // `go_to` sets the first `rank` of these.
  std::int64_t indices_[max_collapsed_rank];
  std::int64_t output_strides_[max_collapsed_rank];
};

template <int Inputs>
using WalkCursor = Cursor<Inputs, device::TileWalk<Inputs>, std::int64_t[max_collapsed_rank]>;

}  // namespace detail

namespace device {

/// Walks one core's tiles. It divides once, on construction, and then only counts. It calls no
/// AscendC, so it also runs on a host. Offsets are in elements.
template <int Inputs>
class TileCursor : detail::WalkCursor<Inputs> {
 public:
  /// `tile_walk` must outlive the cursor. A core past the plan's last gets no tiles.
  template <class Check = BRCTILE_DETAIL_WALK_CHECK>
  BRCTILE_DEVICE TileCursor(const TileWalk<Inputs>& tile_walk, std::int64_t core_index) {
    Check::check(tile_walk);
    this->start(tile_walk, tile_walk.strides, core_index,
                detail::tiles_on_core(tile_walk, core_index));
  }

  using detail::WalkCursor<Inputs>::remaining;
  using detail::WalkCursor<Inputs>::done;
  using detail::WalkCursor<Inputs>::rows;
  using detail::WalkCursor<Inputs>::elems;
  using detail::WalkCursor<Inputs>::output_offset;
  using detail::WalkCursor<Inputs>::input_offset;
  using detail::WalkCursor<Inputs>::next;
};

}  // namespace device

BRCTILE_END_NAMESPACE
