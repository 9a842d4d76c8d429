#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "division_trap.hpp"
#include "formula_model.hpp"
#include "tolerance.hpp"

// A right formula can miss a reference in double by any amount: at a step, at a pole, or where
// float32 overflows. These functions tell such a miss from a mistake.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// An output element that is outside the tolerance.
struct Miss {
  std::vector<Exact> arguments;
  std::size_t output;
  Exact actual;
};

inline Expected as_expected(const Reading& reading) {
  Expected expected(reading.number);
  expected.is_integer = reading.kind != Reading::floating;
  return expected;
}

/// The arguments, and points beside them. An input that equals a bound such as 0.1 in float32 is
/// not 0.1, so `<` and `<=` differ only beside it: at 0.1, or at the next double on the way there.
inline std::vector<std::vector<Exact>> points_near(const std::vector<Exact>& arguments,
                                                   const std::vector<Exact>& constants) {
  std::vector<std::vector<Exact>> points(3, arguments);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    for (const Exact constant : constants) {
      const auto bound = static_cast<double>(std::copysign(constant, arguments[i]));
      const bool is_whole = same_exact(arguments[i], std::trunc(arguments[i]));
      if (!is_whole && same_exact(static_cast<float>(bound), arguments[i])) {
        points[1][i] = bound;
        points[2][i] = std::nextafter(static_cast<double>(arguments[i]), bound);
      }
    }
  }
  return points;
}

/// Whether the formula, evaluated in double, is the reference's function around this element.
inline bool agrees_in_double(const Miss& miss, const FormulaModel& model,
                             const ElementReference& reference, const OutputRule& rule) {
  const std::vector<std::vector<Exact>> points = points_near(miss.arguments, model.constants());
  std::vector<Expected> expected(points.size() * max_outputs);
  for_each_surviving_division(points.size(), [&](std::int64_t i) {
    reference(points[i].data(), &expected[i * max_outputs]);
  });
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Expected own =
        as_expected(model.result(model.evaluate(points[i].data(), 0), miss.output));
    const Expected& wanted = expected[i * max_outputs + miss.output];
    // Either of the two may be the one that has not yet rounded a tie.
    if (!wanted.is_known ||
        !(rule.accepts(rule.stored(own), wanted) || rule.accepts(rule.stored(wanted), own))) {
      return false;
    }
  }
  return true;
}

/// Whether the kernel's result is one that the formula can give in float32.
inline bool is_possible_in_float32(const Miss& miss, const FormulaModel& model,
                                   const OutputRule& rule) {
  bool has_lower = false;
  bool has_higher = false;
  for (FormulaModel::Rounding rounding = 1; rounding <= 16; ++rounding) {
    const Expected possible =
        as_expected(model.result(model.evaluate(miss.arguments.data(), rounding), miss.output));
    has_lower = has_lower || rule.stored(possible) < miss.actual;
    has_higher = has_higher || rule.stored(possible) > miss.actual;
    if (rule.accepts(miss.actual, possible) || (has_lower && has_higher)) {
      return true;
    }
  }
  return false;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
