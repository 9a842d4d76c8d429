#pragma once

#include "../function.hpp"

// The bodies of the simplest functions, and what the other bodies are written with. A body has
// the name of its function. It lies in a namespace of its own, so that a user's call cannot find
// it.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula::bodies {

inline constexpr double infinity = __builtin_inf();
inline constexpr double not_a_number = __builtin_nan("");

constexpr Value abs(const Value& x) { return applied(Op::abs, x); }
constexpr Value floor(const Value& x) { return applied(Op::floor, x); }
constexpr Value ceil(const Value& x) { return applied(Op::ceil, x); }
constexpr Value trunc(const Value& x) { return applied(Op::trunc, x); }
constexpr Value round(const Value& x) { return applied(Op::round, x); }
constexpr Value sqrt(const Value& x) { return applied(Op::sqrt, x); }
constexpr Value exp(const Value& x) { return applied(Op::exp, x); }
constexpr Value minimum(const Value& x, const Value& y) { return applied(Op::minimum, x, y); }
constexpr Value maximum(const Value& x, const Value& y) { return applied(Op::maximum, x, y); }

constexpr Value where(const Value& condition, const Value& x, const Value& y) {
  return applied(Op::where, condition, x, y);
}

/// Unlike `cast`, it rounds a float to the nearest integer.
constexpr Value converted(const Value& x, Type type) {
  return applied(make_node(Op::convert, type), x);
}

constexpr Value bits_of(const Value& real, Type type = uint32) {
  return applied(make_node(Op::bit_cast, type), real);
}
constexpr Value real_of(const Value& bits) {
  return applied(make_node(Op::bit_cast, float32), bits);
}

/// A 16-bit input stays in 16 bits for as long as that is exact. A body that needs it in
/// float32 anyway saves a cast by saying so first.
constexpr Value in_float32(const Value& real) { return real_of(real); }

/// The bits of a float with the lowest `count` set to 0.
constexpr Value bits_above(const Value& real, int count) { return bits_of(real) >> count << count; }

// `legalize` needs the next two as well, so a `Float` is a `Value` or a `Lane`.

/// The top 12 of a float's 24 digits. The product of two such numbers is exact.
template <class Float>
constexpr Float leading_digits(const Float& x) {
  return real_of(bits_of(x) >> 12 << 12);
}

/// A chip's Div may take a subnormal operand for 0, so both operands are multiplied by this first.
/// `longer` is the larger of their sizes.
template <class Float>
constexpr Float lift_for(const Float& longer) {
  return where(longer < 0x1p60, 0x1p64, 1.0);
}

constexpr Value lifted_quotient(const Value& a, const Value& b, const Value& longer) {
  const Value lift = lift_for(longer);
  return a * lift / (b * lift);
}

/// The chip's own Ln, which may take a subnormal number for 0.
constexpr Value log_of_normal(const Value& x) { return applied(Op::log, x); }

/// `x` with the sign bit of `y` added to its own.
constexpr Value with_sign_of(const Value& x, const Value& y) {
  return real_of(bits_of(x) | bits_above(y, 31));
}

/// `Op::trunc` or `Op::round`, where the sign of a zero does not matter. That saves calls.
constexpr Value whole(Op rounding, const Value& x) {
  Node node = make_node(rounding, {});
  node.marks = any_zero;
  return applied(node, x);
}

/// 2 to the power of an int32 from -126 to 127.
constexpr Value two_to(const Value& exponent) { return real_of((exponent + 127) << 23); }

constexpr Value clamped(const Value& x, double limit) { return maximum(minimum(x, limit), -limit); }

/// Horner's rule, from the highest coefficient down.
template <int Count>
constexpr Value polynomial(const Value& x, const double (&coefficients)[Count]) {
  Value sum = x * coefficients[0] + coefficients[1];
  for (int i = 2; i < Count; ++i) {
    sum = sum * x + coefficients[i];
  }
  return sum;
}

/// x P(x^2) / Q(x^2), for an odd function that has reached 1 at `limit`. Unlike a form built on
/// Exp, it keeps its relative accuracy near 0. Each denominator starts with 1, which saves a call.
/// At each limit the quotient is several ULP above 1, so that a large argument gives exactly 1.
template <int Above, int Below>
constexpr Value odd_rational(const Value& argument, double limit, const double (&numerator)[Above],
                             const double (&denominator)[Below]) {
  const Value x = clamped(argument, limit);
  const Value square = x * x;
  return clamped(x * (polynomial(square, numerator) / polynomial(square, denominator)), 1);
}

constexpr Value clamp(const Value& x, const Value& low, const Value& high) {
  return minimum(maximum(x, low), high);
}

constexpr Value sign(const Value& x) { return where(x < 0, -1.0, where(x > 0, 1.0, 0.0)); }
constexpr Value integer_sign(const Value& x, const Value& /*none*/) {
  return maximum(minimum(x, 1), -1);
}
constexpr Value copysign(const Value& x, const Value& y) { return with_sign_of(abs(x), y); }
constexpr Value isnan(const Value& x) { return applied(Op::not_equal, x, x); }
constexpr Value isinf(const Value& x) { return abs(x) == infinity; }
constexpr Value isfinite(const Value& x) { return abs(x) < infinity; }

inline Real exact_minimum(Real x, Real y) { return y < x || __builtin_isnan(y) ? y : x; }
inline Real exact_maximum(Real x, Real y) { return x < y || __builtin_isnan(y) ? y : x; }

}  // namespace detail::formula::bodies
BRCTILE_END_NAMESPACE
