#pragma once

#include <cstdint>

#include "lanes.hpp"
#include "staging.hpp"

// The geometry of `block_copy`, `fill_copy` and `row_copy`.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// How the loads that copy by blocks see a tile: as rows that are dense, or that repeat one unit.
struct Rows {
  std::uint32_t axes;        ///< The inner axes that make one row.
  std::uint32_t elems;       ///< In one row.
  std::uint32_t unit_elems;  ///< 0 for a dense row.
};

/// Rows that repeat an element, or else the innermost axis.
BRCTILE_DETAIL_SHARED Rows repeating_rows(const Geometry& geometry) {
  const std::uint32_t first = geometry.extents[0];
  return geometry.strides[0] == 0 ? Rows{1, first, 1} : Rows{2, first * geometry.extents[1], first};
}

/// `block_copy` repeats an element, or a dense inner axis of 2, 4, 8 or 16 bytes such as a point or
/// a box. `fill_copy` and `row_copy` get each row from DataCopyPad.
BRCTILE_DETAIL_SHARED Rows rows_of(const Geometry& geometry, Load load) {
  const std::uint32_t bytes = geometry.extents[0] * geometry.tile_bytes;
  // A view's tail may be one run when its full tile is not, and both have to take the same steps.
  const bool always_one_run = geometry.run_axes == geometry.rank;
  const bool small_unit = bytes < block_bytes && (bytes & (bytes - 1)) == 0 &&
                          geometry.broadcast_on(1) && always_one_run;
  return load == Load::block_copy && (geometry.strides[0] == 0 || small_unit)
             ? repeating_rows(geometry)
             : Rows{1, geometry.extents[0], 0};
}

/// A vector call spends whole cycles on each row. This says whether a short row would leave much of
/// its last cycle unused, for a call that handles `blocks_per_cycle`.
BRCTILE_DETAIL_SHARED bool wastes_cycle(std::uint32_t row_blocks, std::uint32_t blocks_per_cycle) {
  return row_blocks < 16 &&
         4 * (round_up(row_blocks, blocks_per_cycle) - row_blocks) >= blocks_per_cycle;
}

/// Whether `block_copy` copies its rows block by block. Copy takes eight blocks a cycle, and this
/// way those may come from different rows.
BRCTILE_DETAIL_SHARED bool copies_by_blocks(Load load, std::uint32_t row_blocks) {
  return load == Load::block_copy && wastes_cycle(row_blocks, 8);
}

/// GatherMask takes four blocks a cycle. So a bit pattern that covers four rows fills every cycle,
/// whatever the length of a row.
inline constexpr std::uint32_t rows_per_pattern = 4;

/// Whether rows that each start on a block leave gaps for GatherMask to close.
BRCTILE_DETAIL_SHARED bool leaves_gaps(const Geometry& geometry, const Rows& rows,
                                       const Lanes& lanes) {
  return geometry.rank > rows.axes && rows.elems * lanes.elem_bytes % block_bytes != 0;
}

/// Each dense row, or else each element, starts on a block.
BRCTILE_DETAIL_SHARED Staging staging_by_rows(const Geometry& geometry) {
  return runs_of(geometry, geometry.strides[0] == 1 ? geometry.extents[0] : 1,
                 geometry.source_elems, 1);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
