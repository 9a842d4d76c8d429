#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "../sim/checked.hpp"
#include "subject.hpp"

// Whether one output element is close enough to the reference. docs/architecture.md states the
// rules.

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

/// What may be lost where terms cancel. It is limited, so that large results do not hide the errors
/// of small ones.
inline double cancelled(double typical_size) { return std::min(0x1p-20 * typical_size, 0x1p-13); }

/// An error may reach `relative` x the result + `absolute`, or else `ulps`.
inline ToleranceChoice allowance_for(const ElementType& type, const ToleranceChoice& choice,
                                     bool is_formula, double typical_size) {
  const auto kind = choice.kind;
  if (kind == ToleranceChoice::stated) {
    return choice;
  }
  if (!type.is_floating()) {
    return {kind, 0x1p-21, 0x1p-21 * typical_size};  // Near a tie: a few roundings in float32.
  }
  if (type.is_float8()) {
    // A whole ULP would pass the wrong rounding. So only near a tie is either neighbour right.
    return {kind, 0, 0x1p-21 * typical_size, 0.5 + 0x1p-10};
  }
  // The vendor's figures: 2^-10 for float16, 2^-7 for bfloat16 and 2^-13 for float32.
  const double rate = std::ldexp(1.0, -std::min(type.digits - 1, 13));
  if (kind == ToleranceChoice::vendor) {
    return {kind, rate, rate, 1};
  }
  // Unlike a formula, a kernel that is written by hand may round each term to 16 bits.
  const bool rounds_terms = !is_formula && type.bytes() == 2;
  return {kind, rate, rounds_terms ? rate * std::min(typical_size, 4.0) : cancelled(typical_size),
          1};
}

struct OutputRule {
  const ElementType& type;
  bool wraps;  ///< It comes from integer arithmetic, which does not saturate.
  ToleranceChoice allowance;

  /// The expected number as the output holds it.
  [[nodiscard]] Exact stored(const Expected& expected) const {
    const Exact number = expected.number;
    if (type.dtype == DType::boolean) {
      return same_exact(number, 0) ? 0 : 1;
    }
    const bool is_whole = std::isfinite(number) && same_exact(number, std::trunc(number));
    if (type.is_floating() || !(expected.is_integer || (wraps && is_whole))) {
      return type.nearest(number);
    }
    const Exact period = type.highest - type.lowest + 1;
    const Exact rest = std::fmod(number, period);
    return rest < type.lowest ? rest + period : rest > type.highest ? rest - period : rest;
  }

  /// A floating reference says nothing exact about integers beyond 2^53, or a division by zero.
  [[nodiscard]] bool can_judge(const Expected& expected) const {
    return expected.is_known && (type.is_floating() || !wraps || expected.is_integer ||
                                 std::fabs(expected.number) < 0x1p53L);
  }

  /// The number from which an error is measured.
  [[nodiscard]] Exact target(const Expected& expected) const {
    return type.is_float8()     ? std::clamp(expected.number, type.lowest, type.highest)
           : type.is_floating() ? expected.number
                                : stored(expected);
  }

  /// Infinite if only one of the two is a NaN, or if the reference's result is infinite.
  [[nodiscard]] Exact error(Exact actual, const Expected& expected) const {
    if (!std::isfinite(actual) &&
        (same_exact(actual, stored(expected)) || same_exact(actual, expected.number))) {
      return 0;
    }
    if (std::isnan(actual) || !std::isfinite(target(expected))) {
      return HUGE_VALL;
    }
    // Infinity counts as the next number after the highest, because a result may round to either.
    const Exact bounded =
        std::isinf(actual) ? std::copysign(type.neighbour(type.highest, 1), actual) : actual;
    return std::fabs(bounded - target(expected));
  }

  [[nodiscard]] Exact allowed(const Expected& expected) const {
    const Exact size = std::fabs(type.is_floating() ? target(expected) : expected.number);
    const Exact ulp = std::isfinite(size) ? type.last_place(size) : 0;
    return std::max(allowance.relative * size + allowance.absolute, allowance.ulps * ulp);
  }

  [[nodiscard]] bool accepts(Exact actual, const Expected& expected) const {
    // An 8-bit infinity that is only passed on does not saturate.
    if (same_exact(actual, stored(expected)) ||
        (type.is_float8() && same_exact(actual, expected.number))) {
      return true;
    }
    if (!std::isfinite(expected.number) || type.dtype == DType::boolean) {
      return false;
    }
    if ((type.is_floating() || allowance.kind == ToleranceChoice::stated) &&
        error(actual, expected) <= allowed(expected)) {
      return true;
    }
    // Near a tie, float32 and double may round to different neighbours.
    return !type.is_floating() &&
           std::fabs(actual - expected.number) <= 0.5L + std::min(allowed(expected), 0x1p-4L);
  }

  /// Whether a miss is small enough to be among the 1% that the vendor's standard lets through.
  [[nodiscard]] bool is_vendor_outlier(Exact actual, const Expected& expected) const {
    return type.is_floating() && !type.is_float8() && std::isfinite(actual) &&
           std::isfinite(expected.number) &&
           error(actual, expected) <=
               std::max(type.bytes() == 2 ? 0.1L : 0.01L, 32 * type.last_place(target(expected)));
  }
};

}  // namespace detail
BRCTILE_END_NAMESPACE
