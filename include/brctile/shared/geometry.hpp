#pragma once

#include <cstdint>

#include "../device/tiling_data.hpp"
#include "annotation.hpp"

// How one input lies in one tile. The host sizes buffers from this geometry and the kernel
// addresses them by it, so the two cannot disagree.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// `unit` is a power of two.
BRCTILE_DETAIL_SHARED std::uint32_t round_up(std::uint32_t count, std::uint32_t unit) {
  return (count + unit - 1) & ~(unit - 1);
}
BRCTILE_DETAIL_SHARED std::uint32_t at_most(std::uint32_t count, std::uint32_t limit) {
  return count < limit ? count : limit;
}
BRCTILE_DETAIL_SHARED std::uint32_t units_for(std::uint32_t count, std::uint32_t unit) {
  return (count + unit - 1) / unit;
}

/// One input's axes inside a tile, innermost first, after FuseAxis. The fields have no
/// defaults, so that a kernel pays only for the inputs that need a geometry.
struct Geometry {
  std::uint32_t rank;
  std::uint32_t extents[max_collapsed_rank];
  std::int64_t
      strides[max_collapsed_rank];  ///< In global memory, in elements; 0 where it is broadcast.
  std::uint32_t elems;
  std::uint32_t source_elems;  ///< Those that are read.
  std::uint32_t run_elems;     ///< Those that lie together in global memory.
  std::uint32_t run_axes;      ///< The axes that one run covers, broadcast ones included.
  std::uint32_t axis_starts;   ///< As in `LoadData`.
  std::uint32_t source_bytes;  ///< Of one element in global memory.
  std::uint32_t tile_bytes;    ///< Of one element in the tile.
  bool is_broadcast;

  [[nodiscard]] BRCTILE_DETAIL_SHARED bool is_one_run() const { return run_elems == source_elems; }
  [[nodiscard]] BRCTILE_DETAIL_SHARED bool broadcast_on(std::uint32_t axis) const {
    return axis < rank && strides[axis] == 0;
  }
  [[nodiscard]] BRCTILE_DETAIL_SHARED std::uint32_t outermost() const { return rank - 1; }
};

/// The collapsed axes that a tile covers.
struct TileAxes {
  const std::int64_t* dims;
  std::uint32_t rank;
  std::uint32_t split_axis;
  std::int64_t full_rows;  ///< Indices of the split axis in a full tile.
  std::int64_t rows;       ///< The same in this tile.
};

/// FuseAxis: an axis joins its inner neighbour when one stride serves both. A tail has the same
/// axes as a full tile. This sets all of
/// `fused` but the axes that it does not have.
BRCTILE_DETAIL_SHARED void fuse_axes_into(Geometry& fused, const TileAxes& tile,
                                          const std::int64_t* strides, std::uint32_t source_bytes,
                                          std::uint32_t tile_bytes) {
  // A tile of one index along the split axis does not have that axis, unless it has no other.
  const std::uint32_t first =
      tile.split_axis + (tile.full_rows == 1 && tile.split_axis + 1 < tile.rank ? 1 : 0);
  fused.run_elems = 1;
  fused.run_axes = 0;
  fused.is_broadcast = false;
  fused.source_bytes = source_bytes;
  fused.tile_bytes = tile_bytes;
  std::uint32_t rank = 0;
  std::uint32_t axis_starts = 0;
  std::uint32_t elems = 1;
  std::uint32_t source_elems = 1;
  std::uint64_t continuing_stride = ~std::uint64_t{0};
  bool in_run = true;
  for (std::uint32_t axis = tile.rank; axis-- > first;) {
    const auto extent =
        static_cast<std::uint32_t>(axis == tile.split_axis ? tile.rows : tile.dims[axis]);
    const auto stride = static_cast<std::uint64_t>(strides[axis]);
    if (stride == continuing_stride) {
      fused.extents[rank - 1] *= extent;
    } else {
      axis_starts |= 1U << axis;
      fused.strides[rank] = strides[axis];
      fused.extents[rank++] = extent;
    }
    continuing_stride = stride * extent;
    elems *= extent;
    if (stride == 0) {
      fused.is_broadcast = true;
    } else {
      in_run = in_run && stride == source_elems;
      source_elems *= extent;
    }
    if (in_run) {
      fused.run_elems = source_elems;
      fused.run_axes = rank;
    }
  }
  fused.rank = rank;
  fused.axis_starts = axis_starts;
  fused.elems = elems;
  fused.source_elems = source_elems;
}

/// The elements in the first `axes` axes.
BRCTILE_DETAIL_SHARED std::uint32_t elems_inside(const Geometry& geometry, std::uint32_t axes) {
  std::uint32_t elems = 1;
  for (std::uint32_t axis = 0; axis < axes && axis < geometry.rank; ++axis) {
    elems *= geometry.extents[axis];
  }
  return elems;
}

/// Elements from the first that is read to the last.
BRCTILE_DETAIL_SHARED std::uint64_t reach_of(const Geometry& geometry) {
  std::uint64_t reach = 1;
  for (std::uint32_t axis = 0; axis < geometry.rank; ++axis) {
    reach += (geometry.extents[axis] - 1) * static_cast<std::uint64_t>(geometry.strides[axis]);
  }
  return reach;
}

