#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "experiment.hpp"
#include "rounding.hpp"

// From the launches on one chip to a verdict.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Adds a few hundred of an output's expected sizes to a list.
inline void collect_sizes(std::vector<Exact>& sizes, const Experiment& experiment,
                          std::size_t output) {
  const std::vector<Expected>& expected = experiment.expected[output];
  const std::size_t count = std::min<std::size_t>(expected.size(), 256);
  for (std::size_t i = 0; i < count; ++i) {
    // A large prime, so that the samples do not follow the rows of a broadcast input.
    const Expected& sample = expected[i * 2654435761U % expected.size()];
    const Exact size = std::fabs(experiment.outputs[output].type.nearest(sample.number));
    if (std::isfinite(size) && size > 0) {
      sizes.push_back(size);
    }
  }
}

/// The upper quartile. Equal sizes count once, so that a mask's fill value, such as -1e9, does not
/// hide the errors in the other elements.
inline Exact typical_size(std::vector<Exact> sizes) {
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes.empty() ? 0 : sizes[(sizes.size() - 1) * 3 / 4];
}

/// A formula under test, and its reference. A kernel that was written by hand has none.
struct FormulaKnowledge {
  const FormulaModel& model;
  const ElementReference& reference;
};

/// A result is unspecified where the formula divides an integer by zero. The reference is asked
/// there only if the formula has a guard: on the divisor, or by mistake on the dividend.
inline ElementReference without_bad_divisions(const ElementReference& reference,
                                              const formula::Written& graph,
                                              const FormulaModel& model) {
  if (!model.divides_integers()) {
    return reference;
  }
  return [&, is_misguarded = model.guards_a_dividend()](const Exact* arguments, Expected* results) {
    const auto outputs = static_cast<std::size_t>(graph.outputs);
    bool unspecified[max_outputs] = {};
    {  // The reference may jump out of this function, so nothing may be left to destroy.
      const std::vector<Reading> readings = model.evaluate(arguments, 0);
      bool has_a_quotient = is_misguarded;
      for (std::size_t i = 0; i < outputs; ++i) {
        unspecified[i] = model.result(readings, i).is_unspecified;
        has_a_quotient = has_a_quotient || (model.has_division(i) && !unspecified[i]);
      }
      const bool has_all = std::count(unspecified, unspecified + outputs, true) == 0;
      if (!(has_all || has_a_quotient) || model.overflows_division(readings)) {
        return;
      }
    }
    reference(arguments, results);
    for (std::size_t i = 0; i < outputs; ++i) {
      results[i].is_known = !unspecified[i] || is_misguarded;
      results[i].is_unspecified_in_formula = unspecified[i];
    }
  };
}

class Judge {
 public:
  Judge(const sim::Tolerance& tolerance, const FormulaKnowledge* formula, sim::Checked& checked)
      : choice_(tolerance.internal), formula_(formula), checked_(checked) {}

  /// Empty if the experiments show that every output is right. Adds to the figures in `checked`.
  std::string fault_in(const std::vector<Experiment>& experiments) {
    for (std::size_t output = 0; output < experiments[0].outputs.size(); ++output) {
      judge_output(experiments, output);
    }
    return fault_;
  }

 private:
  enum class Closeness : std::uint8_t { right, outlier, wrong, not_compared };

  /// Of one output, over the launches with one kind of data.
  struct Tally {
    std::int64_t compared = 0;
    std::int64_t telling = 0;  ///< Those that did not merely overflow or give a NaN.
    std::int64_t outliers = 0;
    std::string first_outlier;
  };

  void note(const std::string& fault) { fault_ = fault_.empty() ? fault : fault_; }

  void judge_output(const std::vector<Experiment>& experiments, std::size_t output) {
    // A launch may have one element, or results that all cancel. So no launch's typical size is
    // less than that of the whole check.
    std::vector<Exact> ordinary_sizes;
    for (const Experiment& experiment : experiments) {
      if (experiment.draw.is_ordinary()) {
        collect_sizes(ordinary_sizes, experiment, output);
      }
    }
    const Exact least_size = typical_size(ordinary_sizes);
    Tally ordinary;
    Tally at_edges;
    for (const Experiment& experiment : experiments) {
      // At a formula's edges the results may be huge, and its rounding is judged more exactly.
      std::vector<Exact> sizes;
      if (formula_ == nullptr || experiment.draw.is_ordinary()) {
        collect_sizes(sizes, experiment, output);
      }
      const OutputRule rule({experiment.outputs[output].type, wraps(experiment, output),
                             formula_ != nullptr, std::max(least_size, typical_size(sizes))},
                            choice_);
      judge_elements(experiment, output, rule, experiment.draw.is_ordinary() ? ordinary : at_edges);
    }
    for (const Tally* tally : {&ordinary, &at_edges}) {
      checked_.compared += tally->compared;
      if (tally->outliers * 100 > tally->compared) {
        note(tally->first_outlier + "; " + std::to_string(tally->outliers) + " of " +
             std::to_string(tally->compared) + " elements lose this much to rounding");
      }
    }
    if (ordinary.telling == 0) {
      note("nothing was compared: for inputs in the given range, the reference has no result for " +
           experiments[0].outputs[output].name + " that is finite and exact enough for " +
           name_of(experiments[0].outputs[output].type.dtype));
    }
  }

