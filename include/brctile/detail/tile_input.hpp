#pragma once

#include <cstdint>

#include "split.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// One input inside a full tile, after FuseAxis. Axes are innermost first.
struct TileInput {
  std::int32_t extents[max_collapsed_rank]{};
  std::int32_t rank = 0;
  std::int64_t elems = 1;
  std::int64_t source_elems = 1;  ///< Those that are read.
  std::int64_t run_elems = 1;     ///< Those that lie together in global memory.
  std::int64_t first_stride = 0;  ///< In global memory, of the innermost axis; 0 if broadcast.
  std::uint16_t broadcast_axes = 0;
  std::uint16_t axis_starts = 0;  ///< As in `LoadData`.
  std::uint8_t run_axes = 0;      ///< The axes that one run covers, broadcast ones included.
  std::uint8_t source_width = 0;
  std::uint8_t tile_width = 0;
  bool prepared = false;

  [[nodiscard]] constexpr std::int64_t extent(int axis) const { return extents[axis]; }
  /// The element size in global memory, and in the tile.
  [[nodiscard]] constexpr std::int64_t source_bytes() const { return source_width; }
  [[nodiscard]] constexpr std::int64_t tile_bytes() const { return tile_width; }
  [[nodiscard]] constexpr bool broadcast_on(int axis) const {
    return contains(broadcast_axes, axis);
  }
  [[nodiscard]] constexpr bool is_broadcast() const { return source_elems != elems; }
  [[nodiscard]] constexpr bool is_one_run() const { return run_elems == source_elems; }
};

constexpr std::int64_t source_bytes(const Plan& plan, int input) {
  return size_of(plan.internal.inputs[input]);
}

constexpr std::int64_t tile_bytes(const Plan& plan, int input) {
  const Signature& signature = plan.internal;
  return size_of(contains(signature.prepared, input) ? signature.intermediates[input]
                                                     : signature.inputs[input]);
}

/// A tile of one index along the split axis does not have that axis, unless it has no other.
constexpr int first_tile_axis(const Plan& plan) {
  const bool dropped = plan.ub_former == 1 && plan.ub_split_axis + 1 < plan.dims.size();
  return plan.ub_split_axis + (dropped ? 1 : 0);
}

/// FuseAxis: an axis joins its inner neighbour when one stride serves both. A dense input is one
/// run, and `View` lets the compiler drop the tests of that.
template <bool View>
constexpr void fuse_axes(const Plan& plan, int input, TileInput& tile) {
  const int first = first_tile_axis(plan);
  std::int64_t continuing_stride = -1;
  bool in_run = true;
  for (int axis = plan.dims.size() - 1; axis >= first; --axis) {
    const std::int64_t extent = axis == plan.ub_split_axis ? tile_rows(plan) : plan.dims[axis];
    const bool broadcast = contains(plan.pattern.broadcast_on[axis], input);
    const std::int64_t stride =
        View ? plan.view_strides.table.of[input][axis] : (broadcast ? 0 : tile.source_elems);
    if (stride == continuing_stride) {
      tile.extents[tile.rank - 1] *= static_cast<std::int32_t>(extent);
    } else {
      tile.broadcast_axes |= static_cast<std::uint16_t>(broadcast ? 1U << tile.rank : 0);
      tile.axis_starts |= static_cast<std::uint16_t>(1U << axis);
      tile.extents[tile.rank++] = static_cast<std::int32_t>(extent);
    }
    in_run = !View || (in_run && (broadcast || stride == tile.source_elems));
    continuing_stride = stride * extent;
    tile.elems *= extent;
    tile.source_elems *= broadcast ? 1 : extent;
    if (in_run) {
      tile.run_elems = tile.source_elems;
      tile.run_axes = static_cast<std::uint8_t>(tile.rank);
    }
  }
  tile.first_stride = View ? plan.view_strides.table.of[input][plan.dims.size() - 1]
                           : (tile.broadcast_on(0) ? 0 : 1);
}

constexpr TileInput tile_input(const Plan& plan, int input) {
  TileInput tile;
  tile.source_width = static_cast<std::uint8_t>(source_bytes(plan, input));
  tile.prepared = contains(plan.internal.prepared, input);
  tile.tile_width =
      tile.prepared ? static_cast<std::uint8_t>(tile_bytes(plan, input)) : tile.source_width;
  if (contains(plan.pattern.views, input)) {
    fuse_axes<true>(plan, input, tile);
  } else {
    fuse_axes<false>(plan, input, tile);
  }
  return tile;
}

/// How DataCopyPad lays an input out in UB: contiguous runs, each starting on a block.
struct Staging {
  std::int64_t run_elems = 1;
  std::int64_t runs = 1;
  std::int64_t pitch_elems = 1;
  int run_axes = 0;

  [[nodiscard]] constexpr std::int64_t elems() const { return runs * pitch_elems; }
  [[nodiscard]] constexpr bool is_dense() const { return pitch_elems == run_elems; }
};

/// How the loads that copy by blocks see a tile: as rows that are dense, or that repeat one unit.
struct Rows {
  int axes = 1;                 ///< The inner axes that make one row.
  std::int64_t elems = 0;       ///< In one row.
  std::int64_t unit_elems = 0;  ///< 0 for a dense row.
};

/// A unit is an element, or a dense inner axis of 2, 4, 8 or 16 bytes, such as a point or a box.
constexpr Rows rows_of(const TileInput& tile) {
  if (tile.first_stride == 0) {
    return Rows{1, tile.extent(0), 1};
  }
  const std::int64_t bytes = tile.extent(0) * tile.tile_bytes();
  if (bytes < block_bytes && (bytes & (bytes - 1)) == 0 && tile.broadcast_on(1) &&
      tile.is_one_run()) {
    return Rows{2, tile.extent(0) * tile.extent(1), tile.extent(0)};
  }
  return Rows{1, tile.extent(0), 0};
}

/// Runs are as long as global memory allows, unless the load wants each row on a block of its own.
constexpr Staging staging_for(const TileInput& tile, Load load) {
  const bool by_row = load == Load::fill_copy || load == Load::row_copy ||
                      (load == Load::block_copy && rows_of(tile).unit_elems == 0);
  Staging staging;
  staging.run_axes = by_row ? 1 : tile.run_axes;
  staging.run_elems = !by_row ? tile.run_elems : (tile.first_stride == 1 ? tile.extent(0) : 1);
  staging.pitch_elems = staging.run_elems;
  if (staging.run_elems != tile.source_elems) {
    staging.runs = tile.source_elems / staging.run_elems;
    staging.pitch_elems =
        align_up(staging.run_elems, block_bytes / smaller(tile.source_bytes(), tile.tile_bytes()));
  }
  return staging;
}

/// DAV_2201's vector unit moves lanes of 2 or 4 bytes. A dense row may be cut into any lanes that
/// divide it; 1 means that the elements have to travel as half.
constexpr std::int64_t lane_bytes(const TileInput& tile) {
  const std::int64_t unit = tile.tile_bytes() * (tile.first_stride == 1 ? tile.extent(0) : 1);
  return smaller(unit & -unit, 4);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
