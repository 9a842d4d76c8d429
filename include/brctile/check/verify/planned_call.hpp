#pragma once

#include <cstdint>
#include <string>

#include "../../planner/layout.hpp"
#include "probe.hpp"
#include "valid_shapes.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {
inline namespace BRCTILE_DETAIL_BUILD {

/// The naive oracle's view of `problem`, with its elements counted in the order of `plan`. Throws
/// `Mismatch` if the plan cannot have been made from that problem.
inline NaiveCall planned_call(const Problem& problem, const Plan& plan) {
  const auto require = [](bool holds, const std::string& cause) {
    if (!holds) {
      throw Mismatch{"the plan was not made from this problem: " + cause};
    }
  };
  const auto require_count = [&](std::int64_t given, std::int64_t planned, const char* what) {
    require(given == planned, std::string("its number of ") + what + " is " +
                                  std::to_string(given) + "; the plan has " +
                                  std::to_string(planned));
  };
  const Signature& signature = plan.internal.signature;
  const Outline outline{signature.roles, task_of(plan).shape.input_count, signature.outputs.size()};
  require_count(problem.inputs.size(), outline.input_tensors(), "inputs");
  if (!problem.output_strides.empty()) {
    require_count(problem.output_strides.size(), outline.output_tensors(), "outputs");
  }
  Problem typed = with_dense_outputs(problem, outline.per_row_tensors());
  typed.outputs = signature.outputs;  // A formula's problem may leave them out.
  typed.outputs.resize(outline.output_tensors());
  const std::string mistake = shape_mistake(typed, outline);
  require(mistake.empty(), mistake);

  // This first call ignores the plan's order of axes. If the plan is from another problem, that
  // order may name an axis that this problem lacks.
  NaiveCall call(problem, outline, outline.output_tensors());
  require_count(call.is_empty() ? 0 : elems_in(call.shape), plan.elems, "elements");
  if (!plan.sorted.is_changed) {
    return call;
  }
  const FixedList<int, max_rank> axes = plan.axis_order();
  require_count(static_cast<std::int64_t>(call.shape.size()), axes.size(), "axes");
  return {problem, outline, outline.output_tensors(), CountingOrder(axes.begin(), axes.end())};
}

}  // namespace BRCTILE_DETAIL_BUILD
}  // namespace detail
BRCTILE_END_NAMESPACE
