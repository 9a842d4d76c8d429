#pragma once

#include <cstdint>

#include "split.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// One input inside a full tile, after FuseAxis. Axes are innermost first.
struct TileInput {
  std::int64_t extents[max_collapsed_rank]{};
  std::int64_t strides[max_collapsed_rank]{};  ///< In global memory; 0 where broadcast.
  std::int64_t elems = 1;
  std::int64_t source_elems = 1;  ///< Those that are read.
  std::int64_t source_bytes = 0;  ///< Element size in global memory.
  std::int64_t tile_bytes = 0;    ///< Element size in the tile.
  int rank = 0;
  unsigned axis_starts = 0;  ///< As in `LoadData`.
  bool prepared = false;

  [[nodiscard]] constexpr bool is_broadcast() const { return source_elems != elems; }
};

constexpr std::int64_t source_bytes(const Plan& plan, int input) {
  return size_of(plan.internal.inputs[input]);
}

constexpr std::int64_t tile_bytes(const Plan& plan, int input) {
  const Signature& signature = plan.internal;
  return size_of(contains(signature.prepared, input) ? signature.intermediates[input]
                                                     : signature.inputs[input]);
}

/// FuseAxis: an axis joins its inner neighbour when one stride serves both.
constexpr TileInput tile_input(const Plan& plan, int input) {
  TileInput tile;
  tile.source_bytes = source_bytes(plan, input);
  tile.tile_bytes = tile_bytes(plan, input);
  tile.prepared = contains(plan.internal.prepared, input);
  std::int64_t continuing_stride = -1;
  for (int axis = plan.dims.size() - 1; axis >= plan.ub_split_axis; --axis) {
    const std::int64_t extent = axis == plan.ub_split_axis ? tile_rows(plan) : plan.dims[axis];
    const std::int64_t stride = plan.strides[input][axis];
    if (extent == 1 && tile.rank > 0) {
      break;
    }
    if (stride == continuing_stride) {
      tile.extents[tile.rank - 1] *= extent;
    } else {
      tile.extents[tile.rank] = extent;
      tile.strides[tile.rank++] = stride;
      tile.axis_starts |= 1U << axis;
    }
    continuing_stride = stride * extent;
    tile.elems *= extent;
    tile.source_elems *= stride == 0 ? 1 : extent;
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

/// Makes runs as long as global memory allows, within the inner `max_run_axes` axes.
constexpr Staging stage_runs(const TileInput& tile, int max_run_axes) {
  Staging staging;
  for (; staging.run_axes < max_run_axes; ++staging.run_axes) {
    const std::int64_t stride = tile.strides[staging.run_axes];
    if (stride == staging.run_elems) {
      staging.run_elems *= tile.extents[staging.run_axes];
    } else if (stride != 0) {
      break;
    }
  }
  staging.pitch_elems = staging.run_elems;
  if (staging.run_elems != tile.source_elems) {
    staging.runs = tile.source_elems / staging.run_elems;
    staging.pitch_elems =
        align_up(staging.run_elems, block_bytes / smaller(tile.source_bytes, tile.tile_bytes));
  }
  return staging;
}

/// Loads that copy whole dense rows need each row on a block of its own.
constexpr Staging staging_for(const TileInput& tile, Load load) {
  const bool by_row =
      load == Load::fill_copy ||
      ((load == Load::row_copy || load == Load::block_copy) && tile.strides[0] != 0);
  return stage_runs(tile, by_row ? 1 : tile.rank);
}

/// DAV_2201's vector unit moves lanes of 2 or 4 bytes. A dense row may be cut into any lanes that
/// divide it; 1 means that the elements have to travel as half.
constexpr std::int64_t lane_bytes(const TileInput& tile) {
  const std::int64_t unit = tile.tile_bytes * (tile.strides[0] == 1 ? tile.extents[0] : 1);
  return smaller(unit & -unit, 4);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
