#pragma once

#include <cstdint>

#include "evaluate.hpp"
#include "split/balanced.hpp"
#include "split/stack.hpp"

// The search for a tile of whole rows, or for the piece of a row that is too long for that.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The tile that has `count` indices of one axis, by the whole of every later axis.
constexpr TileShape row_tile(const Task& task, int axis, Count count) {
  Dims extents = task.shape.dims;
  for (const int earlier : below(axis)) {
    extents[earlier] = 1;
  }
  extents[axis] = static_cast<std::int64_t>(count);
  return stacked_tile(task, extents, 1);
}

/// The most indices of an axis that a tile has room for, or 0.
constexpr Count most_that_fit(Layout& layout, const Task& task, const AxisCuts& cuts) {
  Count count = cuts.most_rows(larger(max_tile_elems(task), task.row_granule));
  for (std::int64_t attempt = 0; count != 0; ++attempt) {
    evaluate(layout, task, row_tile(task, cuts.axis, count));
    if (layout.fits()) {
      break;
    }
    // A tile of long rows has few of them, so a step that is rounded down would lose much.
    const std::int64_t next = 1 + smaller_tile(static_cast<std::int64_t>(count),
                                               layout.needed_bytes, layout.usable_bytes, attempt);
    count = smaller(next, static_cast<std::int64_t>(count - 1));
  }
  return count;
}

/// The cost is `no_score` if not even one row fits.
constexpr ScoredTile search_whole_rows(Layout& layout, const Task& task) {
  constexpr unsigned max_steps = 3;
  ScoredTile best;
  // Outer axes come first, and a tile that cuts an inner axis is smaller. So that is tried only
  // while the cores' shares may be uneven.
  for (const int axis : below(task.shape.dims.size() - 1)) {
    AxisCuts cuts = cuts_of(task, axis);
    cuts.granule = 1;
    const Bound bound{static_cast<double>(task.shape.elems) / static_cast<double>(task.cores) *
                          (task.streams.bytes_per_elem + step_cost_per_elem(task)),
                      cost_of_one_tile(task), max_steps};
    const Scored found =
        search_axis(cuts, most_that_fit(layout, task, cuts), best.cost, bound, [&](Count count) {
          const double cost = evaluate(layout, task, row_tile(task, axis, count)).total();
          return Scored{count, layout.fits() ? cost : no_score};
        });
    if (found.rows != 0) {
      best = {row_tile(task, axis, found.rows), found.score};
    }
  }
  if (best.cost < no_score) {
    evaluate(layout, task, best.tile);
  }
  return best;
}

/// For a refusal: about the longest row that fits, found by trying pieces of the given row.
constexpr std::int64_t longest_row(Layout& layout, const Task& task) {
  AxisCuts cuts = cuts_of(task, task.shape.dims.size() - 1);
  cuts.granule = 1;
  return static_cast<std::int64_t>(most_that_fit(layout, task, cuts));
}

/// A core takes whole rows, and goes along each. A piece is a power of two, so the pieces' results
/// add up in the same tree as a whole row's elements do.
constexpr ScoredTile search_pieces(Layout& layout, const Task& task) {
  const Dims& dims = task.shape.dims;
  const int last = dims.size() - 1;
  const CoreSplit by_rows = split_cores(task.shape.elems / dims.back(), task.cores);
  for (std::int64_t piece = max_kernel_ub_bytes; piece >= repeat_floats; piece /= 2) {
    // The shortest piece is always tried, so that a refusal can say what it needs.
    if (piece < dims.back() && piece <= larger(max_tile_elems(task), repeat_floats)) {
      TileShape tile = row_tile(task, last, piece);
      tile.order = published_order(last);
      static_cast<CoreSplit&>(tile) = {by_rows.block_former * tile.ub_outer, by_rows.used_cores(),
                                       by_rows.block_tail * tile.ub_outer};
      const double cost = evaluate(layout, task, tile).total();
      if (layout.fits()) {
        return {tile, cost};
      }
    }
  }
  return {};
}

}  // namespace detail
BRCTILE_END_NAMESPACE
