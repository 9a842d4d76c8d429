#pragma once

#include <cstdint>

#include "block_copy.hpp"

// The geometry of `weave`.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// A byte that is repeated an even number of times fills a lane if it is doubled first.
BRCTILE_DETAIL_SHARED bool doubles_bytes(const Geometry& geometry) {
  return geometry.tile_bytes == 1 && geometry.strides[0] == 0 && geometry.rank > 1 &&
         geometry.extents[0] % 2 == 0;
}

BRCTILE_DETAIL_SHARED Lanes weave_lanes_of(const Geometry& geometry) {
  return doubles_bytes(geometry) ? lanes_from(2, 1) : row_lanes_of(geometry);
}

BRCTILE_DETAIL_SHARED bool can_weave(const Geometry& geometry) {
  if (!geometry.is_one_run() || (geometry.strides[0] != 0 && !geometry.broadcast_on(1))) {
    return false;
  }
  const Lanes lanes = weave_lanes_of(geometry);
  return repeating_rows(geometry).unit_elems <= block_bytes / lanes.elem_bytes;
}

/// The sizes of the steps of `weave`.
struct Weave {
  Rows rows;
  std::uint32_t unit_lanes;
  /// 2 where a block has room for two rows that each repeat one 16-bit lane.
  std::uint32_t rows_per_block;
  std::uint32_t kept_lanes;  ///< Of each block.
  std::uint32_t source_blocks;
  std::uint32_t blocks;  ///< After they are placed along the outer axes.
  bool places_blocks;
  bool is_ready;     ///< Each row is one byte twice, so doubling the bytes gives the tile.
  bool packs_eight;  ///< A row needs one block, so one repeat of GatherMask takes eight.
  std::uint32_t pack_repeats;
  std::uint32_t pattern_lanes;  ///< What one such repeat reads.
};

BRCTILE_DETAIL_SHARED Weave weave_of(const Geometry& geometry, const Lanes& lanes) {
  Weave weave{};
  weave.rows = repeating_rows(geometry);
  const bool doubles = doubles_bytes(geometry);
  weave.unit_lanes = doubles ? 1 : lanes.in(weave.rows.unit_elems);
  const std::uint32_t row_lanes = lanes.in(weave.rows.elems);
  const std::uint32_t whole_units = lanes.per_block() / weave.unit_lanes * weave.unit_lanes;
  // A tail may shorten the outermost axis, so a row along that axis cannot shape the pattern.
  weave.packs_eight = row_lanes <= whole_units && geometry.rank > weave.rows.axes;
  weave.places_blocks = geometry.rank > weave.rows.axes + 1;
  const bool pairs_up = weave.packs_eight && lanes.bytes == 2 && weave.unit_lanes == 1 &&
                        row_lanes <= 4 &&
                        (!weave.places_blocks || geometry.extents[weave.rows.axes] % 2 == 0);
  weave.is_ready = doubles && row_lanes == 1 && !weave.places_blocks;
  weave.rows_per_block = pairs_up ? 2 : 1;
  weave.kept_lanes = weave.packs_eight ? row_lanes * weave.rows_per_block : whole_units;
  weave.source_blocks =
      units_for(geometry.source_elems / weave.rows.unit_elems, weave.rows_per_block);
  weave.blocks = units_for(geometry.elems / weave.rows.elems, weave.rows_per_block);
  weave.pack_repeats = weave.packs_eight ? units_for(weave.blocks, 8) : weave.blocks;
  weave.pattern_lanes =
      weave.packs_eight
          ? 8 * lanes.per_block()
          : (row_lanes - 1) / whole_units * (lanes.per_block() - whole_units) + row_lanes;
  return weave;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
