#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "../sim/checked.hpp"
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
  bool is_formula;         ///< A model can then tell what rounding does.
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
    } else if (facts.type.is_float8()) {
      // A whole ULP would pass the wrong rounding. So only near a tie is either neighbour right.
      absolute_ = 0x1p-21L * facts.typical_size;
      ulps_ = 0.5L + 0x1p-10L;
    } else {
      // Large results must not hide the errors of small ones, so the absolute part never exceeds
      // that of the vendor's standard.
      const Exact size = choice.kind == ToleranceChoice::vendor ? 1 : facts.typical_size;
      const bool is_modelled = choice.kind == ToleranceChoice::automatic && facts.is_formula;
      relative_ = vendor_rate;
      absolute_ =
          is_modelled ? std::min(0x1p-20L * size, 0x1p-13L) : vendor_rate * std::min(size, 1.0L);
      ulps_ = 1;
      cancellation_ = is_modelled ? vendor_rate * std::max(size, 1.0L) : 0;
      outlier_absolute_ = is_modelled ? 0 : vendor_limit * size;
      outlier_ulps_ = is_modelled ? 0 : 32;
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
    return type().is_float8()     ? std::clamp(expected.number, type().lowest, type().highest)
           : type().is_floating() ? expected.number
                                  : stored(expected);
  }

  /// Infinite if only one of the two is a NaN, or if the reference's result is infinite.
  [[nodiscard]] Exact error(Exact actual, const Expected& expected) const {
    if (!std::isfinite(actual) &&
        (same_exact(actual, stored(expected)) || same_exact(actual, expected.number))) {
      return 0;
    }
    const bool has_no_distance = std::isnan(actual) || !std::isfinite(target(expected));
    return has_no_distance ? HUGE_VALL : std::fabs(bounded(actual) - target(expected));
  }

  [[nodiscard]] Exact allowed(const Expected& expected) const {
    const Exact size = std::fabs(type().is_floating() ? target(expected) : expected.number);
    return std::max(relative_ * size + absolute_, ulps_ * type().last_place(size));
  }

  [[nodiscard]] bool accepts(Exact actual, const Expected& expected) const {
    // An 8-bit infinity that is only passed on does not saturate.
    if (same_exact(actual, stored(expected)) ||
        (type().is_float8() && same_exact(actual, expected.number))) {
      return true;
    }
    if (!std::isfinite(expected.number) || type().dtype == DType::boolean) {
      return false;
    }
    if (type().is_floating()) {
      return error(actual, expected) <= allowed(expected);
    }
    // Near a tie, float32 and double may round to different neighbours.
    return std::fabs(actual - expected.number) <= 0.5L + std::min(allowed(expected), 0x1p-4L);
  }

  /// For a miss that rounding explains: whether any number of elements may miss by so little. That
  /// is so where terms cancel, and where a tie goes to the other whole number.
  [[nodiscard]] bool accepts_from_rounding(Exact actual, const Expected& expected) const {
    const Exact distance = std::fabs(actual - stored(expected));
    const bool is_next_whole = same_exact(distance, 1) && same_exact(actual, std::trunc(actual));
    return distance <= cancellation_ || (is_next_whole && type().dtype != DType::boolean);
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
  Exact cancellation_ = 0;
  Exact outlier_absolute_ = 0;
  Exact outlier_ulps_ = 0;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
