#pragma once

#include <cstdint>

#include "cost.hpp"
#include "plan.hpp"
#include "planner/evaluate.hpp"

BRCTILE_BEGIN_NAMESPACE

/// Counts that compare two plans for one problem. None of them is a time.
struct Measures {
  /// The busiest core's work: its sum of (elements x widest type + tile cost), in the published
  /// tile order.
  std::int64_t load_bytes = 0;
  /// In the order in which the kernel really takes the tiles.
  std::int64_t busiest_core_elems = 0;
  /// That over a fair share of all the chip's cores; 1 is ideal.
  double imbalance = 1;
  /// What brctile's kernel needs. With a given `buffer_num` it may exceed UB.
  std::int64_t ub_bytes = 0;
  /// The elements in a full tile.
  std::int64_t tile_elems = 0;
  /// With derived buffers, `balanced` takes the plan for which this is least.
  Cost cost{};
};

constexpr Measures measure(const Plan& plan) {
  Measures measures;
  if (!plan.internal.complete || plan.fused_product == 0) {
    return measures;
  }
  const detail::Task task = detail::task_of(plan);
  const detail::TileShape tile = detail::tile_shape_of(plan);
  const detail::Evaluation evaluation = detail::evaluate(task, tile);
  measures.load_bytes = detail::work_bytes(
      task,
      detail::elems_in_first(task, detail::tile_shape(plan.dims, plan, plan), plan.block_former),
      plan.block_former);
  measures.busiest_core_elems = detail::elems_in_first(task, tile, plan.block_former);
  measures.imbalance = static_cast<double>(measures.busiest_core_elems) *
                       static_cast<double>(plan.soc.cores) / static_cast<double>(plan.elems);
  measures.ub_bytes = evaluation.ub_bytes;
  measures.tile_elems = tile.elems;
  measures.cost = evaluation.cost;
  return measures;
}

BRCTILE_END_NAMESPACE
