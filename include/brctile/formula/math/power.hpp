#pragma once

#include <cstdint>

#include "../function.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// By squaring. `exponent` is positive.
constexpr Value whole_power(const Value& x, std::uint64_t exponent) {
  if (exponent == 1) {
    return x;
  }
  const Value root = whole_power(x, exponent / 2);
  return exponent % 2 == 0 ? root * root : root * root * x;
}

/// exp(y log |x|), with the signs and the special cases of C's pow.
constexpr Value real_power(const Value& x, const Value& y) {
  const Value size = abs(in_float32(x));
  const Value is_whole = whole(Op::trunc, y) == y;
  // A whole power of a whole number is whole. So rounding makes it exact, as long as the error of
  // exp and log is below 1/2.
  const Value are_whole = is_whole && whole(Op::trunc, size) == size;
  const Value near = exp(where(are_whole, abs(y), y) * log(size));
  const Value rounded = whole(Op::round, near);
  const Value general = where(are_whole, where(y < 0, 1 / rounded, rounded), near);
  const Value unsigned_power = where(y == 1 || size == 1, size, where(y != 0, general, 1.0));
  const Value is_odd = is_whole && whole(Op::trunc, y * 0.5) != y * 0.5;
  const Value has_no_root = !is_whole && x < 0 && x > -infinity;
  return where(has_no_root, not_a_number,
               where(is_odd, with_sign_of(unsigned_power, x), unsigned_power));
}

constexpr Value float_power(const Value& x, const Value& y) {
  constexpr int most_squared = 16;
  const Node literal = node_of(y);
  for (int exponent = 0; is_literal(literal) && exponent <= most_squared; ++exponent) {
    if (same_real(literal.real, exponent)) {
      return exponent == 0 ? 1.0 : whole_power(x, exponent);
    }
    if (same_real(literal.real, -exponent)) {
      return 1 / whole_power(x, exponent);
    }
  }
  return real_power(x, y);
}

/// The number that wraps to 1 when it is multiplied by `odd`. Each step doubles the number of low
/// bits that are correct.
constexpr std::uint64_t inverse_of(std::uint64_t odd) {
  std::uint64_t inverse = odd;
  for (int step = 0; step < 5; ++step) {
    inverse *= 2 - odd * inverse;
  }
  return inverse;
}

/// x^n in an integer type of `bytes`, if x is odd or n is below 64. For an odd x, x^64 is 1 + d,
/// where d is a multiple of 256. So the binomial series of its power has one term for each byte.
constexpr Value wrapping_power(const Value& x, const Value& n, int bytes) {
  Value square = x;
  Value low_power = 1;
  // From the highest bit down, so that no square has to be kept.
  for (int place = 5; place >= 0; --place) {
    low_power = low_power * low_power * where((converted(n, int32) & (1 << place)) != 0, x, 1);
    square = square * square;
  }
  Value series = 1;
  for (int term = bytes - 1; term > 0; --term) {
    const int twos = term % 4 == 0 ? 2 : term % 2 == 0 ? 1 : 0;
    const Value d_over_term = ((square - 1) >> twos) * inverse_of(term >> twos);
    series = 1 + series * ((n >> 6) - (term - 1)) * d_over_term;
  }
  return low_power * series;
}

constexpr Value integer_power(const Value& x, const Value& y) {
  const Node literal = node_of(y);
  if (is_literal(literal) && literal.integer >= 0) {
    // The result has the type of x, whatever the exponent is. Adding 0 makes an integer of a bool.
    return literal.integer == 0 ? x * 0 + 1 : whole_power(x + 0, literal.integer);
  }
  const Type first = type_in(x).kind != Kind::other ? type_in(x) : type_in(y);
  const Type second = type_in(y).kind != Kind::other ? type_in(y) : first;
  const Type type = first.kind == Kind::other ? int64 : common_integer(first, second);
  if (type.kind == Kind::other) {
    return x * y;  // It is refused, for the same reason as this product is.
  }
  const Value base = converted(x, type);
  // As in PyTorch, a negative power of any number but 1 and -1 is 0. So is a high power of an even
  // one.
  const Value is_zero = (y < 0 && abs(base) != 1) || (y >= 64 && (base & 1) == 0);
  return where(is_zero, 0, wrapping_power(base, converted(y, type), type.bytes));
}

inline constexpr Function pow_function{
    "pow", 39, [](Real x, Real y) { return __builtin_powl(x, y); }, float_power, integer_power};

}  // namespace detail::formula

/// On integers it is exact, and wraps around.
constexpr Value pow(const Value& a, const Value& b) {
  return called(detail::formula::pow_function, a, b);
}

BRCTILE_END_NAMESPACE