  [[nodiscard]] bool wraps(const Experiment& experiment, std::size_t output) const {
    return formula_ != nullptr
               ? !formula_->model.is_floating(output)
               : std::none_of(experiment.inputs.begin(), experiment.inputs.end(),
                              [](const GlobalData& input) { return input.type.is_floating(); });
  }

  void judge_elements(const Experiment& experiment, std::size_t output, const OutputRule& rule,
                      Tally& tally) {
    const std::vector<Expected>& expected = experiment.expected[output];
    for (std::size_t index = 0; index < expected.size(); ++index) {
      const Exact actual = experiment.outputs[output].at(index);
      const Closeness closeness = closeness_of(experiment, output, index, rule);
      if (closeness == Closeness::not_compared) {
        continue;
      }
      ++tally.compared;
      const bool tells =
          std::isfinite(rule.stored(expected[index])) || has_special_argument(experiment, index);
      tally.telling += tells ? 1 : 0;
      measure(rule.error(actual, expected[index]), rule.target(expected[index]), rule.type());
      if (closeness == Closeness::outlier && tally.outliers++ == 0) {
        tally.first_outlier = describe(experiment, output, index, rule);
      } else if (closeness == Closeness::wrong && fault_.empty()) {
        note(describe(experiment, output, index, rule));
      }
    }
  }

  static bool has_special_argument(const Experiment& experiment, std::int64_t index) {
    const Exact* arguments = experiment.arguments_of(index);
    return arguments != nullptr &&
           !std::all_of(arguments, arguments + experiment.argument_types.size(),
                        [](Exact each) { return std::isfinite(each); });
  }

  [[nodiscard]] Closeness closeness_of(const Experiment& experiment, std::size_t output,
                                       std::int64_t index, const OutputRule& rule) const {
    const Exact actual = experiment.outputs[output].at(index);
    const Expected& expected = experiment.expected[output][index];
    if (!rule.can_judge(expected)) {
      return Closeness::not_compared;
    }
    if (expected.is_unspecified_in_formula) {
      return Closeness::wrong;
    }
    if (rule.accepts(actual, expected)) {
      return Closeness::right;
    }
    // On the data that the user asked for, a tolerance that the user chose has no exceptions.
    const bool is_ordinary = experiment.draw.is_ordinary();
    const bool may_be_outlier =
        !rule.type().is_floating() ||
        (choice_.kind == ToleranceChoice::automatic && std::isfinite(actual));
    if (formula_ != nullptr && fault_.empty() && (!is_ordinary || may_be_outlier)) {
      const Exact* arguments = experiment.arguments_of(index);
      if (!is_ordinary && formula_->model.has_too_large_angle(arguments)) {
        return Closeness::not_compared;
      }
      const Miss miss{{arguments, arguments + experiment.argument_types.size()}, output, actual};
      if (agrees_in_double(miss, formula_->model, formula_->reference, rule) &&
          is_possible_in_float32(miss, formula_->model, rule)) {
        return !is_ordinary                                   ? Closeness::not_compared
               : rule.accepts_from_rounding(actual, expected) ? Closeness::right
                                                              : Closeness::outlier;
      }
    }
    return rule.accepts_as_outlier(actual, expected) ? Closeness::outlier : Closeness::wrong;
  }

  void measure(Exact error, Exact target, const ElementType& type) {
    if (!(error > 0)) {
      return;
    }
    sim::WorstError& worst = checked_.worst_error;
    const bool is_infinite = std::isinf(error);
    // A subnormal result has fewer digits, through no fault of the kernel.
    const Exact size = std::max(std::fabs(target), std::ldexp(type.last_place(0), type.digits - 1));
    const Exact relative = is_infinite ? error : same_exact(target, 0) ? 0 : error / size;
    worst.absolute = std::max<Exact>(worst.absolute, error);
    worst.relative = std::max<Exact>(worst.relative, relative);
    worst.ulps = std::max<Exact>(worst.ulps, is_infinite ? error : error / type.last_place(target));
  }

  static std::string describe(const Experiment& experiment, std::size_t output, std::int64_t index,
                              const OutputRule& rule) {
    const GlobalData& memory = experiment.outputs[output];
    const Expected& expected = experiment.expected[output][index];
    std::string text =
        experiment.name + ": element " + position_text(memory.shape, index) + " of " + memory.name +
        " is " +
        (expected.is_unspecified_in_formula ? "unspecified, because the formula divides by 0"
                                            : memory.type.text(memory.at(index))) +
        "; expected " + memory.type.text(rule.stored(expected));
    if (memory.type.is_floating() && std::isfinite(rule.stored(expected))) {
      text += " within " + number_text(rule.allowed(expected), 2);
    }
    const Exact* arguments = experiment.arguments_of(index);
    for (std::size_t i = 0; arguments != nullptr && i < experiment.argument_types.size(); ++i) {
      text += (i == 0 ? ", from inputs " : ", ") + experiment.argument_types[i].text(arguments[i]);
    }
    return text;
  }

  ToleranceChoice choice_;
  const FormulaKnowledge* formula_;
  sim::Checked& checked_;
  std::string fault_;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
