#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "inquiry.hpp"

// The questions about a kernel's outputs. The first compares them with the formula, and the third
// with the reference.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Empty if the kernel's outputs have the bits that the formula gives.
inline std::string fault_against_formula(const Inquiry& inquiry, Experiment& experiment) {
  const FormulaModel& model = *inquiry.model;
  InDouble in_double(model);
  for (std::int64_t row = 0; row < experiment.rows(); ++row) {
    const std::int64_t first = row * experiment.tensors->row_length;
    if (static_cast<std::int64_t>(experiment.of_formula.size()) == first) {
      const auto bits = model.bits(experiment.row(row));
      experiment.of_formula.insert(experiment.of_formula.end(), bits.begin(), bits.end());
    }
    std::string fault = fault_in_row(experiment, row, [&](const Place& place) -> std::string {
      const Bits wanted = experiment.of_formula[first + place.column()][place.result];
      const Bits bits = place.actual().value_or(wanted);
      const ElementType& type = inquiry.operands.outputs[place.result];
      if (bits == wanted ||
          (std::isnan(type.number_in(bits)) && std::isnan(type.number_in(wanted))) ||
          in_double.at(place, model.readings()[0]).is_open) {
        return "";
      }
      return inquiry.describe(place, type.text(type.number_in(bits)),
                              type.text(type.number_in(wanted))) +
             "Question 1 failed: the kernel does not compute the formula. See that it runs this "
             "formula on these tensors and attributes, in this order. For a kernel that is "
             "written by hand, name no formula";
    });
    if (!fault.empty()) {
      return fault;
    }
  }
  return "";
}

class AccuracyQuestion {
 public:
  AccuracyQuestion(const Inquiry& inquiry, sim::Checked& checked)
      : inquiry_(inquiry), checked_(checked) {
    if (inquiry.model) {
      in_double_.emplace(*inquiry.model);
    }
  }

  /// Empty if every output is close enough. Adds to the figures in `checked`.
  std::string fault_in(const std::vector<const Experiment*>& experiments) {
    for (std::size_t result = 0; result < inquiry_.operands.outputs.size(); ++result) {
      // A launch may have one element, or results that all cancel. So no launch's typical size is
      // less than that of the whole check.
      const double size = typical_size(experiments, result);
      Tally tally;
      for (const Experiment* experiment : experiments) {
        const OutputRule rule =
            inquiry_.rule_for(result, std::max(size, typical_size({experiment}, result)));
        for (std::int64_t index = 0; index < experiment->elems(result); ++index) {
          count({*experiment, result, index}, rule, tally);
        }
      }
      fault_ = first_mistake({fault_, fault_in(tally, result)});
    }
    return fault_;
  }

 private:
  enum class Closeness : std::uint8_t { right, outlier, wrong, overflow, not_compared };

  /// Of one result.
  struct Tally {
    std::int64_t judged = 0;  ///< The elements that have to meet the tolerance.
    std::int64_t outliers = 0;
    std::string first_outlier;
    bool has_a_number = false;  ///< Some ordinary result did not merely overflow or give a NaN.
  };

  void count(const Place& place, const OutputRule& rule, Tally& tally) {
    if (!place.actual()) {
      return;
    }
    const Expected& expected = place.expected();
    const Exact actual = rule.type.number_in(*place.actual());
    const Closeness closeness =
        rule.can_judge(expected) ? closeness_of(place, actual, rule) : Closeness::not_compared;
    if (closeness == Closeness::not_compared) {
      return;
    }
    ++checked_.compared;
    const bool is_ordinary = place.experiment.data == Data::ordinary;
    tally.judged += is_ordinary || inquiry_.has_own_tolerance(place.result) ? 1 : 0;
    if (is_ordinary) {
      tally.has_a_number = tally.has_a_number || std::isfinite(rule.stored(expected)) ||
                           (place.column() == 0 && place.special_argument() != nullptr);
      measure(rule.error(actual, expected), rule.target(expected), rule.type);
    }
    const auto words = [&] {
      return inquiry_.describe(place, rule.type.text(actual), rule.type.text(rule.stored(expected)),
                               rule.type.is_floating() ? rule.allowed(expected) : 0);
    };
    if (closeness == Closeness::outlier && tally.outliers++ == 0) {
      tally.first_outlier = words();
    } else if (closeness > Closeness::outlier && fault_.empty()) {
      fault_ = words() + remedy(place.result, closeness);
    }
  }

