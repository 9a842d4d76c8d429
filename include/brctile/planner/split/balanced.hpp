#pragma once

#include <cstdint>

#include "../cost.hpp"

// The search for a better split than CANN's formulas give. docs/architecture.md shows why it may
// skip what it skips.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Scores within this share of each other count as a tie.
inline constexpr double tie = 1.0 / 128;
/// Stands for "nothing found yet".
inline constexpr double no_score = 1e300;

/// A tile's rows and their score, of which less is better.
struct Scored {
  Count rows = 0;
  double score = no_score;
};

/// The best tile that a search has found.
struct ScoredTile {
  TileShape tile{};
  double cost = no_score;
};

/// What every cut of an axis scores at least, and how long to search.
struct Bound {
  double fixed = 0;
  double per_tile = 0;
  unsigned max_steps = 0;

  [[nodiscard]] constexpr bool rules_out(const Cut& cut, double best) const {
    return fixed + per_tile * real(cut.tiles) >= best * (1 - tie);
  }
};

/// Tries the numbers of tiles for a core in rising order, each with its smallest tile, until the
/// bound rules out the rest. Gives no rows if nothing beats `to_beat`.
template <class Score>
constexpr Scored search_axis(const AxisCuts& cuts, Count most_rows, double to_beat,
                             const Bound& bound, Score score) {
  Scored best{0, to_beat};
  Count rows = most_rows;
  for (unsigned step = 0; rows > 0 && step < bound.max_steps; ++step) {
    const Cut cut = cuts.at(rows);
    if (bound.rules_out(cut, best.score)) {
      break;
    }
    rows = cuts.evened(cut);
    const Scored candidate = score(rows);
    if (candidate.score < best.score) {
      best = candidate;
    }
    rows = (rows - 1) & (0 - cuts.granule);
  }
  return best;
}

/// The cut with the least cost before its loads, among tiles of at most `most_rows` rows.
constexpr Scored cheapest_cut(const Task& task, const SplitCost& cost, Count most_rows,
                              double to_beat) {
  constexpr unsigned max_steps = 6;
  return search_axis(cost.cuts(), most_rows, to_beat,
                     Bound{cost.least_cost(), cost_of_one_tile(task), max_steps},
                     [&](Count even_rows) {
                       const Count rows = cost.lines().rounded_up(even_rows, most_rows);
                       return Scored{rows, cost.at(cost.cuts().at(rows)).total()};
                     });
}

/// The busiest core's work, in the published order.
constexpr double busiest_work(const Task& task, const AxisCuts& cuts, const Cut& cut) {
  return real(cuts.rows_in_first(cut, cut.tiles, 1) * cuts.after) *
             static_cast<double>(task.widest_bytes) +
         real(cut.tiles) * static_cast<double>(task.options.tile_cost_bytes);
}

constexpr TileShape ordered_tile(const Task& task, const AxisCuts& cuts, Count rows) {
  return tile_shape(task, cuts, rows, order_loop(task, cuts, cuts.at(rows)));
}

/// For a kernel with its own buffers: the split with the least work, unless one with almost as
/// little costs less. It has no more work than `rival`, which is CANN's split.
constexpr TileShape lightest_split(const Task& task, Count max_elems, const TileShape& rival) {
  constexpr unsigned max_steps = 128;
  Scored best;
  AxisCuts best_cuts;
  // No tile can cut an axis before `first`. Outer axes come first, so that ties go to tiles of
  // whole rows.
  const int first =
      outermost_cut(task.shape.dims, static_cast<std::int64_t>(max_elems), task.row_pitch()).axis;
  for (const int axis : starting_at(first, task.shape.dims.size())) {
    const AxisCuts cuts = cuts_of(task, axis);
    const Bound bound{real(task.shape.elems / cuts.cores) * static_cast<double>(task.widest_bytes),
                      static_cast<double>(task.options.tile_cost_bytes), max_steps};
    const Scored found =
        search_axis(cuts, cuts.most_rows(max_elems), best.score, bound, [&](Count rows) {
          return Scored{rows, busiest_work(task, cuts, cuts.at(rows))};
        });
    if (found.rows != 0) {
      best = found;
      best_cuts = cuts;
    }
  }
  // A small problem is spread over fewer cores on purpose, so there CANN's split is no rival.
  const AxisCuts rival_cuts = cuts_of(task, rival.ub_split_axis);
  const double ceiling = rival_cuts.cores == static_cast<Count>(task.soc.cores)
                             ? busiest_work(task, rival_cuts, cut_of(rival))
                             : no_score;
  if (ceiling < best.score) {
    return ordered_tile(task, rival_cuts, rival.rows);
  }
  const Cut lightest = best_cuts.at(best.rows);
  // With one tile on each core, the order of the loop makes no difference.
  const LoopOrder order =
      lightest.tiles > 1 ? order_loop(task, best_cuts, lightest) : published_order(best_cuts.axis);
  const Count rows =
      LineCost(task, best_cuts).rounded_up(best.rows, best_cuts.most_rows(max_elems));
  if (rows != best.rows) {
    const Cut on_lines = best_cuts.at(rows);
    const SplitCost cost(task, best_cuts, order);
    // The search is within one tie of the least work, and this slack keeps the sum under 2%.
    const double work = busiest_work(task, best_cuts, on_lines);
    if (work <= ceiling && work <= best.score * (1 + 1.5 * tie) &&
        cost.at(on_lines).total() < cost.at(lightest).total()) {
      return tile_shape(task, best_cuts, rows, order);
    }
  }
  return tile_shape(task, best_cuts, best.rows, order);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
