#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "../../sim/checked.hpp"
#include "reference.hpp"

// Whether one output element is close enough to the reference. docs/checks.md states the rules.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Empty, or what is wrong with the user's tolerance.
inline std::string mistake_in(const ToleranceChoice& choice) {
  for (const double part : {choice.relative, choice.absolute, choice.ulps}) {
    if (!(part >= 0 && std::isfinite(part))) {
      return "a tolerance is finite and not negative, but one is " + number_text(part);
    }
  }
  return "";
}

/// What a check knows about one output, in one launch.
struct OutputFacts {
  ElementType type;
  bool wraps;              ///< It comes from integer arithmetic, which does not saturate.
  bool rounds_only_once;   ///< The kernel computes in float32, whatever this type is.
  Exact typical_size = 0;  ///< Of the reference's results.
};

class OutputRule {
 public:
  OutputRule(const OutputFacts& facts, const ToleranceChoice& choice) : facts_(facts) {
    // The vendor's figures: 2^-10 for float16, 2^-7 for bfloat16 and 2^-13 for float32.
    const Exact vendor_rate = std::ldexp(Exact{1}, -std::min(facts.type.digits - 1, 13));
    const Exact vendor_limit = facts.type.bytes() == 2 ? 0.1L : 0.01L;
    if (!facts.type.is_floating()) {
      relative_ = 0x1p-21L;  // A few roundings in float32.
      absolute_ = relative_ * facts.typical_size;
    } else if (choice.kind == ToleranceChoice::stated) {
      relative_ = choice.relative;
      absolute_ = choice.absolute;
      ulps_ = choice.ulps;
    } else if (choice.kind == ToleranceChoice::automatic && facts.rounds_only_once) {
      relative_ = vendor_rate;
      absolute_ = 0x1p-16L * facts.typical_size;
      ulps_ = 1;
    } else {
      const Exact size = choice.kind == ToleranceChoice::vendor ? 1 : facts.typical_size;
      relative_ = vendor_rate;
      absolute_ = vendor_rate * size;
      ulps_ = 1;
      outlier_absolute_ = vendor_limit * size;
      outlier_ulps_ = 32;
    }
  }

  [[nodiscard]] const ElementType& type() const { return facts_.type; }

  /// The expected number as the output holds it.
  [[nodiscard]] Exact stored(const Expected& expected) const {
    const Exact number = expected.number;
    if (type().dtype == DType::boolean) {
      return same_exact(number, 0) ? 0 : 1;
    }
    const bool wraps = expected.is_integer || (facts_.wraps && std::isfinite(number) &&
                                               same_exact(number, std::trunc(number)));
    if (type().is_floating() || !wraps) {
      return type().nearest(number);
    }
    const Exact period = type().highest - type().lowest + 1;
    const Exact rest = std::fmod(number, period);
    return rest < type().lowest ? rest + period : rest > type().highest ? rest - period : rest;
  }

  /// A floating reference says nothing exact about integers beyond 2^53, or a division by zero.
  [[nodiscard]] bool can_judge(const Expected& expected) const {
    return expected.is_known && (type().is_floating() || !facts_.wraps || expected.is_integer ||
                                 std::fabs(expected.number) < 0x1p53L);
  }

  /// The number from which an error is measured.
  [[nodiscard]] Exact target(const Expected& expected) const {
    return type().is_floating() ? expected.number : stored(expected);
  }

  /// Infinite if only one of the two is a NaN, or if the reference's result is infinite.
  [[nodiscard]] Exact error(Exact actual, const Expected& expected) const {
    if (!std::isfinite(actual) && same_exact(actual, stored(expected))) {
      return 0;
    }
    const bool has_no_distance =
        std::isnan(actual) || (type().is_floating() && !std::isfinite(expected.number));
    return has_no_distance ? HUGE_VALL : std::fabs(bounded(actual) - target(expected));
  }

  [[nodiscard]] Exact allowed(const Expected& expected) const {
    const Exact size = std::fabs(expected.number);
    return std::max(relative_ * size + absolute_, ulps_ * type().last_place(size));
  }

  [[nodiscard]] bool accepts(Exact actual, const Expected& expected) const {
    if (same_exact(actual, stored(expected))) {
      return true;
    }
    if (!std::isfinite(expected.number) || type().dtype == DType::boolean) {
      return false;
    }
    if (type().is_floating()) {
      return error(actual, expected) <= allowed(expected);
    }
    // Near a tie, float32 and double may round to different neighbours.
    const Exact distance = std::fabs(actual - expected.number);
    return distance < 1 && distance <= 0.5L + allowed(expected);
  }

  /// Whether a miss is small enough to be among the 1% that the vendor's standard lets through.
  [[nodiscard]] bool accepts_as_outlier(Exact actual, const Expected& expected) const {
    return std::isfinite(actual) && std::isfinite(expected.number) &&
           error(actual, expected) <=
               std::max(outlier_absolute_, outlier_ulps_ * type().last_place(target(expected)));
  }

 private:
  /// Infinity counts as the next number after the highest, because a result may round to either.
  [[nodiscard]] Exact bounded(Exact actual) const {
    return std::isinf(actual) ? std::copysign(type().neighbour(type().highest, 1), actual) : actual;
  }

  OutputFacts facts_;
  Exact relative_ = 0;
  Exact absolute_ = 0;
  Exact ulps_ = 0;
  Exact outlier_absolute_ = 0;
  Exact outlier_ulps_ = 0;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
