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
  /// The elements in a full tile, with the padding of a tile on two axes.
  std::int64_t tile_elems = 0;
  /// With derived buffers, `balanced` searches for a plan for which this is low.
  Cost cost{};
  /// The vector unit's cycles for 64 elements of the output. They are those of the loads and the
  /// stores, and of a formula's calls. A hand-written step adds to them.
  double vector_cycles = 0;
  /// The cycles in which memory can move the tensors' bytes for as many elements. The larger of the
  /// two bounds the kernel.
  double memory_cycles = 0;
};

namespace detail {

/// `plan` is complete and has tiles.
constexpr Measures measures_of(const Plan& plan, const Task& task) {
  Measures measures;
  const TileShape tile = tile_shape_of(plan);
  Layout layout;
  measures.cost = evaluate(layout, task, tile);
  TileShape as_published = tile;
  as_published.order = published_order(plan.ub_split_axis);
  measures.load_bytes =
      work_bytes(task, elems_in_first(task, as_published, plan.block_former), plan.block_former);
  measures.busiest_core_elems = elems_in_first(task, tile, plan.block_former);
  measures.imbalance = static_cast<double>(measures.busiest_core_elems) *
                       static_cast<double>(plan.soc.cores) / static_cast<double>(plan.elems);
  measures.ub_bytes = layout.needed_bytes;
  measures.tile_elems = tile.elems;
  const double parts = contains(task.signature.roles.parts(), max_inputs) ? 2 : 1;
  measures.vector_cycles = measures.cost.vector_cycles / real(task.bytes_per_cycle) * 64 / parts /
                           static_cast<double>(measures.busiest_core_elems);
  measures.memory_cycles = tensor_bytes(task) / task.chip.rates.memory_bytes_per_cycle * 64 /
                           parts / static_cast<double>(plan.elems);
  return measures;
}

}  // namespace detail

constexpr Measures measure(const Plan& plan) {
  return plan.internal.complete && plan.fused_product != 0
             ? detail::measures_of(plan, detail::task_of(plan))
             : Measures{};
}

BRCTILE_END_NAMESPACE
