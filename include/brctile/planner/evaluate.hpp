#pragma once

#include "layout.hpp"
#include "split/stack.hpp"

// All that follows from a tile shape: its loads and stores, their cost, and their buffers. A layout
// is large, so each tile that is tried overwrites the same one.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

struct Evaluation {
  Cost cost{};  ///< The terms of the loads and the stores.
  std::int64_t gap_bytes = 0;
};

/// `split` is the `SplitCost` of the tile's axis and order, or its `StackCost`.
template <class Split>
constexpr Evaluation place_steps(Layout& layout, const Task& task, const TileShape& tile,
                                 const Split& split, bool staggers) {
  Evaluation result;
  Placer placer(layout, task, tile, staggers);
  for (const int i : below(task.shape.input_count)) {
    // The call that loads a dense stream is part of the tile's fixed cost.
    const bool is_stream =
        !task.stacks &&
        !contains(task.shape.pattern.views | task.stretched() | task.signature.roles.indices, i);
    const double loads = is_stream ? 0 : split.loads_per_core(i, cut_of(tile));
    const LoadSite site = load_site(task, tile, i, loads);
    LoadPlan plan = choose_load(site);
    if (!is_stream) {
      add_lookup(plan, site);
      result.cost = sum_of(result.cost, plan.cost(task, loads));
    }
    placer.add(i, plan);
  }
  for (const int output : Members(task.output_views())) {
    const LoadSite site = load_site(task, tile, output);
    LoadPlan plan = plan_store(site);
    add_lookup(plan, site);
    result.cost = sum_of(result.cost, plan.cost(task, static_cast<double>(tile.block_former)));
    placer.add(output, plan);
  }
  result.gap_bytes = placer.finish();
  return result;
}

/// Sets the layout of a tile, and gives the tile's whole cost.
constexpr Cost evaluate(Layout& layout, const Task& task, const TileShape& tile) {
  if (task.stacks) {
    const StackCost stack(task, tile);
    return sum_of(place_steps(layout, task, tile, stack, true).cost, stack.at(cut_of(tile)));
  }
  const SplitCost split(task, cuts_of(task, tile.ub_split_axis), tile.order);
  const Evaluation steps = place_steps(layout, task, tile, split, !task.strategy.saves_ub);
  // A tile cannot shrink under a given `buffer_num`, so there gaps are left only if there is room.
  const bool fits_without_gaps = layout.needed_bytes - steps.gap_bytes <= layout.usable_bytes;
  if (!task.strategy.derived && !layout.fits() && fits_without_gaps) {
    place_steps(layout, task, tile, split, false);
  }
  return sum_of(steps.cost, split.at(cut_of(tile)));
}

/// The next tile size to try, after a tile needed more than `budget`. Fixed costs make a step in
/// proportion too short, so each attempt steps a little further.
constexpr std::int64_t smaller_tile(std::int64_t elems, std::int64_t needed, std::int64_t budget,
                                    std::int64_t attempt) {
  const std::int64_t in_proportion = elems * budget / needed;
  return in_proportion - in_proportion * smaller(2 * attempt + 1, 32) / 64;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
