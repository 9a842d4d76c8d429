#pragma once

#include "../function.hpp"

// Whole quotients, and the remainder.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// The top 12 of a float's 24 digits. The product of two such numbers is exact.
constexpr Value leading_digits(const Value& x) { return real_of(bits_above(x, 12)); }

/// Long division, in two rounds that each take 12 digits of the quotient and subtract exactly. So
/// the result is exact while the quotient is below 2^23.
constexpr Value float_remainder(const Value& dividend, const Value& divisor) {
  const Value a = abs(in_float32(dividend));
  const Value b = abs(in_float32(divisor));
  const Value high = leading_digits(b);
  const Value low = b - high;
  Value rest = a;
  for (int round = 0; round < 2; ++round) {
    const Value quotient = leading_digits(whole(Op::trunc, rest / b));
    rest = rest - quotient * high - quotient * low;
  }
  // A quotient that was rounded may be one too high or too low.
  rest = where(rest < 0, rest + b, rest);
  rest = where(b <= rest, rest - b, rest);
  return with_sign_of(where(a < b, a, rest), dividend);
}

/// PyTorch's rule, which is the floor of the exact quotient and not of the rounded one.
constexpr Value float_floor_divide(const Value& a, const Value& b) {
  const Value rest = float_remainder(a, b);
  const Value truncated = whole(Op::round, (a - rest) / b);
  const Value signs_differ = (rest < 0 && b > 0) || (rest > 0 && b < 0);
  const Value floored = with_sign_of(abs(where(signs_differ, truncated + -1, truncated)), a / b);
  return where(b == 0, a / b, floored);
}

inline constexpr Function fmod_function{
    "fmod", 33, [](long double a, long double b) { return __builtin_fmodl(a, b); }, float_remainder,
    [](const Value& a, const Value& b) { return applied(Op::remainder, a, b); }};

inline constexpr Function floor_divide_function{
    "floor_divide", 34, [](long double a, long double b) { return __builtin_floorl(a / b); },
    float_floor_divide,
    [](const Value& a, const Value& b) { return applied(Op::floored_quotient, a, b); }};

inline constexpr Function trunc_divide_function{
    "trunc_divide", 35, [](long double a, long double b) { return __builtin_truncl(a / b); },
    [](const Value& a, const Value& b) { return trunc(a / b); },
    [](const Value& a, const Value& b) { return applied(Op::quotient, a, b); }};

}  // namespace detail::formula

/// The remainder, with the sign of `a`.
constexpr Value fmod(const Value& a, const Value& b) {
  return called(detail::formula::fmod_function, a, b);
}

/// The quotient, rounded down. For integers it is exact.
constexpr Value floor_divide(const Value& a, const Value& b) {
  return called(detail::formula::floor_divide_function, a, b);
}

/// The quotient, rounded towards zero. For integers it is exact.
constexpr Value trunc_divide(const Value& a, const Value& b) {
  return called(detail::formula::trunc_divide_function, a, b);
}

BRCTILE_END_NAMESPACE
