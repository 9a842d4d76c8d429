#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "../sim/detail/host/log.hpp"
#include "chips.hpp"
#include "judge.hpp"
#include "operator_call.hpp"

// The body of `sim::check_operator`, which is compiled once for all operators.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

struct OperatorUnderTest : OperatorForm {
  std::function<ge::graphStatus(gert::TilingContext*)> tiling{};
  /// Gets the context as the tiling function has left it.
  std::function<void(std::uint8_t* const* addresses, gert::TilingContext& context)> kernel{};
  ElementReference reference{};
  /// In place of that, for a reference that sees whole tensors. It sets `Experiment::expected`.
  std::function<void(Experiment& experiment)> expect_whole{};
  /// If the operator is a formula, the check knows its literals and what rounding does to it.
  const formula::Written* graph = nullptr;
  std::vector<Exact> attributes{};
  /// If set, does what CANN does between filling the context and calling the tiling function.
  std::function<ChipOutcome(gert::TilingContext& context, const Experiment& experiment)> prepare{};
};

/// Launches take ordinary data and edge cases in turn. Small tensors are launched more often, so
/// that a verdict does not rest on a few numbers, and so that all of the user's data is used.
inline std::int64_t launches_for(const Arrangement& call, const Sampler& sampler) {
  const std::int64_t elems = elems_in(call.result_shapes[0]);
  std::int64_t launches = elems == 0 ? 1 : 2 * ceil_div(256, elems);
  for (int i = 0; i < call.problem.inputs.size() && elems != 0; ++i) {
    const std::int64_t holds = std::max<std::int64_t>(elems_in(call.problem.inputs[i].shape), 1);
    const std::int64_t affordable = ceil_div(100000, elems);
    launches = std::max({launches, 2 * std::min(ceil_div(32, holds), affordable),
                         ceil_div(sampler.input(i).data().size(), holds)});
  }
  return launches;
}

/// A launch has nothing to compare if an input of one element was, say, a divisor of 0.
inline bool has_a_result(const Experiment& experiment) {
  const std::vector<Expected>& results = experiment.expected[0];
  return experiment.draw.is_ordinary() &&
         (results.empty() || std::any_of(results.begin(), results.end(), [](const Expected& each) {
            return each.is_known && std::isfinite(each.number);
          }));
}

/// The tiling function runs for each launch, because it may read the values of an input.
inline ChipOutcome tile_and_launch(const SocSpec& chip, const OperatorUnderTest& tested,
                                   const sim::OperatorOptions& options, Experiment& experiment) {
  fe::PlatFormInfos platform{
      static_cast<NpuArch>(chip.arch), static_cast<std::uint32_t>(chip.cores),
      static_cast<std::uint64_t>(chip.ub_bytes), static_cast<std::uint64_t>(chip.l2_bytes)};
  gert::TilingContext context = context_for(tested, experiment.tensors);
  context.platform = &platform;
  if (options.prepare_context) {
    options.prepare_context(context);
  }
  if (tested.prepare) {
    if (ChipOutcome outcome = tested.prepare(context, experiment);
        outcome.verdict != Verdict::pass) {
      return outcome;
    }
  }
  if (tested.tiling(&context) != ge::GRAPH_SUCCESS) {
    return {Verdict::refused, "the tiling function failed"};
  }
  std::string fault = experiment.launch(
      chip, options.rules, context.block_dim, context.tiling_key,
      [&](std::uint8_t* const* addresses) { tested.kernel(addresses, context); },
      context.workspace_sizes.empty() ? 0 : static_cast<std::int64_t>(context.workspace_sizes[0]));
  if (tested.is_elementwise) {
    experiment.expect(tested.reference);
  } else {
    tested.expect_whole(experiment);
  }
  for (std::size_t i = 0; i < experiment.outputs.size() && fault.empty(); ++i) {
    fault = count_mistake(experiment.expected[i].size(), "results of the reference",
                          elems_in(experiment.outputs[i].shape), "output elements");
  }
  return outcome_of(fault);
}

