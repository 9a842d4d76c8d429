#pragma once

#include <cstdint>

#include "../broadcast_api.hpp"
#include "tile_input.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// A Gather table covers about this many lanes and is reused along the outermost axis.
inline constexpr std::int64_t gather_table_lanes = 512;
/// The static Broadcast works in batches of rows, so more scratch than this buys little.
inline constexpr std::int64_t ample_scratch_bytes = 16384;

/// What one load needs in UB.
struct LoadBuffers {
  std::int64_t bytes[Area::count]{};
  Staging staging{};
  std::int64_t lane_bytes = 0;
  std::int64_t table_rows = 0;
};

constexpr std::int64_t whole_blocks(std::int64_t bytes) { return align_up(bytes, block_bytes); }

/// The bytes of `elems` tile elements while vector calls move them.
constexpr std::int64_t moved_bytes(const TileInput& tile, std::int64_t lane, std::int64_t elems) {
  return elems * (lane == 1 ? 2 : tile.tile_bytes());
}

constexpr void size_block_copy(const TileInput& tile, Load load, LoadBuffers& buffers) {
  const Rows rows = load == Load::block_copy ? rows_of(tile) : Rows{1, tile.extent(0), 0};
  if (rows.unit_elems != 0) {
    // Brcb makes eight blocks at a time, each from one word.
    const std::int64_t words = rows.unit_elems * tile.tile_bytes() / 4;
    buffers.bytes[Area::blocks] =
        align_up(buffers.staging.elems() / rows.unit_elems, 8) * block_bytes;
    if (words > 1) {
      buffers.bytes[Area::wide_source] = words * buffers.bytes[Area::blocks];
    }
  }
  const std::int64_t row_bytes = moved_bytes(tile, buffers.lane_bytes, rows.elems);
  if (tile.rank > rows.axes && tile.is_broadcast() && row_bytes % block_bytes != 0) {
    buffers.bytes[Area::padded] = tile.elems / rows.elems * whole_blocks(row_bytes);
  }
}

/// Lanes in one index of the outermost axis.
constexpr std::int64_t gather_row_lanes(const TileInput& tile, std::int64_t lane) {
  return tile.elems / tile.extent(tile.rank - 1) * tile.tile_bytes() / lane;
}

/// Each reuse of the table has to start on a block.
constexpr std::int64_t gather_table_rows(const TileInput& tile, std::int64_t lane) {
  const std::int64_t row_lanes = gather_row_lanes(tile, lane);
  const std::int64_t period = steps_to_align(row_lanes * larger(lane, 2), block_bytes);
  return smaller(tile.extent(tile.rank - 1),
                 align_up(ceil_div(gather_table_lanes, row_lanes), period));
}

constexpr void size_gather(const TileInput& tile, LoadBuffers& buffers) {
  buffers.table_rows = gather_table_rows(tile, buffers.lane_bytes);
  buffers.bytes[Area::table] =
      whole_blocks(4 * buffers.table_rows * gather_row_lanes(tile, buffers.lane_bytes));
  // The table is built piece by piece, in two work buffers.
  buffers.bytes[Area::blocks] = smaller(buffers.bytes[Area::table], 8 * gather_table_lanes);
  buffers.bytes[Area::padded] = buffers.bytes[Area::blocks];
}

constexpr std::int64_t broadcast_api_bytes(const TileInput& tile) {
  if (tile.first_stride != 0) {
    return block_bytes;
  }
  const ScratchRange range = column_scratch(tile.extent(1), tile.extent(0), tile.tile_bytes());
  return larger(range.min_bytes, smaller(range.max_bytes, ample_scratch_bytes));
}

/// Each NDDMA call starts on a block, so a loop of calls may leave gaps to be packed.
constexpr Staging nddma_staging(const TileInput& tile) {
  Staging staging;
  for (int axis = 0; axis < tile.rank; ++axis) {
    (axis < nddma_rank ? staging.run_elems : staging.runs) *= tile.extent(axis);
  }
  staging.pitch_elems = staging.runs == 1
                            ? staging.run_elems
                            : align_up(staging.run_elems, block_bytes / tile.source_bytes());
  return staging;
}

/// The buffer that the compute step reads is rounded up to `granule` bytes.
constexpr LoadBuffers load_buffers(const TileInput& tile, Load load, std::int64_t granule) {
  LoadBuffers buffers;
  if (load == Load::scalar) {
    return buffers;
  }
  Area::Index result = Area::tile;
  if (load == Load::nddma || load == Load::nddma_loop) {
    buffers.staging = nddma_staging(tile);
    buffers.bytes[Area::stage] = whole_blocks(buffers.staging.elems() * tile.source_bytes());
    result = buffers.staging.is_dense() ? Area::stage : Area::tile;
  } else if (load != Load::duplicate) {
    buffers.staging = staging_for(tile, load);
    const std::int64_t staged = buffers.staging.elems();
    buffers.bytes[Area::stage] = whole_blocks(staged * tile.source_bytes());
    buffers.bytes[Area::prepared] = tile.prepared ? whole_blocks(staged * tile.tile_bytes()) : 0;
  }

  if (load == Load::copy) {
    result = tile.prepared ? Area::prepared : Area::stage;
  } else if (load == Load::broadcast_api) {
    buffers.bytes[Area::padded] = broadcast_api_bytes(tile);
  } else if (load == Load::gather || load == Load::block_copy || load == Load::fill_copy ||
             load == Load::row_copy) {
    buffers.lane_bytes = lane_bytes(tile);
    if (buffers.lane_bytes == 1) {
      buffers.bytes[Area::wide_source] = whole_blocks(2 * buffers.staging.elems());
      buffers.bytes[Area::wide_tile] = whole_blocks(2 * tile.elems);
    }
    if (load == Load::gather) {
      size_gather(tile, buffers);
    } else {
      size_block_copy(tile, load, buffers);
    }
  }
  buffers.bytes[result] = align_up(tile.elems * tile.tile_bytes(), granule);
  return buffers;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
