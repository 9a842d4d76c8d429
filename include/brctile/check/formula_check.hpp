#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "driver.hpp"
#include "formula_cases.hpp"

// The body of `sim::check`, which is compiled once for all formulas.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// It holds any plan.
using AnyTiling = device::ViewTilingData<max_inputs, max_outputs>;

using FormulaKernel = std::function<void(const AnyTiling& tiling, std::uint8_t* const* addresses)>;

/// With tight UB if the problem fits that, and else on the chip as it is.
inline Result<Plan> plan_launches(const formula::Written& graph, const Result<StepNeeds>& needs,
                                  const Problem& problem, const CheckLaunches& launches,
                                  const SocSpec& chip) {
  const auto plan = [&](const SocSpec& soc, const Options& chosen) {
    return plan_tensors(problem, graph.outline, soc, chosen,
                        [&](const CallTypes&) { return needs; });
  };
  Options options{Policy::reference};
  options.force = chip_of(chip.arch).has_nddma ? launches.shapes.force : Force::automatic;
  const Result<Plan> roomy = plan(chip, options);
  options.policy = launches.policy;
  const Result<Plan> tight = roomy.ok() ? plan(shrunk(chip, *roomy), options) : roomy;
  // An empty problem gets a plan even if the kernel's least buffers do not fit.
  return tight.ok() && tight->internal.layout.fits() ? tight : plan(chip, options);
}

inline sim::Checked check_formula(const Subject& subject, const FormulaKernel& kernel,
                                  const sim::CheckOptions& options, int built_for) {
  const formula::Written& graph = *subject.graph;
  const Inquiry inquiry(subject, options);
  if (!inquiry.mistake.empty()) {
    return {Verdict::fail, inquiry.mistake};
  }
  std::map<Arch, Result<StepNeeds>> needs;
  for (const SocSpec& chip : chips_for(built_for)) {
    needs[chip.arch] = formula::needs_on(chip.arch, graph, inquiry.model->types());
  }
  const auto call_for = [&](const CheckLaunches& launches) -> CheckCall {
    const Problem problem =
        problem_for(launches.shapes, subject.types, graph, launches.policy == Policy::balanced);
    const auto launch = [&, problem, launches](const SocSpec& chip, Experiment& experiment) {
      const Result<Plan> plan = plan_launches(graph, needs[chip.arch], problem, launches, chip);
      if (!plan.ok()) {
        return ChipOutcome{Verdict::refused,
                           std::string("refused: ") + ErrorText(plan.error()).c_str()};
      }
      const AnyTiling tiling = *make_view_tiling_data<max_inputs, max_outputs>(*plan);
      const auto with_tiling = [&](std::uint8_t* const* addresses) { kernel(tiling, addresses); };
      return run({with_tiling, plan->used_cores()}, plan->soc, options.rules, subject.types,
                 experiment);
    };
    return {std::string(name_of(launches.policy)) + ", " + shapes_text(problem),
            by_elements(problem, graph.outline), launches.draws, launch};
  };
  std::vector<CheckCall> calls;
  for (const CheckLaunches& launches : same_shape_launches(inquiry)) {
    calls.push_back(call_for(launches));
  }
  for (const CheckLaunches& launches : broadcast_launches()) {
    calls.emplace_back(call_for(launches)).asks_reference = !subject.reference.of_tensors;
  }
  return run_check(inquiry, calls, chips_for(built_for));
}

}  // namespace detail
BRCTILE_END_NAMESPACE
