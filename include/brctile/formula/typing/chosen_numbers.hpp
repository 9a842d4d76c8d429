#pragma once

#include <cstdint>

#include "../graph.hpp"
#include "interval.hpp"

// `where`, `minimum` and `maximum` may pass on a number that the user wrote. Unlike a sum, such a
// number must not wrap around in a narrower type.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// The numbers that an integer term may be equal to.
struct ChosenNumbers {
  Interval literals{0, 0};
  /// A bit for each attribute that is passed on even if it is very high, or very low.
  BitSet high_attributes = 0;
  BitSet low_attributes = 0;
};

constexpr ChosenNumbers chosen_by(Op op, const ChosenNumbers& a, const ChosenNumbers& b) {
  ChosenNumbers either{hull(a.literals, b.literals), a.high_attributes | b.high_attributes,
                       a.low_attributes | b.low_attributes};
  // A minimum is too high only if both operands are, so it is enough to watch one of them.
  // A literal of at most 127 fits every integer type, and so it keeps any attribute in range.
  if (op == Op::minimum) {
    const bool watches_a = b.high_attributes != 0 || b.literals.high > a.literals.high;
    either.literals.high = (watches_a ? a : b).literals.high;
    const bool is_kept_in_range = b.high_attributes == 0 && b.literals.high <= 127;
    either.high_attributes = watches_a && !is_kept_in_range ? a.high_attributes : 0;
  } else if (op == Op::maximum) {
    const bool watches_a = b.low_attributes != 0 || b.literals.low < a.literals.low;
    either.literals.low = (watches_a ? a : b).literals.low;
    either.low_attributes = watches_a ? a.low_attributes : 0;
  }
  return either;
}

/// Refuses a literal that `type` does not hold, and makes the kernel trap at such an attribute.
constexpr void require_in(Draft& graph, const ChosenNumbers& chosen, Type type) {
  const Interval room = interval_of(type);
  // An interval is not exact at the top of a 64-bit type.
  const bool is_too_high = chosen.literals.high > room.high && type.bytes < 8;
  if (is_too_high || chosen.literals.low < room.low) {
    const double number = is_too_high ? chosen.literals.high : chosen.literals.low;
    graph.refuse(Errc::formula_literal, type,
                 number >= 0x1p63 ? INT64_MAX : static_cast<std::int64_t>(number));
  }
  for (const int i : Members(chosen.high_attributes)) {
    graph.attribute_limits[i].not_above |= set_of(type);
  }
  for (const int i : Members(chosen.low_attributes)) {
    graph.attribute_limits[i].not_below |= set_of(type);
  }
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