inline ChipOutcome check_operator_on(const SocSpec& chip, const OperatorUnderTest& tested,
                                     const std::vector<OperatorCall>& calls, const Sampler& sampler,
                                     const FormulaKnowledge* formula,
                                     const sim::OperatorOptions& options, sim::Checked& checked) {
  std::string& log = sim::detail::logged_errors;
  const auto with_log = [&](ChipOutcome outcome) {
    outcome.message += log.empty() ? "" : "; the host logged: " + log;
    return outcome;
  };
  std::vector<Experiment> experiments;
  for (const OperatorCall& call : calls) {
    const std::string name = shapes_text(call.tensors.problem);
    const std::int64_t planned = launches_for(call.tensors, sampler);
    bool can_judge = false;
    for (std::int64_t launch = 0; launch < planned || (!can_judge && launch < 32); ++launch) {
      Experiment& experiment =
          experiments.emplace_back(name, tested.types, call.tensors, sampler,
                                   Draw{static_cast<std::uint64_t>(launch), launch % 2 == 1});
      log.clear();
      const ChipOutcome outcome = tile_and_launch(chip, tested, options, experiment);
      if (outcome.verdict != Verdict::pass) {
        return with_log({outcome.verdict, name + ": " + outcome.message});
      }
      can_judge = can_judge || has_a_result(experiment);
    }
  }
  checked.counters = checked.compared == 0 ? experiments[0].counters : checked.counters;
  return with_log(outcome_of(Judge(options.tolerance, formula, checked).fault_in(experiments)));
}

/// The type of each argument and each result of a formula.
inline Specification operand_types(const Specification& tensors, const Outline& outline) {
  Specification types;
  for (const int i : below(outline.inputs)) {
    types.inputs.push_back(contains(outline.indices, i) ? element_type<std::int32_t>()
                                                        : tensors.inputs[outline.tensor_of(i)]);
  }
  for (const int i : below(outline.outputs)) {
    types.outputs.push_back(tensors.outputs[outline.tensor_of(output_operand(i))]);
  }
  return types;
}

/// Adds the outcome on each of `socs` to `checked`. `label` goes before each message.
inline void check_operator_into(sim::Checked& checked, const OperatorUnderTest& tested,
                                const std::vector<Shape>& shapes,
                                const sim::OperatorOptions& options,
                                const std::vector<SocSpec>& socs, const std::string& label = "") {
  const std::vector<OperatorCall> calls = calls_for(tested, shapes, options);
  OperatorUnderTest guarded = tested;
  std::unique_ptr<FormulaModel> model;
  std::unique_ptr<FormulaKnowledge> formula;
  if (tested.graph != nullptr) {
    model = std::make_unique<FormulaModel>(
        *tested.graph, operand_types(tested.types, tested.graph->outline), tested.attributes);
    guarded.reference = without_bad_divisions(tested.reference, *tested.graph, *model);
    formula = std::make_unique<FormulaKnowledge>(FormulaKnowledge{*model, guarded.reference});
  }
  const Sampler sampler(tested.types.inputs, options,
                        model ? model->constants() : std::vector<Exact>{});
  const std::string mistake =
      first_mistake({calls.front().mistake, calls.back().mistake, sampler.mistake(),
                     mistake_in(options.tolerance.internal)});
  if (!mistake.empty()) {
    checked = {Verdict::fail, label + mistake};
    return;
  }
  for (const SocSpec& chip : socs) {
    const ChipOutcome outcome =
        check_operator_on(chip, guarded, calls, sampler, formula.get(), options, checked);
    record(checked, chip.arch, {outcome.verdict, label + outcome.message});
  }
}

inline sim::Checked check_operator(const OperatorUnderTest& tested,
                                   const std::vector<Shape>& shapes,
                                   const sim::OperatorOptions& options, int built_for) {
  sim::Checked checked;
  check_operator_into(checked, tested, shapes, options,
                      options.chips.empty() ? chips_for(built_for) : options.chips);
  return checked;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
