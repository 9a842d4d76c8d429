#pragma once

#include <cstdint>

#include "rereads.hpp"
#include "split.hpp"

// The search for the split whose busiest core has the least load. docs/algorithm.md shows why it
// may skip what it skips.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// A core is worth launching for this much output.
inline constexpr std::int64_t bytes_per_core = 4096;
/// A piece of the last axis is a multiple of this.
inline constexpr std::int64_t piece_bytes = 128;
/// Cores that touch one line of global memory wait for each other.
inline constexpr std::int64_t line_bytes = 512;
/// Loads within 1/128 of each other count as a tie.
inline constexpr int tie_shift = 7;
/// A load counts one tensor, and a binary operator moves three.
inline constexpr std::int64_t bytes_moved_per_load_byte = 3;
inline constexpr int max_steps_per_axis = 128;

constexpr std::int64_t worthwhile_cores(const Plan& plan) {
  const std::int64_t cores = plan.elems / (bytes_per_core / widest_bytes(plan));
  return larger(1, smaller(cores, plan.soc.cores));
}

constexpr std::int64_t load_of(const Plan& plan, std::int64_t elems, std::int64_t tiles) {
  return saturating_add(saturating_mul(elems, widest_bytes(plan)),
                        saturating_mul(tiles, plan.options.tile_cost_bytes));
}

/// Indices of the split axis in the loop's first `tiles` tiles, if `group` tiles in a row take the
/// same piece of it. No other run of that length holds fewer tails.
constexpr std::int64_t indices_in_first(std::int64_t tiles, std::int64_t extent,
                                        std::int64_t former, std::int64_t group) {
  const std::int64_t pieces = ceil_div(extent, former);
  const std::int64_t cycle = group * pieces;
  const std::int64_t tails = tiles / cycle * group + larger(0, tiles % cycle - (cycle - group));
  return (tiles - tails) * former + tails * (extent - (pieces - 1) * former);
}

/// One way to tile: `former` indices of `axis` at a time.
struct Cut {
  int axis = -1;
  std::int64_t former = 0;
  std::int64_t load = int64_max;
};

/// The tilings that cut one axis.
struct AxisCuts {
  int axis = 0;
  std::int64_t extent = 1;
  std::int64_t before = 1;   ///< The product of the earlier axes.
  std::int64_t after = 1;    ///< The product of the later ones.
  std::int64_t granule = 1;  ///< `former` is a multiple of this, or the whole axis.
  std::int64_t cores = 1;
  Rereads rereads{};  ///< Empty if the search is for the load alone.

  [[nodiscard]] constexpr std::int64_t tiles_per_core(std::int64_t former) const {
    return ceil_div(before * ceil_div(extent, former), cores);
  }

  /// The smallest `former` that needs no more tiles per core than `former` does.
  [[nodiscard]] constexpr std::int64_t evened(std::int64_t former, std::int64_t tiles) const {
    const std::int64_t pieces = saturating_mul(tiles, cores) / before;
    return smaller(align_up(smaller(ceil_div(extent, pieces), former), granule), former);
  }
};

constexpr AxisCuts cuts_of(const Plan& plan, int axis, std::int64_t after, std::int64_t cores) {
  AxisCuts cuts;
  cuts.axis = axis;
  cuts.extent = plan.dims[axis];
  cuts.after = after;
  cuts.before = plan.elems / (after * cuts.extent);
  cuts.granule = axis == plan.dims.size() - 1 ? piece_bytes / widest_bytes(plan) : 1;
  cuts.cores = cores;
  return cuts;
}

constexpr Cut cut_at(const Plan& plan, const AxisCuts& cuts, std::int64_t former,
                     std::int64_t tiles) {
  const SharedReads& per_index = cuts.rereads.per_index;
  const SharedReads& per_tile = cuts.rereads.per_tile;
  const std::int64_t elems =
      indices_in_first(tiles, cuts.extent, former, per_index.group) * cuts.after;
  std::int64_t load = load_of(plan, elems, tiles);
  if (per_index.bytes + per_tile.bytes != 0) {
    const std::int64_t excess =
        excess_bytes(per_index.bytes * former, per_index.group, tiles) +
        excess_bytes(per_tile.bytes, per_tile.group * ceil_div(cuts.extent, former), tiles);
    load = saturating_add(load, excess / bytes_moved_per_load_byte);
  }
  return Cut{cuts.axis, former, load};
}

