#pragma once

#include <cstdint>

#include "../../shared/stack.hpp"
#include "../task.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// What one index of `axis` takes of `max_elem_num`, if the caller's kernel pads each row.
constexpr std::int64_t padded_elems_after(const Task& task, int axis) {
  const Dims& dims = task.shape.dims;
  const std::int64_t elems = elems_after(dims, axis);
  if (task.row_granule == 1 || axis + 1 == dims.size()) {
    return elems;
  }
  return saturating_mul(elems / dims.back(), task.row_pitch());
}

/// What is left for the last piece, if `count` is cut into pieces of `size`.
constexpr std::int64_t last_piece(std::int64_t count, std::int64_t size) {
  return count % size == 0 ? size : count % size;
}

/// Cuts `axis` into pieces of `former` indices.
constexpr UbSplit split_axis(const Dims& dims, int axis, std::int64_t former) {
  UbSplit split;
  split.ub_split_axis = axis;
  split.ub_former = former;
  split.ub_outer = ceil_div(dims[axis], former);
  split.ub_tail = last_piece(dims[axis], former);
  split.fused_product = split.ub_outer;
  for (const int earlier : below(axis)) {
    split.fused_product *= dims[earlier];
  }
  return split;
}

/// The outermost axis that a tile of at most `max_elems` elements can cut.
struct OutermostCut {
  int axis = 0;
  std::int64_t row_elems = 1;  ///< In one index of that axis, with their padding.
};

/// Each row of the last axis takes `row_pitch` elements.
constexpr OutermostCut outermost_cut(const Dims& dims, std::int64_t max_elems,
                                     std::int64_t row_pitch) {
  OutermostCut cut{dims.size() - 1};
  for (std::int64_t extent = row_pitch; cut.axis > 0 && extent <= max_elems / cut.row_elems;
       extent = dims[--cut.axis]) {
    cut.row_elems *= extent;
  }
  return cut;
}

/// Takes whole axes from the inside out, and cuts the first that does not fit.
constexpr UbSplit split_ub(const Dims& dims, std::int64_t max_elems, std::int64_t row_pitch) {
  const OutermostCut cut = outermost_cut(dims, max_elems, row_pitch);
  return split_axis(dims, cut.axis, max_elems / cut.row_elems);
}

/// Deals tiles to cores in equal runs; only the last core may get fewer.
constexpr CoreSplit split_cores(std::int64_t tiles, std::int64_t cores) {
  const std::int64_t run = ceil_div(tiles, cores);
  return CoreSplit{run, ceil_div(tiles, run), last_piece(tiles, run)};
}

/// One way to tile a task, and to deal the tiles to cores.
struct TileShape : UbSplit, CoreSplit {
  std::int64_t rows = 0;  ///< Indices of the split axis in a full tile; at most the axis's extent.
  std::int64_t row_elems = 0;  ///< Elements in one such index.
  std::int64_t elems = 0;      ///< In a full tile, with the padding of a stack.
  LoopOrder order{};
  StackData stack{};

  /// The indices of an axis in a full tile.
  [[nodiscard]] constexpr std::int64_t extent(const Dims& dims, int axis) const {
    return axis < ub_split_axis ? stack.extent(axis) : axis == ub_split_axis ? rows : dims[axis];
  }

  /// How many steps the tile loop takes along an axis from 0 to `ub_split_axis`.
  [[nodiscard]] constexpr std::int64_t loop_count(const Dims& dims, int axis) const {
    return ceil_div(dims[axis], extent(dims, axis));
  }
};

/// The innermost axis runs fastest.
constexpr LoopOrder published_order(int split_axis) {
  LoopOrder order;
  for (const int position : below(split_axis)) {
    order.axes[position] = static_cast<std::uint8_t>(static_cast<unsigned>(split_axis) - position);
  }
  return order;
}

/// In the published order.
constexpr TileShape tile_shape(const Dims& dims, const UbSplit& split, const CoreSplit& cores) {
  TileShape tile{split, cores};
  tile.rows = smaller(split.ub_former, dims[split.ub_split_axis]);
  tile.row_elems = elems_after(dims, split.ub_split_axis);
  tile.elems = tile.rows * tile.row_elems;
  tile.order = published_order(split.ub_split_axis);
  return tile;
}

constexpr TileShape tile_shape(const Dims& dims, const UbSplit& split, std::int64_t cores) {
  return tile_shape(dims, split, detail::split_cores(split.fused_product, cores));
}

constexpr TileAxes axes_of(const Dims& dims, const TileShape& tile) {
  return {dims.begin(), static_cast<std::uint32_t>(dims.size()),
          static_cast<std::uint32_t>(tile.ub_split_axis), tile.rows, tile.rows};
}

constexpr Stack stack_of(const Dims& dims, const TileShape& tile) {
  return full_stack(axes_of(dims, tile), tile.stack);
}

/// The tile with the rows that `stack` adds to it.
constexpr TileShape stacked(const Dims& dims, TileShape tile, const StackData& stack) {
  tile.stack = stack;
  tile.elems = stack_of(dims, tile).padded_elems();
  return tile;
}

constexpr TileShape tile_shape_of(const Plan& plan) {
  TileShape tile = tile_shape(plan.dims, plan, plan);
  tile.order = plan.internal.order;
  return plan.internal.stack.exists() ? stacked(plan.dims, tile, plan.internal.stack) : tile;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
