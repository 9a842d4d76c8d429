#pragma once

#include <cstdint>

#include "logarithms.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula::bodies {

/// By squaring. `exponent` is positive.
constexpr Value whole_power(const Value& x, std::uint64_t exponent) {
  if (exponent == 1) {
    return x;
  }
  const Value root = whole_power(x, exponent / 2);
  return exponent % 2 == 0 ? root * root : root * root * x;
}

/// A number as the sum of two floats. `high` has 12 digits, so its product with another is exact.
struct Extended {
  Value high;
  Value low;
};

/// log2 of a positive finite number, to about 31 digits. The logarithm of the fraction is
/// 2 atanh(s), with s = (fraction - 1) / (fraction + 1). The series' coefficients are our own fit.
constexpr Extended extended_log2(const Value& x) {
  constexpr double series[] = {0.117921506, 0.14268601, 0.200001684, 0.333333328};
  constexpr double factor = 2 / ln_2;
  constexpr double factor_high = 0x1.714p1;
  const Normalised parts = normalised(x);
  const Value above = parts.fraction - 1;
  const Value sum = parts.fraction + 1;
  const Value s = leading_digits(above / sum);
  const Value missing =
      above - s * 2 - s * leading_digits(above) - s * (above - leading_digits(above));
  // The part of the quotient that s lacks is weighed by the slope of atanh, in the middle of it.
  const Value s_low = missing / sum;
  const Value rest = s_low / (-(s * (s + s_low)) + 1) + s * s * s * polynomial(s * s, series);
  const Value exact = s * factor_high;
  const Value small = s * (factor - factor_high) + rest * factor;
  const Value high = leading_digits(exact + small + parts.exponent);
  return {high, parts.exponent - high + exact + small};
}

/// `size` is positive and finite. An error in y log2(size) becomes a relative error of the result,
/// so that product needs more digits than one float has.
constexpr Value positive_power(const Value& size, const Value& exponent) {
  const Extended logarithm = extended_log2(size);
  const Value y = clamped(exponent, 0x1p40);  // That is enough to reach 0 or infinity.
  const Value high = clamped(leading_digits(y) * logarithm.high, 200);
  const Value low = clamped((y - leading_digits(y)) * logarithm.high + y * logarithm.low, 1);
  return two_to_the(whole(Op::round, high), high - whole(Op::round, high) + low);
}

/// With the signs and the special cases of C's pow.
constexpr Value real_power(const Value& x, const Value& y) {
  const Value size = abs(in_float32(x));
  const Value near =
      where(size > 0 && size < infinity, positive_power(size, y), exp(y * log_of_normal(size)));
  // A positive whole power of a whole number is whole, so rounding makes a small one exact.
  const Value is_whole = whole(Op::trunc, y) == y;
  const Value general =
      where(is_whole && y > 0 && whole(Op::trunc, size) == size, whole(Op::round, near), near);
  const Value unsigned_power = where(y == 1 || size == 1, size, where(y != 0, general, 1.0));
  const Value is_odd = is_whole && whole(Op::trunc, y * 0.5) != y * 0.5;
  const Value has_no_root = !is_whole && x < 0 && x > -infinity;
  return where(has_no_root, not_a_number,
               where(is_odd, with_sign_of(unsigned_power, x), unsigned_power));
}

/// An operand of a body. If it is a literal, the body may look at its value. Any other has the
/// `type_for_body`.
constexpr Node node_of(const Value& value) {
  const Expression& expression = Access::expression_of(value);
  return expression.graph->nodes[expression.node];
}

constexpr bool is_real_literal(const Value& value, double number) {
  return is_literal(node_of(value)) && same_real(node_of(value).real, number);
}

constexpr Value pow(const Value& x, const Value& y) {
  // Each product is rounded, and more of them would lose over 8 ULP.
  for (int exponent = 1; exponent <= 8; ++exponent) {
    if (is_real_literal(y, exponent)) {
      return whole_power(x, exponent);
    }
    if (exponent <= 4 && is_real_literal(y, -exponent)) {
      return lifted_quotient(1, whole_power(x, exponent), abs(whole_power(x, exponent)));
    }
  }
  if (is_real_literal(y, 0)) {
    return 1.0;
  }
  if (is_real_literal(y, 0.5)) {
    return sqrt(x);
  }
  if (is_real_literal(y, -0.5)) {
    return rsqrt(x);
  }
  return is_real_literal(x, 2) ? exp2(y) : real_power(x, y);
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
  const Node exponent = node_of(y);
  // A negative literal has been refused, but a uint64 of 2^63 or more looks like one.
  if (is_literal(exponent) && exponent.integer >= 0) {
    // The result has the type of x, whatever the exponent is. Adding 0 makes an integer of a bool.
    return exponent.integer == 0 ? x * 0 + 1 : whole_power(x + 0, exponent.integer);
  }
  const Node typed = is_literal(exponent) ? node_of(x) : exponent;
  const Type type = is_literal(typed) ? int64 : typed.type;
  if (type.kind == Kind::other) {
    return x * y;  // It is refused, for the same reason as this product is.
  }
  const Value base = converted(x, type);
  // As in PyTorch, a negative power of any number but 1 and -1 is 0. So is a high power of an even
  // one.
  const Value is_zero = (y < 0 && abs(base) != 1) || (y >= 64 && (base & 1) == 0);
  return where(is_zero, 0, wrapping_power(base, converted(y, type), type.bytes));
}

}  // namespace detail::formula::bodies
BRCTILE_END_NAMESPACE