/// With derived buffers the kernel is known to be brctile's, which keeps tiles that it can reuse.
constexpr AxisCuts cuts_to_search(const Plan& plan, int axis, std::int64_t after,
                                  std::int64_t cores) {
  AxisCuts cuts = cuts_of(plan, axis, after, cores);
  if (plan.options.buffer_num == 0) {
    cuts.rereads = rereads_of(plan, axis);
  }
  return cuts;
}

/// Walks tiles-per-core upward, until their fixed cost alone rules out a better load.
constexpr Cut search_axis(const Plan& plan, const AxisCuts& cuts, std::int64_t max_elems,
                          Cut best) {
  const std::int64_t fair_share = plan.elems / cuts.cores;
  const std::int64_t max_former = max_elems / cuts.after;
  std::int64_t former =
      max_former >= cuts.extent ? cuts.extent : align_down(max_former, cuts.granule);
  for (int step = 0; former > 0 && step < max_steps_per_axis; ++step) {
    const std::int64_t tiles = cuts.tiles_per_core(former);
    if (best.axis >= 0 &&
        load_of(plan, fair_share, tiles) >= best.load - (best.load >> tie_shift)) {
      break;
    }
    const Cut cut = cut_at(plan, cuts, cuts.evened(former, tiles), tiles);
    if (best.axis < 0 || cut.load < best.load) {
      best = cut;
    }
    former = align_down(cut.former - 1, cuts.granule);
  }
  return best;
}

/// Rounds the tile up to whole lines, if every tile then starts on one and the load barely grows.
constexpr Cut prefer_lines(const Plan& plan, const Cut& best, const AxisCuts& cuts,
                           std::int64_t max_elems, std::int64_t max_load) {
  const std::int64_t period = steps_to_align(cuts.after * widest_bytes(plan), line_bytes);
  const std::int64_t former = align_up(best.former, period);
  if (former == best.former || former > smaller(cuts.extent, max_elems / cuts.after) ||
      (cuts.before > 1 && cuts.extent % period != 0)) {
    return best;
  }
  const Cut cut = cut_at(plan, cuts, former, cuts.tiles_per_core(former));
  return cut.load - best.load <= best.load >> tie_shift && cut.load <= max_load ? cut : best;
}

/// The best cut with tiles of at most `max_elems` elements, which is at least a piece.
/// It is no worse than `rival`.
constexpr Cut find_cut(const Plan& plan, std::int64_t max_elems, std::int64_t cores,
                       const Cut& rival) {
  // Outer axes come first, so that ties go to tiles of whole rows.
  Cut best;
  AxisCuts best_cuts;
  std::int64_t after = plan.elems;
  for (int axis = 0; axis < plan.dims.size(); ++axis) {
    after /= plan.dims[axis];
    if (after <= max_elems) {
      const AxisCuts cuts = cuts_to_search(plan, axis, after, cores);
      best = search_axis(plan, cuts, max_elems, best);
      if (best.axis == axis) {
        best_cuts = cuts;
      }
    }
  }
  return rival.load < best.load ? rival
                                : prefer_lines(plan, best, best_cuts, max_elems, rival.load);
}

/// The plan's own split, as a cut.
constexpr Cut current_cut(const Plan& plan) {
  const int axis = plan.ub_split_axis;
  return cut_at(plan, cuts_of(plan, axis, elems_after(plan.dims, axis), plan.block_num),
                tile_rows(plan), plan.block_former);
}

constexpr void split_balanced(Plan& plan, std::int64_t max_elems, const Cut& rival) {
  const std::int64_t cores = worthwhile_cores(plan);
  const Cut cut = find_cut(plan, max_elems, cores, rival);
  set_split(plan, split_axis(plan.dims, cut.axis, cut.former), cores);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
