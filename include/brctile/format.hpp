#pragma once

#include <string>
#include <vector>

#include "brctile.hpp"
#include "text/explain.hpp"
#include "text/explain_formula.hpp"

// Opt-in: needs fmt. It formats shapes, errors, plans and the enumerations that have a name_of.

BRCTILE_BEGIN_NAMESPACE

/// Why the plan took its branch, in one sentence. The text is for people and may change.
inline std::string explain_branch(const Plan& plan) {
  return plan.internal.complete ? detail::explain_reason(plan) : "";
}

/// Whether memory or the vector unit bounds a formula, and by how much. The text is for people and
/// may change.
inline std::string explain_bound(const Plan& plan) {
  return plan.internal.complete && plan.elems != 0 ? detail::explain_cycles(plan) : "";
}

/// Each step of the plan with its numbers filled in. The text is for people and may change.
inline std::string explain(const Plan& plan) {
  if (!plan.internal.complete) {
    return "No plan was made.\n";
  }
  std::string start = detail::explain_collapse(plan) +
                      fmt::format("Branch on {}\n  {} (sch_mode {}): {}\n", plan.soc.arch,
                                  plan.branch, plan.sch_mode, detail::explain_reason(plan));
  if (plan.elems == 0) {
    return start;
  }
  return start + fmt::format("UB split, {} policy\n", plan.options.policy) +
         detail::explain_ub_split(plan) + "Core split\n" + detail::explain_core_split(plan) +
         detail::explain_loads(plan) + detail::explain_stores(plan) +
         detail::explain_formula(plan) + "Cycles, by published rates\n  " + explain_bound(plan) +
         "\n" + detail::explain_result(plan);
}

/// The same, after the shapes as they were given.
inline std::string explain(const Problem& problem, const Plan& plan) {
  return detail::explain_shapes(problem) + explain(plan);
}

/// What one of the plan's inputs, or one of its outputs, is.
struct OperandText {
  std::string name;  ///< Such as "input 0, first half".
  /// The position of its tensor among the problem's inputs, or among its outputs. -1 for an index.
  int tensor = -1;
  DType dtype = DType::none;
  Dims strides{};     ///< On the collapsed axes.
  std::string moves;  ///< The name of its load, or the calls that store it.
};

/// For tools that draw plans: each of the plan's inputs, and then each of its outputs. The text is
/// for people and may change.
inline std::vector<OperandText> explain_operands(const Plan& plan) {
  const detail::Signature& signature = plan.internal.signature;
  std::vector<OperandText> operands;
  if (!plan.internal.complete) {
    return operands;
  }
  const auto add = [&](int operand, DType dtype, const std::string& moves) {
    const bool is_index = detail::contains(signature.roles.indices, operand);
    operands.push_back({detail::operand_name(plan, operand),
                        is_index ? -1 : signature.roles.tensor_of(operand), dtype,
                        plan.strides(operand), moves});
  };
  for (const int i : detail::below(plan.input_count)) {
    add(i, signature.inputs[i], name_of(plan.loads[i]));
  }
  for (const int i : detail::below(signature.outputs.size())) {
    const int operand = detail::output_operand(i);
    add(operand, signature.outputs[i], plan.elems == 0 ? "" : detail::store_text(plan, operand));
  }
  return operands;
}

BRCTILE_END_NAMESPACE

/// One line, for a log.
template <>
struct fmt::formatter<brctile::Plan> : fmt::formatter<fmt::string_view> {
  template <class Context>
  auto format(const brctile::Plan& shown, Context& context) const -> decltype(context.out()) {
    return fmt::formatter<fmt::string_view>::format(
        fmt::format("{} on dims {}: axis {} by {}, {} tiles on {} cores{}", shown.branch,
                    shown.dims, shown.ub_split_axis, shown.ub_former, shown.fused_product,
                    shown.used_cores(),
                    shown.passes == 1 ? "" : fmt::format(", in {} passes", shown.passes)),
        context);
  }
};
