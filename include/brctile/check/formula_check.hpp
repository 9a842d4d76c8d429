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

/// Runs on each core.
using FormulaKernel = std::function<void(const Plan& plan, std::uint8_t* const* addresses)>;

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
  const Result<Plan> on_whole_chip = plan(chip, options);
  options.policy = launches.policy;
  if (launches.shapes.has_whole_ub) {
    return plan(chip, options);
  }
  const Result<Plan> tight =
      on_whole_chip.ok() ? plan(shrunk(chip, *on_whole_chip), options) : on_whole_chip;
  // An empty problem gets a plan even if the kernel's least buffers do not fit.
  return tight.ok() && tight->internal.layout.fits() ? tight : plan(chip, options);
}

inline std::vector<CheckCall> formula_calls(const Inquiry& inquiry, const FormulaKernel& kernel,
                                            const sim::Rules& rules,
                                            const std::vector<SocSpec>& socs) {
  const Subject& subject = inquiry.subject;
  const formula::Written& graph = *subject.graph;
  std::map<Arch, Result<StepNeeds>> needs;
  for (const SocSpec& chip : socs) {
    needs[chip.arch] = formula::needs_on(chip.arch, graph, inquiry.model->types());
  }
  const auto call_for = [&](const CheckLaunches& launches) -> CheckCall {
    const Problem problem =
        problem_for(launches.shapes, subject.types, graph, launches.policy == Policy::balanced);
    const auto launch = [&inquiry, kernel, rules, needs, problem, launches](
                            const SocSpec& chip, Experiment& experiment) {
      const Result<Plan> plan =
          plan_launches(*inquiry.subject.graph, needs.at(chip.arch), problem, launches, chip);
      if (!plan.ok()) {
        return ChipOutcome{Verdict::refused,
                           std::string("refused: ") + ErrorText(plan.error()).c_str()};
      }
      const auto with_plan = [&](std::uint8_t* const* addresses) { kernel(*plan, addresses); };
      return run({with_plan, plan->used_cores()}, plan->soc, rules, inquiry.subject.types,
                 experiment);
    };
    return {std::string(name_of(launches.policy)) + ", " + shapes_text(problem),
            by_elements(problem, subject.outline_with_rows()), launches.draws, launch};
  };
  std::vector<CheckCall> calls;
  for (const CheckLaunches& launches : same_shape_launches(inquiry)) {
    calls.push_back(call_for(launches));
  }
  const bool has_rows = inquiry.sampler.has_rows;
  if (has_rows) {
    for (const CheckLaunches& launches : same_shape_row_launches()) {
      calls.push_back(call_for(launches));
    }
  }
  for (const CheckLaunches& launches : has_rows ? broadcast_row_launches() : broadcast_launches()) {
    calls.emplace_back(call_for(launches)).asks_reference = !subject.reference.of_tensors;
  }
  return calls;
}

inline sim::Checked check_formula(const Subject& subject, const FormulaKernel& kernel,
                                  const sim::CheckOptions& options, int built_for) {
  const std::vector<SocSpec> socs = chips_for(built_for);
  const auto make_calls = [&](const Inquiry& inquiry) {
    return formula_calls(inquiry, kernel, options.rules, socs);
  };
  return run_check(subject, options, make_calls, socs);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
