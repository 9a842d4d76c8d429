#pragma once

#include <cstdint>

#include "detail/annotation.hpp"
#include "tiling_data.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace device {

/// Walks one core's tiles. It divides once, on construction, and then only counts. It calls no
/// AscendC, so it also runs on a host. Offsets are in elements.
template <int Inputs>
class TileCursor {
 public:
  /// `tile_walk` must outlive the cursor. A core past the plan's last gets no tiles.
  BRCTILE_DEVICE TileCursor(const TileWalk<Inputs>& tile_walk, std::int64_t core_index)
      : walk_(tile_walk) {
    start(core_index);
  }

  /// Tiles left for this core, the current one included.
  [[nodiscard]] BRCTILE_DEVICE std::int64_t remaining() const { return remaining_; }
  [[nodiscard]] BRCTILE_DEVICE bool done() const { return remaining_ == 0; }

  /// Indices of the split axis in the current tile.
  [[nodiscard]] BRCTILE_DEVICE std::int64_t rows() const {
    const int axis = walk_.ub_split_axis;
    return indices_[axis] + 1 < walk_.ub_outer
               ? walk_.ub_former
               : walk_.dims[axis] - indices_[axis] * walk_.ub_former;
  }
  /// A tile is contiguous in the output.
  [[nodiscard]] BRCTILE_DEVICE std::int64_t elems() const {
    return rows() * output_strides_[walk_.ub_split_axis];
  }
  [[nodiscard]] BRCTILE_DEVICE std::int64_t output_offset() const { return output_offset_; }
  [[nodiscard]] BRCTILE_DEVICE std::int64_t input_offset(int input) const {
    return input_offsets_[input];
  }

  BRCTILE_DEVICE void next() {
    if (--remaining_ == 0) {
      return;
    }
    for (int position = 0; position <= walk_.ub_split_axis; ++position) {
      const int axis = walk_.loop_order[position];
      if (indices_[axis] + 1 < count(axis)) {
        move(axis, 1);
        return;
      }
      move(axis, -indices_[axis]);
    }
  }

 private:
  BRCTILE_DEVICE void start(std::int64_t core) {
    if (walk_.fused_product == 0 || core > (walk_.fused_product - 1) / walk_.block_former) {
      return;
    }
    std::int64_t tile = core * walk_.block_former;
    const std::int64_t left = walk_.fused_product - tile;
    remaining_ = left < walk_.block_former ? left : walk_.block_former;
    std::int64_t stride = 1;
    for (int axis = walk_.rank - 1; axis >= 0; --axis) {
      output_strides_[axis] = stride;
      stride *= walk_.dims[axis];
    }
    for (int position = 0; position <= walk_.ub_split_axis; ++position) {
      const int axis = walk_.loop_order[position];
      move(axis, tile % count(axis));
      tile /= count(axis);
    }
  }

  [[nodiscard]] BRCTILE_DEVICE std::int64_t count(int axis) const {
    return axis == walk_.ub_split_axis ? walk_.ub_outer : walk_.dims[axis];
  }

  BRCTILE_DEVICE void move(int axis, std::int64_t tiles) {
    indices_[axis] += tiles;
    const std::int64_t steps = axis == walk_.ub_split_axis ? tiles * walk_.ub_former : tiles;
    output_offset_ += steps * output_strides_[axis];
    for (int i = 0; i < walk_.inputs; ++i) {
      input_offsets_[i] += steps * walk_.strides[i][axis];
    }
  }

  const TileWalk<Inputs>& walk_;
  std::int64_t remaining_ = 0;
  std::int64_t output_offset_ = 0;
  std::int64_t input_offsets_[Inputs]{};
  std::int64_t indices_[max_collapsed_rank]{};
  std::int64_t output_strides_[max_collapsed_rank]{};
};

}  // namespace device
BRCTILE_END_NAMESPACE
