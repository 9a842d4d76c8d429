#pragma once

#include "layout.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// All that follows from a tile shape.
struct Evaluation {
  Layout layout{};
  Cost cost{};
};

/// Chooses each input's load, and lays out UB. `split` is for the tile's axis and order. The
/// cost has the loads' terms only, because the search already knows those of `split`.
constexpr Evaluation evaluate_loads(const Task& task, const TileShape& tile,
                                    const SplitCost& split) {
  Evaluation result;
  Placer placer(task, tile, result.layout);
  for (const int i : below(task.shape.input_count)) {
    // The call that loads a dense stream is part of the tile's fixed cost.
    const bool is_stream = !contains(task.shape.pattern.views | task.stretched(), i);
    const double loads = is_stream ? 0 : split.loads_per_core(i, cut_of(tile));
    const LoadPlan plan = choose_load(load_site(task, tile, i, loads));
    result.cost = sum_of(result.cost, plan.cost(loads));
    placer.add(plan);
  }
  placer.finish();
  return result;
}

constexpr Evaluation evaluate(const Task& task, const TileShape& tile) {
  const SplitCost split(task, cuts_of(task, tile.ub_split_axis), tile.order);
  Evaluation result = evaluate_loads(task, tile, split);
  result.cost = sum_of(result.cost, split.at(cut_of(tile)));
  return result;
}

constexpr Loads loads_in(const Layout& layout, const Task& task) {
  Loads loads;
  for (const int i : below(task.shape.input_count)) {
    loads.push_back(layout.loads[i].load);
  }
  return loads;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
