#pragma once

#include "basic.hpp"

// Roots, exponentials and logarithms.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula::bodies {

inline constexpr double ln_2 = 0.6931471805599453;

// A chip's Ln and Sqrt may take a subnormal number for 0. The product of these two factors is x,
// and neither is subnormal.
constexpr Value normal_factor(const Value& x) { return maximum(in_float32(x), 0x1p-126); }
constexpr Value subnormal_factor(const Value& x) { return minimum(x * 0x1p126, 1); }

constexpr Value log(const Value& x) {
  return log_of_normal(normal_factor(x)) + log_of_normal(subnormal_factor(x));
}

/// log(1 + x) for a finite x. The quotient makes up for the rounding of the sum.
constexpr Value log_of_one_plus(const Value& x) {
  const Value sum = x + 1;
  return where(sum == 1, x, log_of_normal(sum) * (x / (sum - 1)));
}

constexpr Value rsqrt(const Value& x) {
  return 1 / (sqrt(normal_factor(x)) * sqrt(subnormal_factor(x)));
}

constexpr Value hypot(const Value& x, const Value& y) {
  // The squares themselves would overflow or vanish long before the result does.
  const Value longer = maximum(abs(x), abs(y));
  const Value ratio = lifted_quotient(minimum(abs(x), abs(y)), longer, longer);
  const Value length = where(longer == 0, longer, longer * sqrt(ratio * ratio + 1));
  return where(abs(x) == infinity || abs(y) == infinity, infinity, length);
}

/// 2 to the power of `nearest` + `fraction`. The first is a whole number from -200 to 200.
constexpr Value two_to_the(const Value& nearest, const Value& fraction) {
  // One float cannot hold the whole power at either end of the range, so there are two.
  const Value exponent = converted(nearest, int32);
  const Value part = exponent >> 1;
  return exp(fraction * ln_2) * two_to(part) * two_to(exponent - part);
}

constexpr Value exp2(const Value& argument) {
  const Value x = clamped(argument, 200);
  return two_to_the(whole(Op::round, x), x - whole(Op::round, x));
}

constexpr Value expm1(const Value& x) {
  constexpr double taylor[] = {1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 0.5, 1};
  return where(abs(x) < 0.25, x * polynomial(x, taylor), exp(x) - 1);
}

/// A positive finite float as `fraction` * 2^`exponent`. The fraction lies within a factor of the
/// root of 2 from 1, and the exponent is a float too.
struct Normalised {
  Value fraction;
  Value exponent;
};

constexpr Normalised normalised(const Value& x) {
  constexpr int bits_of_root_of_half = 0x3F3504F3;
  const Value is_subnormal = in_float32(x) < 0x1p-126;
  const Value bits = bits_of(where(is_subnormal, x * 0x1p24, x), int32);
  const Value exponent = (bits - bits_of_root_of_half) >> 23;
  return {real_of(bits - (exponent << 23)), exponent + where(is_subnormal, -24.0, 0.0)};
}

constexpr Value log2(const Value& x) {
  // The exponent is taken from the bits, so that a power of two gives a whole number.
  const Normalised parts = normalised(x);
  const Value is_regular = x > 0 && x < infinity;
  return log_of_normal(where(is_regular, parts.fraction, x * 0x1p24)) * (1 / ln_2) + parts.exponent;
}

constexpr Value log10(const Value& x) { return log(x) * 0.4342944819032518; }

constexpr Value log1p(const Value& x) { return where(x == infinity, x, log_of_one_plus(x)); }

inline Real exact_logaddexp(Real x, Real y) {
  const Real distance = x <= y && y <= x ? 0 : __builtin_fabsl(x - y);
  return (x < y ? y : x) + __builtin_log1pl(__builtin_expl(-distance));
}

constexpr Value logaddexp(const Value& x, const Value& y) {
  const Value distance = where(x != y, abs(x - y), 0);  // Equal infinities have no difference.
  return maximum(x, y) + log_of_one_plus(exp(-distance));
}

}  // namespace detail::formula::bodies
BRCTILE_END_NAMESPACE
