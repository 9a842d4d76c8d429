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
/// for the tile's axis and order.
constexpr Evaluation evaluate(const Task& task, const TileShape& tile, const SplitCost& split) {
  Evaluation result;
  result.cost = split.at(cut_of(tile));
  Placer placer(task, tile);
  for (const int i : below(task.shape.input_count)) {
    const LoadPlan plan =
        task.is_dense(i)
            ? plan_dense(task, tile, i)
            : choose_load(load_site(task, tile, i, split.loads_per_core(i, cut_of(tile))));
    result.loads.push_back(plan.load);
    result.cost.calls += plan.call_cost;
    result.cost.vector_cycles += plan.vector_cost;
    static_cast<void>(placer.place(i, plan));
  }
  result.ub_bytes = placer.bytes_needed(placer.may_stagger());
  return result;
}

constexpr SplitCost split_cost_of(const Task& task, const TileShape& tile) {
  return {task, cuts_of(task, tile.ub_split_axis), tile.order};
}

constexpr Evaluation evaluate(const Task& task, const TileShape& tile) {
  return evaluate(task, tile, split_cost_of(task, tile));
}

/// The loads of `evaluate` alone, for a kernel that lays out UB by itself.
constexpr Loads choose_loads(const Task& task, const TileShape& tile) {
  Loads loads;
  for (const int i : below(task.shape.input_count)) {
    const Count group =
        task.is_dense(i) ? 1
                         : sharing_of(task, tile.order, tile.ub_split_axis, i).group(tile.ub_outer);
    loads.push_back(
        task.is_dense(i)
            ? Load::copy
            : choose_kind(
                  load_site(task, tile, i, loads_per_core(cut_of(tile), group, tile.fused_product)))
                  .load);
  }
  return loads;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