/// DAV_2201's vector unit moves lanes of 2 or 4 bytes. A dense row may be cut into any lanes that
/// divide it. Elements that no such lane divides travel as half.
struct Lanes {
  std::uint32_t source_bytes;  ///< Of the tile, that one lane carries: 1, 2 or 4.
  std::uint32_t bytes;         ///< Of one lane: 2 or 4.
  std::uint32_t elem_bytes;    ///< Of one element, while it travels.

  [[nodiscard]] BRCTILE_DETAIL_SHARED bool as_half() const { return source_bytes == 1; }
  [[nodiscard]] BRCTILE_DETAIL_SHARED std::uint32_t in(std::uint32_t elems) const {
    return elems * elem_bytes / bytes;
  }
  [[nodiscard]] BRCTILE_DETAIL_SHARED std::uint32_t per_block() const {
    return block_bytes / bytes;
  }
};

BRCTILE_DETAIL_SHARED Lanes lanes_from(std::uint32_t lane_bytes, std::uint32_t tile_bytes) {
  return lane_bytes == 1 ? Lanes{1, 2, 2} : Lanes{lane_bytes, lane_bytes, tile_bytes};
}

BRCTILE_DETAIL_SHARED bool uses_table(Load load) {
  return load == Load::gather || load == Load::span_gather;
}

BRCTILE_DETAIL_SHARED bool moves_lanes(Load load) {
  return uses_table(load) || load == Load::weave || load == Load::block_copy ||
         load == Load::fill_copy || load == Load::row_copy;
}

/// The stored format has no flag for this.
BRCTILE_DETAIL_SHARED bool has_intermediate(const LoadData& load) {
  return load.areas[Area::prepared].blocks != 0;
}

/// A byte that is repeated an even number of times fills a lane if it is doubled first.
BRCTILE_DETAIL_SHARED bool doubles_bytes(const Geometry& geometry, Load load) {
  return load == Load::weave && geometry.tile_bytes == 1 && geometry.strides[0] == 0 &&
         geometry.rank > 1 && geometry.extents[0] % 2 == 0;
}

/// The widest lanes that `load` can use.
BRCTILE_DETAIL_SHARED Lanes lanes_of(const Geometry& geometry, Load load) {
  if (doubles_bytes(geometry, load)) {
    return lanes_from(2, 1);
  }
  // The rows of a span start at any element, so only an element can be cut into lanes.
  const bool dense_rows = geometry.strides[0] == 1 && load != Load::span_gather;
  const std::uint32_t unit = geometry.tile_bytes * (dense_rows ? geometry.extents[0] : 1);
  return lanes_from(at_most(unit & (~unit + 1), 4), geometry.tile_bytes);
}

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

BRCTILE_DETAIL_SHARED bool can_weave(const Geometry& geometry) {
  if (!geometry.is_one_run() || (geometry.strides[0] != 0 && !geometry.broadcast_on(1))) {
    return false;
  }
  const Lanes lanes = lanes_of(geometry, Load::weave);
  return repeating_rows(geometry).unit_elems <= block_bytes / lanes.elem_bytes;
}

/// The sizes of the steps of `weave`.
struct Weave {
  Rows rows;
  std::uint32_t unit_lanes;
  std::uint32_t
      rows_per_block;  ///< 2 where a block has room for two rows that each repeat one 16-bit lane.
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
  const bool doubles = doubles_bytes(geometry, Load::weave);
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

/// How DMA lays an input out in UB: as runs, each of which starts on a block.
struct Staging {
  std::uint32_t run_elems = 1;
  std::uint32_t runs = 1;
  std::uint32_t pitch_elems = 1;
  std::uint32_t run_axes = 0;

  [[nodiscard]] BRCTILE_DETAIL_SHARED std::uint64_t elems() const {
    return std::uint64_t{runs} * pitch_elems;
  }
  [[nodiscard]] BRCTILE_DETAIL_SHARED bool is_dense() const { return pitch_elems == run_elems; }
};

BRCTILE_DETAIL_SHARED Staging runs_of(const Geometry& geometry, std::uint32_t run_elems,
                                      std::uint32_t all_elems, std::uint32_t run_axes) {
  const std::uint32_t per_block = block_bytes / at_most(geometry.source_bytes, geometry.tile_bytes);
  return run_elems == all_elems
             ? Staging{run_elems, 1, run_elems, run_axes}
             : Staging{run_elems, all_elems / run_elems, round_up(run_elems, per_block), run_axes};
}

/// Runs are as long as global memory allows, unless the load needs them otherwise.
BRCTILE_DETAIL_SHARED Staging staging_of(const Geometry& geometry, Load load) {
  if (load == Load::nddma || load == Load::nddma_loop) {
    return runs_of(geometry, elems_inside(geometry, nddma_rank), geometry.elems, 0);
  }
  if (load == Load::span_gather) {
    const auto reach = static_cast<std::uint32_t>(reach_of(geometry));
    return runs_of(geometry, reach, reach, geometry.rank);
  }
  if (load == Load::fill_copy || load == Load::row_copy ||
      (load == Load::block_copy && rows_of(geometry, load).unit_elems == 0)) {
    return runs_of(geometry, geometry.strides[0] == 1 ? geometry.extents[0] : 1,
                   geometry.source_elems, 1);
  }
  return runs_of(geometry, geometry.run_elems, geometry.source_elems, geometry.run_axes);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
