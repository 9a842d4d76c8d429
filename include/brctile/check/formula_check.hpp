#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "chips.hpp"
#include "formula_cases.hpp"
#include "judge.hpp"

// The body of `sim::check`, which is compiled once for all formulas.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// It holds any plan.
using AnyTiling = device::ViewTilingData<max_inputs, max_outputs>;

struct FormulaUnderTest {
  const formula::Written& graph;
  Specification types;  ///< Of the tensors.
  Specification operand_types;
  std::vector<Exact> attributes;
  ElementReference reference;
  std::function<void(const AnyTiling& tiling, std::uint8_t* const* addresses)> kernel;
};

/// With tight UB if the problem fits that, and else on the chip as it is.
inline Result<Plan> plan_launch(const formula::Written& graph, const Problem& problem,
                                const CheckLaunch& launch, const SocSpec& chip) {
  // The problem's types are the same for each attempt, so the formula is lowered once.
  std::optional<Result<Signature>> signature;
  const auto sign = [&](const Problem& operands) {
    return signature ? *signature
                     : signature.emplace(formula::with_formula(signature_of(operands), graph,
                                                               operands, chip.arch));
  };
  const auto plan = [&](const SocSpec& soc, const Options& chosen) {
    return plan_tensors(problem, graph.outline, soc, chosen, sign);
  };
  Options options{Policy::reference};
  options.force = chip_of(chip.arch).has_nddma ? launch.shapes.force : Force::automatic;
  const Result<Plan> roomy = plan(chip, options);
  options.policy = launch.policy;
  const Result<Plan> tight = roomy.ok() ? plan(shrunk(chip, *roomy), options) : roomy;
  return tight.ok() ? tight : plan(chip, options);
}

inline ChipOutcome check_formula_on(const SocSpec& chip, const FormulaUnderTest& formula,
                                    const FormulaKnowledge& knowledge, const Sampler& sampler,
                                    const sim::CheckOptions& options, sim::Checked& checked) {
  std::vector<Experiment> experiments;
  for (const CheckLaunch& launch : launches_of(formula.graph, sampler)) {
    const Problem problem =
        problem_for(launch.shapes, formula.types, formula.graph, launch.policy == Policy::balanced);
    const Result<Plan> plan = plan_launch(formula.graph, problem, launch, chip);
    if (!plan.ok()) {
      return {Verdict::refused, std::string("refused: ") + ErrorText(plan.error()).c_str()};
    }
    Experiment& experiment = experiments.emplace_back(
        std::string(name_of(launch.policy)) + ", " + shapes_text(problem), formula.types,
        by_elements(problem, formula.graph.outline), sampler, launch.draw);
    const AnyTiling tiling = *make_view_tiling_data<max_inputs, max_outputs>(*plan);
    const std::string fault = experiment.launch(
        plan->soc, options.rules, plan->used_cores(), 0,
        [&](std::uint8_t* const* addresses) { formula.kernel(tiling, addresses); });
    if (!fault.empty()) {
      return {Verdict::fail, experiment.name + ": " + fault};
    }
    experiment.expect(knowledge.reference);
  }
  return outcome_of(Judge(options.tolerance, &knowledge, checked).fault_in(experiments));
}

inline sim::Checked check_formula(const FormulaUnderTest& formula, const sim::CheckOptions& options,
                                  int built_for) {
  const FormulaModel model(formula.graph, formula.operand_types, formula.attributes);
  const ElementReference reference = without_bad_divisions(formula.reference, formula.graph, model);
  const Sampler sampler(formula.types.inputs, options, model.constants());
  for (const std::string& mistake : {sampler.mistake(), mistake_in(options.tolerance.internal)}) {
    if (!mistake.empty()) {
      return {Verdict::fail, mistake};
    }
  }
  sim::Checked checked;
  for (const SocSpec& chip : chips_for(built_for)) {
    record(checked, chip.arch,
           check_formula_on(chip, formula, {model, reference}, sampler, options, checked));
  }
  return checked;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
