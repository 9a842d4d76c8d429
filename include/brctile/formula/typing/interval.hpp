#pragma once

#include "../primitives.hpp"
#include "../types.hpp"

// Bounds on the values of an integer term. They only have to be exact up to 32 bits, so doubles do.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

struct Interval {
  double low;
  double high;
};

constexpr Interval hull(Interval a, Interval b) {
  return {a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

constexpr double largest_size(Interval a) { return a.high > -a.low ? a.high : -a.low; }

constexpr bool lies_in(Interval inner, Interval outer) {
  return inner.low >= outer.low && inner.high <= outer.high;
}

/// The highest number of a 64-bit type is rounded down.
constexpr Interval interval_of(Type type) {
  if (!is_integer(type)) {
    return {0, 1};
  }
  const auto half_count = static_cast<double>(std::uint64_t{1} << (8 * type.bytes - 1));
  const double gap = type.bytes == 8 ? 2048 : 1;
  return is_signed(type) ? Interval{-half_count, half_count - gap}
                         : Interval{0, 2 * half_count - gap};
}

/// The exact result of an operation on integers of `type`, before it wraps.
constexpr Interval interval_after(Op op, Type type, Interval a, Interval b) {
  if (op == Op::add) {
    return {a.low + b.low, a.high + b.high};
  }
  if (op == Op::subtract) {
    return {a.low - b.high, a.high - b.low};
  }
  if (op == Op::negate) {
    return {-a.high, -a.low};
  }
  if (op == Op::multiply) {
    const auto point = [](double number) { return Interval{number, number}; };
    return hull(hull(point(a.low * b.low), point(a.low * b.high)),
                hull(point(a.high * b.low), point(a.high * b.high)));
  }
  if (op == Op::abs || op == Op::quotient || op == Op::floored_quotient) {
    return {op == Op::abs || (a.low >= 0 && b.low >= 0) ? 0 : -largest_size(a), largest_size(a)};
  }
  if (op == Op::remainder) {
    const double size = largest_size(a) < largest_size(b) ? largest_size(a) : largest_size(b);
    return {a.low >= 0 ? 0 : -size, size};
  }
  if (op == Op::shift_left || op == Op::shift_right) {
    const double most_places = op == Op::shift_right || b.high < 0 ? 0 : b.high < 63 ? b.high : 63;
    const auto factor = static_cast<double>(std::uint64_t{1} << static_cast<int>(most_places));
    return hull({a.low * factor, a.high * factor}, {0, 0});
  }
  if (op == Op::bit_and && (a.low >= 0 || b.low >= 0)) {
    return {0, a.low >= 0 && (b.low < 0 || a.high < b.high) ? a.high : b.high};
  }
  const Interval both = hull(a, b);
  if (op == Op::where || op == Op::minimum || op == Op::maximum) {
    return both;
  }
  // No other operation gives more than one bit beyond its operands, or outgrows their type.
  const double size = 2 * largest_size(both) + 2;
  const Interval loose{both.low >= 0 && op != Op::bit_not ? 0 : -size, size};
  return lies_in(loose, interval_of(type)) ? loose : interval_of(type);
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