  [[nodiscard]] Closeness closeness_of(const Place& place, Exact actual,
                                       const OutputRule& rule) const {
    const Expected& expected = place.expected();
    const Data data = place.experiment.data;
    if (rule.accepts(actual, expected)) {
      return Closeness::right;
    }
    const bool has_own_tolerance = inquiry_.has_own_tolerance(place.result);
    if (inquiry_.model && has_own_tolerance && data != Data::ordinary &&
        is_right_in_double(place, rule)) {
      return Closeness::not_compared;
    }
    if (has_own_tolerance || (!inquiry_.model && data != Data::large)) {
      const bool is_vendor = inquiry_.tolerance.kind == ToleranceChoice::vendor;
      return is_vendor && rule.is_vendor_outlier(actual, expected) ? Closeness::outlier
                                                                   : Closeness::wrong;
    }
    // The second question has compared the edge cases. At a bound, even a right formula may have a
    // pole in float32.
    bool overflows =
        data != Data::bounds && !std::isfinite(actual) && std::isfinite(rule.stored(expected));
    // As in minimum(exp(x), 9), an overflow may end in a number.
    overflows = overflows || (inquiry_.model && data == Data::large &&
                              std::isfinite(expected.number) && in_double(place).has_overflowed);
    if (data != Data::ordinary && (!overflows || (inquiry_.model && in_double(place).is_open))) {
      return Closeness::not_compared;
    }
    if (inquiry_.model && is_on_a_step(place, actual, rule)) {
      return Closeness::right;
    }
    return overflows ? Closeness::overflow : Closeness::outlier;
  }

  /// At an edge case, float32 may miss a tolerance that is meant for ordinary data by any amount.
  [[nodiscard]] bool is_right_in_double(const Place& place, const OutputRule& rule) const {
    const std::vector<FormulaModel::Constants>& readings = inquiry_.model->readings();
    return std::any_of(readings.begin(), readings.end(), [&](const auto& constants) {
      const Evaluated term = in_double_->at(place, constants);
      return term.is_open || rule.accepts(rule.stored(Expected(term.number)), place.expected());
    });
  }

  /// Whether the kernel has taken the other side of a step that lies within float32's rounding.
  [[nodiscard]] bool is_on_a_step(const Place& place, Exact actual, const OutputRule& rule) const {
    const std::vector<Lean> leans = inquiry_.model->leans();
    return std::any_of(leans.begin(), leans.end(), [&](Lean lean) {
      const Expected below(in_double(place, -lean).number);
      const Expected above(in_double(place, lean).number);
      return lean.at_steps != 0 &&
             !rule.accepts(rule.stored(below), Expected(rule.stored(above))) &&
             (rule.accepts(actual, below) || rule.accepts(actual, above));
    });
  }

  [[nodiscard]] Evaluated in_double(const Place& place, Lean lean = {}) const {
    return in_double_->at(place, inquiry_.model->readings()[0], lean);
  }

  [[nodiscard]] std::string fault_in(const Tally& tally, std::size_t result) const {
    if (tally.outliers * 100 > tally.judged) {
      return tally.first_outlier + std::to_string(tally.outliers) + " of " +
             std::to_string(tally.judged) + " elements miss like this, which is over 1%. " +
             remedy(result, Closeness::outlier);
    }
    if (tally.has_a_number) {
      return "";
    }
    std::string attributes;
    for (const Exact value : inquiry_.subject.attributes) {
      attributes += (attributes.empty() ? " and the attributes " : ", ") + number_text(value);
    }
    return "nothing was compared: for inputs in the given range" + attributes +
           ", the reference has no result for " + inquiry_.result_name(result) +
           " that is finite and exact enough for " +
           name_of(inquiry_.operands.outputs[result].dtype);
  }

  [[nodiscard]] std::string remedy(std::size_t result, Closeness closeness) const {
    if (inquiry_.has_own_tolerance(result)) {
      return "The kernel does not meet the tolerance that you have set";
    }
    const std::string question = inquiry_.model
                                     ? "Question 3 failed: float32 is not enough for the formula. "
                                     : "The kernel does not agree with the reference. ";
    if (closeness == Closeness::overflow) {
      return question +
             "Use a form that does not overflow, such as softplus(x) for log(1 + exp(x)). "
             "If such an input cannot occur, give it a range with Samples::between";
    }
    return question +
           (inquiry_.model
                ? "Use a form that loses fewer digits, narrow the range, or set a tolerance"
                : "Look at the tile and the core of this element. If the error "
                  "is only rounding, set a tolerance such as Tolerance::vendor_standard()");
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

  const Inquiry& inquiry_;
  sim::Checked& checked_;
  mutable std::optional<InDouble> in_double_;
  std::string fault_;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
