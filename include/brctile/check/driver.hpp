#pragma once

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "function_question.hpp"
#include "kernel_questions.hpp"
#include "launch.hpp"

// Every check runs here. Its entry point only says which calls to make, and how to launch one.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

struct CheckCall {
  std::string name;
  Arrangement tensors;
  std::vector<Draw> draws;
  std::function<ChipOutcome(const SocSpec& chip, Experiment& experiment)> launch;
  bool asks_reference = true;  ///< If not, only the first question is asked of it.
  bool may_be_refused = false;
};

class Driver {
 public:
  Driver(const Inquiry& inquiry, const std::vector<CheckCall>& calls, sim::Checked& checked)
      : inquiry_(inquiry), calls_(calls), checked_(checked) {
    for (const CheckCall& call : calls) {
      for (const Draw& draw : call.draws) {
        add(call, draw);
      }
    }
  }

  /// All chips get the same data, so the reference and the formula are evaluated only once.
  ChipOutcome outcome_on(const SocSpec& chip) {
    std::vector<const Experiment*> compared;
    std::string warning;
    for (std::size_t i = 0; i < experiments_.size(); ++i) {
      const CheckCall& call = *call_of_[i];
      ChipOutcome outcome = launch(call, chip, experiments_[i]);
      if (outcome.verdict == Verdict::fail ||
          (outcome.verdict == Verdict::refused && !call.may_be_refused)) {
        return outcome;
      }
      if (outcome.verdict == Verdict::pass && call.asks_reference && experiments_[i].elems() != 0) {
        compared.push_back(&experiments_[i]);
        warning = first_mistake({warning, outcome.message});
      }
      // Nothing can be compared while an input of one element is, say, a divisor of 0. If the first
      // call is empty, the second has elements.
      if (i + 1 == experiments_.size() && i < 64 &&
          std::none_of(compared.begin(), compared.end(), has_a_result)) {
        add(calls_[experiments_[0].elems() == 0 ? 1 : 0], {Data::ordinary});
      }
    }
    if (inquiry_.model && !function_fault_) {
      function_fault_ = FunctionQuestion(inquiry_, compared).fault();
    }
    const std::string accuracy_fault = AccuracyQuestion(inquiry_, checked_).fault_in(compared);
    const std::string fault = first_mistake({function_fault_.value_or(""), accuracy_fault});
    return outcome_of(fault.empty() ? "" : fault + warning);
  }

 private:
  static bool has_a_result(const Experiment* experiment) {
    const std::vector<Expected>& results = experiment->expected[0];
    return experiment->data == Data::ordinary &&
           std::any_of(results.begin(), results.end(), [](const Expected& each) {
             return each.is_known && std::isfinite(each.number);
           });
  }

  void add(const CheckCall& call, const Draw& draw) {
    experiments_.emplace_back(call.name, call.tensors, inquiry_.sampler, draw, call_of_.size());
    call_of_.push_back(&call);
  }

  /// The message of a pass has the hints that the launch gave, in case a value turns out wrong.
  ChipOutcome launch(const CheckCall& call, const SocSpec& chip, Experiment& experiment) {
    experiment.actual.clear();
    ChipOutcome outcome = call.launch(chip, experiment);
    if (outcome.verdict != Verdict::pass) {
      return {outcome.verdict, call.name + ": " + outcome.message};
    }
    if (checked_.cores == 0) {
      checked_.counters = outcome.report.counters;
      checked_.cores = outcome.cores;
    }
    std::string fault =
        call.asks_reference && experiment.expected.empty() ? inquiry_.expect(experiment) : "";
    if (!fault.empty()) {
      experiment.expected.clear();  // So the next chip finds the same mistake.
    } else if (inquiry_.model && inquiry_.is_bit_exact) {
      fault = fault_against_formula(inquiry_, experiment);
    }
    return fault.empty() ? outcome : outcome_of(fault + outcome.message);
  }

  const Inquiry& inquiry_;
  const std::vector<CheckCall>& calls_;
  sim::Checked& checked_;
  std::deque<Experiment> experiments_;
  std::vector<const CheckCall*> call_of_;  ///< For each experiment.
  std::optional<std::string> function_fault_;
};

/// Those that the user has chosen, or else both architectures, or the one that the file is built
/// for.
inline std::vector<SocSpec> chips_for(int built_for, const std::vector<SocSpec>& chosen = {}) {
  if (!chosen.empty()) {
    return chosen;
  }
  if (built_for == 0) {
    return {soc::dav_2201, soc::dav_3510};
  }
  const auto arch = static_cast<Arch>(built_for);
  SocSpec chip = sim::detail::follows_3510(arch) ? soc::dav_3510 : soc::dav_2201;
  chip.arch = arch;
  return {chip};
}

/// Adds one chip's outcome to a result. The first of the worst verdicts gives the message.
inline void record(sim::Checked& checked, Arch arch, const ChipOutcome& outcome) {
  const auto rank = [](Verdict each) {
    constexpr Verdict worst_last[] = {Verdict::skipped, Verdict::pass, Verdict::refused,
                                      Verdict::fail};
    return std::find(std::begin(worst_last), std::end(worst_last), each) - std::begin(worst_last);
  };
  Verdict& on_chip = sim::detail::follows_3510(arch) ? checked.on_3510 : checked.on_2201;
  if (rank(outcome.verdict) > rank(on_chip)) {
    on_chip = outcome.verdict;
  }
  if (rank(outcome.verdict) > rank(checked.verdict)) {
    checked.verdict = outcome.verdict;
    checked.message = std::string(name_of(arch)) + ", " + outcome.message;
  }
}

/// `checked`, with the outcome on each chip added. `label` goes before each message.
inline sim::Checked run_check(
    const Subject& subject, const sim::CheckOptions& options,
    const std::function<std::vector<CheckCall>(const Inquiry&)>& make_calls,
    const std::vector<SocSpec>& socs, const std::string& label = "", sim::Checked checked = {}) {
  const Inquiry inquiry(subject, options);
  if (!inquiry.mistake.empty()) {
    return {Verdict::fail, label + inquiry.mistake};
  }
  const std::vector<CheckCall> calls = make_calls(inquiry);
  Driver driver(inquiry, calls, checked);
  for (const SocSpec& chip : socs) {
    const ChipOutcome outcome = driver.outcome_on(chip);
    record(checked, chip.arch, {outcome.verdict, label + outcome.message});
  }
  return checked;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
