#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "../../measures.hpp"
#include "explain_split.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

inline std::string explain_shapes(const Problem& problem) {
  std::string text = "Inputs\n";
  for (int i = 0; i < problem.inputs.size(); ++i) {
    const Input& input = problem.inputs[i];
    text += fmt::format("  input {}: {} {}", i, input.shape, input.dtype);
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
  const Signature& signature = plan.internal;
  const int first = first_of(plan.pattern.stretched);
  switch (plan.reason) {
    case Reason::empty_output:
      return "the output is empty, so one core is launched and does nothing";
    case Reason::one_axis:
      return "one axis is left";
    case Reason::no_nddma:
      return fmt::format("{} axes are left, and DAV_2201 has no NDDMA", plan.dims.size());
    case Reason::intermediate:
      return fmt::format("the result computed from input {} is broadcast inside UB",
                         first_of(signature.prepared & plan.pattern.stretched));
    case Reason::forced:
      return "the caller forced it";
    case Reason::long_last_axis:
      return fmt::format(
          "input {} is broadcast on outer axes only, and its last axis has {} B >= {} / 2",
          long_row_input(plan), last_axis_bytes(plan, long_row_input(plan)),
          plan.soc.nddma_cache_bytes);
    case Reason::narrow_aligned:
      return fmt::format("input {} is {}, and the last axis has {} B, a multiple of 32", first,
                         signature.inputs[first], last_axis_bytes(plan, first));
    default:
      return fmt::format(
          "no broadcast input has rows of {} B or more, nor is the first narrow with aligned rows",
          plan.soc.nddma_cache_bytes / 2);
  }
}

inline constexpr const char* load_steps[] = {
    "DataCopyPad",
    "kept as one value, for Adds, Muls or Subs",
    "one NDDMA copy",
    "an NDDMA copy of the inner 5 axes for each outer index",
    "DataCopyPad, then the dynamic Broadcast",
    "DataCopyPad, then the static Broadcast; the source fills whole 32 B blocks",
    "DataCopyPad fills a block a row, then Copy and GatherMask",
    "GetValue and Duplicate",
    "DataCopyPad, then Copy and GatherMask",
    "DataCopyPad, then Copy by whole blocks",
    "DataCopyPad, then Gather through an offset table"};

inline std::string explain_loads(const Plan& plan) {
  std::string text = "Loads, for a full tile\n";
  for (int i = 0; i < plan.input_count; ++i) {
    const TileInput tile = tile_input(plan, i);
    Dims source;
    Dims target;
    for (int axis = tile.rank - 1; axis >= 0; --axis) {
      source.push_back(tile.broadcast_on(axis) ? 1 : tile.extents[axis]);
      target.push_back(tile.extents[axis]);
    }
    text += fmt::format("  input {}: {}, {}{} ({})\n", i, plan.loads[i], source,
                        tile.is_broadcast() ? fmt::format(" to {}", target) : "",
                        load_steps[static_cast<int>(plan.loads[i])]);
  }
  if (plan.internal.reordered) {
    std::vector<int> order;
    for (int position = 0; position <= plan.ub_split_axis; ++position) {
      order.push_back(loop_axis(plan, position));
    }
    text += fmt::format("  Tile loop, fastest axis first: {}\n", fmt::join(order, ", "));
  }
  return text;
}

/// Says so if `balanced` would take a tenth or more off the busiest core.
inline std::string explain_advice(const Plan& plan, const Measures& measures) {
  if (plan.options.policy == Policy::balanced) {
    return "";
  }
  const Result<Plan> other = replan(plan, Policy::balanced);
  const std::int64_t load = other ? measure(*other).load_bytes : int64_max;
  if (load > measures.load_bytes - measures.load_bytes / 10) {
    return "";
  }
  return fmt::format("  The balanced policy would do better: {} cores, and a load of {} B\n",
                     other->block_num, load);
}

inline std::string explain_result(const Plan& plan) {
  const Measures measures = measure(plan);
  const bool fits = measures.ub_bytes <= kernel_budget(plan);
  return fmt::format(
             "Result, in counts and not device times\n"
             "  {} of {} cores, imbalance {:.2f}, busiest core's load {} B\n"
             "  UB: brctile's kernel needs {} of {} B{}\n",
             plan.block_num, plan.soc.cores, measures.imbalance, measures.load_bytes,
             measures.ub_bytes, plan.soc.ub_bytes,
             fits ? "" : "; this buffer_num leaves it no room") +
         explain_advice(plan, measures);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
