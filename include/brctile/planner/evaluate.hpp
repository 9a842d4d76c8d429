#pragma once

#include "layout.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// All that follows from a tile shape.
struct Evaluation {
  Loads loads{};
  std::int64_t ub_bytes = 0;
  Cost cost{};
};

/// Chooses the loads and the stores, and counts their UB. `split` is for the tile's axis and order.
/// The cost has the loads' terms only, because the search already knows those of `split`.
constexpr Evaluation evaluate_loads(const Task& task, const TileShape& tile,
                                    const SplitCost& split) {
  Evaluation result;
  Placer placer(task, tile);
  for (const int i : below(task.signature.outputs.size())) {
    placer.add_output(i);
  }
  for (const int i : below(temporary_count(task.signature))) {
    placer.add_temporary(i);
  }
  for (const int i : below(task.shape.input_count)) {
    // The call that loads a dense stream is part of the tile's fixed cost.
    const bool is_stream =
        !contains(task.shape.pattern.views | task.stretched() | task.signature.roles.indices, i);
    const double loads = is_stream ? 0 : split.loads_per_core(i, cut_of(tile));
    const LoadPlan plan = choose_load(load_site(task, tile, i, loads));
    result.cost = sum_of(result.cost, plan.cost(loads));
    result.loads.push_back(plan.load);
    placer.add(i, plan);
  }
  for (const int output : Members(task.output_views())) {
    const LoadPlan plan = plan_store(load_site(task, tile, output));
    result.cost = sum_of(result.cost, plan.cost(static_cast<double>(tile.block_former)));
    placer.add(output, plan);
  }
  result.ub_bytes = placer.ub_bytes();
  return result;
}

constexpr Evaluation evaluate(const Task& task, const TileShape& tile) {
  const SplitCost split(task, cuts_of(task, tile.ub_split_axis), tile.order);
  Evaluation result = evaluate_loads(task, tile, split);
  result.cost = sum_of(result.cost, split.at(cut_of(tile)));
  return result;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
