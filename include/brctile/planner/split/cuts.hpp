#pragma once

#include <cstdint>

#include "tile_shape.hpp"

// The ways to cut one axis, in a form that is cheap to search.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// A piece of the last axis is a multiple of this.
inline constexpr std::int64_t piece_bytes = 128;

struct Cut {
  Count rows = 0;    ///< Indices of the axis in a full tile.
  Count pieces = 0;  ///< Along the axis.
  Count tiles = 0;   ///< On the busiest core.
};

constexpr Cut cut_of(const TileShape& tile) {
  return Cut{static_cast<Count>(tile.rows), static_cast<Count>(tile.ub_outer),
             static_cast<Count>(tile.block_former)};
}

struct AxisCuts {
  int axis = 0;
  Count extent = 1;
  Count before = 1;        ///< The product of the earlier axes.
  Count after = 1;         ///< The product of the later ones.
  Count padded_after = 1;  ///< The same, with the padding of `Options::row_align`.
  Count granule = 1;       ///< A tile's rows are a multiple of this, or the whole axis.
  Count cores = 1;

  /// The most rows in a tile of at most `max_elems` elements. It may be 0.
  [[nodiscard]] constexpr Count most_rows(Count max_elems) const {
    const Count rows = max_elems / padded_after;
    return rows >= extent ? extent : rows & (0 - granule);
  }

  [[nodiscard]] constexpr Cut at(Count rows) const {
    const Count pieces = (extent + rows - 1) / rows;
    return Cut{rows, pieces, (before * pieces + cores - 1) / cores};
  }

  /// The fewest rows that need no more tiles on a core than `cut` does.
  [[nodiscard]] constexpr Count evened(const Cut& cut) const {
    const Count pieces = cut.tiles * cores / before;
    const Count rows = ((extent + pieces - 1) / pieces + granule - 1) & (0 - granule);
    return rows < cut.rows ? rows : cut.rows;
  }

  /// Indices of the axis in the loop's first `tiles` tiles, if `group` tiles in a row take the same
  /// piece. No other run of that length holds fewer tails, so the first core is the busiest.
  [[nodiscard]] constexpr Count rows_in_first(const Cut& cut, Count tiles, Count group) const {
    const Count cycle = group * cut.pieces;
    const Count before_tails = cycle - group;
    const Count tails =
        tiles / cycle * group + at_least(tiles % cycle, before_tails) - before_tails;
    const Count rows_that_a_tail_lacks = cut.pieces * cut.rows - extent;
    return tiles * cut.rows - tails * rows_that_a_tail_lacks;
  }
};

constexpr AxisCuts cuts_of(const Task& task, int axis) {
  AxisCuts cuts;
  cuts.axis = axis;
  cuts.extent = task.shape.dims[axis];
  cuts.after = elems_after(task.shape.dims, axis);
  cuts.padded_after = task.row_granule == 1 ? cuts.after : padded_elems_after(task, axis);
  cuts.before = task.shape.elems / cuts.after / cuts.extent;
  cuts.granule = cuts.after == 1 ? piece_bytes / task.widest_bytes : 1;
  cuts.cores = task.cores;
  return cuts;
}

/// How many tiles in a row take the same piece of the split axis.
constexpr Count tiles_on_one_piece(const Dims& dims, const LoopOrder& order, int split_axis) {
  Count group = 1;
  for (const std::uint8_t* axis = order.axes; *axis != split_axis; ++axis) {
    group *= dims[*axis];
  }
  return group;
}

/// Elements in the first `tiles` tiles of the loop.
constexpr std::int64_t elems_in_first(const Task& task, const TileShape& tile, std::int64_t tiles) {
  const Dims& dims = task.shape.dims;
  // From the fastest axis on: the elements in the tiles before the last position on the axes so
  // far, and in one whole pass over those axes.
  std::int64_t before = 0;
  std::int64_t whole_pass = tile.row_elems;
  for (const int position : below(tile.ub_split_axis + 1)) {
    const int axis = tile.order.axes[position];
    const std::int64_t extent = tile.extent(dims, axis);
    const std::int64_t first = tiles % tile.loop_count(dims, axis) * extent;
    before = before * smaller(extent, dims[axis] - first) + whole_pass * first;
    whole_pass *= dims[axis];
    tiles /= tile.loop_count(dims, axis);
  }
  return tiles == 0 ? before : whole_pass;
}

/// With one tile on a core, the order makes no difference, and the published one is kept.
constexpr TileShape tile_shape(const Task& task, const AxisCuts& cuts, Count rows,
                               const LoopOrder& order) {
  TileShape tile = tile_shape(
      task.shape.dims, split_axis(task.shape.dims, cuts.axis, static_cast<std::int64_t>(rows)),
      static_cast<std::int64_t>(cuts.cores));
  if (tile.block_former > 1) {
    tile.order = order;
  }
  return tile;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
