#pragma once

#include "basic.hpp"

// Whole quotients, and remainders.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula::bodies {

/// Long division, in two rounds that each take 12 digits of the quotient and subtract exactly. So
/// the result is exact while the quotient is below 2^23. Otherwise it is a NaN.
constexpr Value fast_fmod(const Value& dividend, const Value& divisor) {
  const Value a = abs(in_float32(dividend));
  const Value b = abs(in_float32(divisor));
  const Value high = leading_digits(b);
  const Value low = b - high;
  Value rest = a;
  for (int round = 0; round < 2; ++round) {
    const Value quotient =
        leading_digits(whole(Op::trunc, lifted_quotient(rest, b, maximum(a, b))));
    rest = rest - quotient * high - quotient * low;
  }
  // A quotient that was rounded may be one too high or too low.
  rest = where(rest < 0, rest + b, rest);
  rest = where(b <= rest, rest - b, rest);
  return with_sign_of(where(a < b, a, where(a * 0x1p-23 < b, rest, not_a_number)), dividend);
}

/// A positive float as `digits` * 2^(`exponent` - 150). Both are int32.
struct FloatParts {
  Value digits;
  Value exponent;
};

constexpr FloatParts parts_of(const Value& x) {
  const Value exponent = maximum(bits_of(x, int32) >> 23, 1);
  return {bits_of(x, int32) - ((exponent - 1) << 23), exponent};
}

/// An int32 that equals x * y modulo m. Its size is at most m / 2 + x * y / 2^22. Floats estimate
/// the quotient, and the integers may wrap because their difference is small.
constexpr Value modular_product(const Value& x, const Value& y, const Value& m) {
  return x * y - converted(converted(x, float32) * y / m, int32) * m;
}

/// Exact for all operands. The dividend is its digits times a power of two, and that power is taken
/// modulo the divisor's digits by squaring. A product with 1 brings a number back to m / 2.
constexpr Value fmod(const Value& dividend, const Value& divisor) {
  const Value size = abs(in_float32(dividend));
  const Value limit = abs(in_float32(divisor));
  const FloatParts a = parts_of(size);
  const FloatParts b = parts_of(limit);
  const Value gap = a.exponent - b.exponent;
  Value rest = converted(two_to(gap >> 4), int32);
  for (int round = 0; round < 2; ++round) {
    rest = modular_product(rest, rest, b.digits);
    rest = modular_product(modular_product(rest, rest, b.digits), 1, b.digits);
  }
  rest = modular_product(rest, converted(two_to(gap - (gap >> 4 << 4)), int32), b.digits);
  rest = modular_product(modular_product(rest, a.digits, b.digits), 1, b.digits);
  const Value reduced = (rest + ((rest >> 31) & b.digits)) * 0x1p-23 * real_of(b.exponent << 23);
  const Value checked = where(limit > 0 && size < infinity, reduced, not_a_number);
  return with_sign_of(where(size < limit, size, checked), dividend);
}

/// Whether a quotient that was rounded towards zero lies above the floor.
constexpr Value overshoots(const Value& rest, const Value& divisor) {
  return real_of(bits_of(rest) + bits_above(divisor, 31)) < 0;  // Adding a sign bit flips a sign.
}

/// PyTorch's rule, which is the floor of the exact quotient and not of the rounded one.
constexpr Value floor_divide(const Value& a, const Value& b) {
  const Value rest = fmod(a, b);
  const Value truncated = applied(Op::exact_divide, a - rest, b);
  const Value near = where(overshoots(rest, b), truncated - 1, truncated);
  const Value below = whole(Op::floor, near);
  const Value floored = where(near - below > 0.5, below + 1, below);
  return with_sign_of(abs(where(b == 0, a * infinity, floored)),
                      real_of(bits_of(a) + bits_above(b, 31)));
}

constexpr Value remainder(const Value& a, const Value& b) {
  const Value rest = fmod(a, b);
  return where(overshoots(rest, b), rest + b, rest);
}

constexpr Value trunc_divide(const Value& a, const Value& b) {
  return trunc(applied(Op::exact_divide, a, b));
}

constexpr Value integer_fmod(const Value& a, const Value& b) {
  return applied(Op::remainder, a, b);
}

constexpr Value integer_trunc_divide(const Value& a, const Value& b) {
  return applied(Op::quotient, a, b);
}

constexpr Value integer_floor_divide(const Value& a, const Value& b) {
  return applied(Op::floored_quotient, a, b);
}

constexpr Value integer_remainder(const Value& a, const Value& b) {
  return (a - integer_floor_divide(a, b) * b) * (b != 0);
}

inline Real exact_remainder(Real a, Real b) {
  const Real rest = __builtin_fmodl(a, b);
  return rest * b < 0 ? rest + b : rest;
}

/// As in PyTorch, an infinite dividend gives a NaN, and -1 over infinity gives -1.
inline Real exact_floor_divide(Real a, Real b) {
  const Real rest = __builtin_fmodl(a, b);
  return b < 0 || b > 0 ? __builtin_rintl((a - rest) / b) - (rest * b < 0 ? 1 : 0) : a / b;
}

}  // namespace detail::formula::bodies
BRCTILE_END_NAMESPACE
