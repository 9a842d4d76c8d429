#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "../measures.hpp"
#include "explain_split.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

inline std::string explain_shapes(const Problem& problem) {
  std::string text = "Inputs\n";
  for (int i = 0; i < problem.inputs.size(); ++i) {
    const Input& input = problem.inputs[i];
    text += fmt::format("  input {}: {} {}", i, input.shape, input.dtype);
    text += input.first_axis < 0 ? "" : fmt::format(", from output axis {}", input.first_axis);
    text += input.strides.empty() ? "\n" : fmt::format(", strides {}\n", input.strides);
  }
  return text;
}

inline std::string explain_collapse(const Plan& plan) {
  std::string text = fmt::format("Collapse\n  output {} becomes dims {}\n", plan.output, plan.dims);
  for (int i = 0; i < plan.input_count; ++i) {
    text += fmt::format("  input {}: strides {}\n", i, plan.strides(i));
  }
  return text;
}

inline std::string explain_reason(const Plan& plan) {
  const Signature& signature = plan.internal.signature;
  const int first = first_of(plan.pattern.stretched);
  const int long_rows = long_row_input(plan, signature, plan.soc);
  switch (plan.reason) {
    case Reason::empty_output:
      return "the output is empty, so one core is launched and does nothing";
    case Reason::one_axis:
      return "one axis is left";
    case Reason::no_nddma:
      return fmt::format("{} axes are left, and {} has no NDDMA", plan.dims.size(), plan.soc.arch);
    case Reason::intermediate:
      return fmt::format("the result computed from input {} is broadcast inside UB",
                         first_of(signature.prepared & plan.pattern.stretched));
    case Reason::forced:
      return "the caller forced it";
    case Reason::long_last_axis:
      return fmt::format(
          "input {} is broadcast on outer axes only, and its last axis has {} B >= {} / 2",
          long_rows, last_axis_bytes(plan, signature.inputs[long_rows]),
          plan.soc.nddma_cache_bytes);
    case Reason::narrow_aligned:
      return fmt::format("input {} is {}, and the last axis has {} B, a multiple of 32", first,
                         signature.inputs[first], last_axis_bytes(plan, signature.inputs[first]));
    default:
      return fmt::format(
          "no broadcast input has rows of {} B or more, nor is the first narrow with aligned rows",
          plan.soc.nddma_cache_bytes / 2);
  }
}

inline std::string explain_loads(const Plan& plan) {
  const Task task = task_of(plan);
  const TileShape tile = tile_shape_of(plan);
  std::string text = "Loads, for a full tile\n";
  for (const int i : below(plan.input_count)) {
    const Geometry geometry = load_site(task, tile, i).geometry;
    Dims source;
    Dims target;
    for (const int axis : down_from(static_cast<int>(geometry.rank))) {
      source.push_back(geometry.broadcast_on(axis) ? 1 : geometry.extents[axis]);
      target.push_back(geometry.extents[axis]);
    }
    text += fmt::format("  input {}: {}, {}{} ({})\n", i, plan.loads[i], source,
                        geometry.is_broadcast ? fmt::format(" to {}", target) : "",
                        kind_of(plan.loads[i]).steps);
  }
  if (task.strategy.keeps_tiles && plan.ub_split_axis > 0 && plan.block_former > 1) {
    const std::vector<int> order(tile.order.axes, tile.order.axes + plan.ub_split_axis + 1);
    text += fmt::format("  Tile loop, fastest axis first: {}\n", fmt::join(order, ", "));
  }
  return text + (plan.bypasses_l2 ? "  Inputs that are read only once bypass the L2 cache\n" : "");
}

/// Says so if `balanced` would take a tenth or more off the busiest core.
inline std::string explain_advice(const Plan& plan, const Measures& measures) {
  Options balanced = plan.options;
  balanced.policy = Policy::balanced;
  const Result<Plan> other = plan_task(task_of(plan, balanced));
  const std::int64_t work = other.ok() ? measure(*other).load_bytes : int64_max;
  if (work > measures.load_bytes - measures.load_bytes / 10) {
    return "";
  }
  return fmt::format(
      "  The balanced policy would do better: {} cores, and work of {} B\n{}", other->used_cores(),
      work,
      plan.internal.signature.formula == nullptr
          ? ""
          : "  It is a formula's default, which FormulaOptions keep and plain Options do not\n");
}

inline std::string explain_result(const Plan& plan) {
  const Measures measures = measure(plan);
  const Cost& cost = measures.cost;
  const bool fits = measures.ub_bytes <= kernel_budget(task_of(plan));
  return fmt::format(
             "Result, in counts and not device times\n"
             "  {} of {} cores, imbalance {:.2f}, busiest core's work {} B\n"
             "  Cost {:.0f} B: transfers {:.0f}, re-reads {:.0f}, calls {:.0f}, vector cycles "
             "{:.0f}, tiles {:.0f}\n"
             "  UB: brctile's kernel needs {} of {} B{}\n",
             plan.used_cores(), plan.soc.cores, measures.imbalance, measures.load_bytes,
             cost.total(), cost.transfers, cost.rereads, cost.calls, cost.vector_cycles, cost.tiles,
             measures.ub_bytes, plan.soc.ub_bytes,
             fits ? "" : "; this buffer_num leaves it no room") +
         explain_advice(plan, measures);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
