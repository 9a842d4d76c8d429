#pragma once

#include "layout.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// All that follows from a tile shape.
struct Evaluation {
  Loads loads{};
  Cost cost{};
  std::int64_t ub_bytes = 0;  ///< What its layout takes.
};

/// Chooses each input's load, and counts what the loads cost and how much UB they take. `split` is
/// for the tile's axis and order. The cost leaves out the terms that `split` gives.
constexpr Evaluation evaluate_loads(const Task& task, const TileShape& tile,
                                    const SplitCost& split) {
  Evaluation result;
  Placer placer(task, tile);
  const InputSet dense = dense_inputs(task, tile);
  for (const int i : below(task.shape.input_count)) {
    // A stream's call is part of the tile's fixed cost.
    const bool is_stream = contains(dense & ~task.stretched(), i);
    const double loads = is_stream ? 0 : split.loads_per_core(i, cut_of(tile));
    const LoadPlan plan = contains(dense, i) ? plan_dense(task, tile, i)
                                             : choose_load(load_site(task, tile, i, loads));
    result.loads.push_back(plan.load);
    result.cost.calls += plan.call_cost(loads);
    result.cost.vector_cycles += plan.vector_cost(loads);
    static_cast<void>(placer.place(i, plan));
  }
  result.ub_bytes = placer.bytes_needed(placer.may_stagger());
  return result;
}

constexpr Evaluation evaluate(const Task& task, const TileShape& tile) {
  const SplitCost split(task, cuts_of(task, tile.ub_split_axis), tile.order);
  Evaluation result = evaluate_loads(task, tile, split);
  const Cost of_loads = result.cost;
  result.cost = split.at(cut_of(tile));
  result.cost.calls = of_loads.calls;
  result.cost.vector_cycles = of_loads.vector_cycles;
  return result;
}

/// The load that `evaluate` chooses. It is priced only if another load suits the input too.
constexpr Load load_for(const Task& task, const TileShape& tile, int input) {
  LoadSite site = load_site(task, tile, input);
  const KindSet kinds = suitable_kinds(site);
  if (!is_contested(kinds)) {
    return load_kinds[lowest(kinds)].load;
  }
  const Count group = sharing_of(task, tile.order, tile.ub_split_axis, input).group(tile.ub_outer);
  site.loads_per_core = loads_per_core(cut_of(tile), group, tile.fused_product);
  return cheapest_load(site, kinds).load;
}

/// For a kernel that lays out UB by itself.
constexpr Loads choose_loads(const Task& task, const TileShape& tile) {
  Loads loads;
  loads.resize(task.shape.input_count);
  // The dense inputs keep the list's default value.
  static_assert(Load{} == Load::copy);
  for (const int i : Members(first_inputs(task.shape.input_count) & ~dense_inputs(task, tile))) {
    loads[i] = load_for(task, tile, i);
  }
  return loads;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
