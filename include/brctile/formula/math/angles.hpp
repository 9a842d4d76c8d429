#pragma once

#include "basic.hpp"

// The circular functions and their inverses. The coefficients are our own fits, which make the
// largest relative error as small as it can be.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula::bodies {

inline constexpr double pi = 3.141592653589793;

// Beyond these angles, the reduction below has too few digits, and the result is a NaN.
inline constexpr double sine_range = 0x1p22;
inline constexpr double tangent_range = 0x1p20;

/// x - turns * pi, where `turns` is a multiple of 1/2 and below 2^21. No call fuses a product with
/// a sum, so pi is cut into pieces, and `turns` too, such that the products that matter are exact.
constexpr Value less_turns(const Value& x, const Value& turns, double range) {
  constexpr double pieces[] = {0x1.922p1, -0x1.2aep-17,
                               (pi - 0x1.922p1) + 0x1.2aep-17 + 1.2246467991473532e-16};
  const Value many = real_of(bits_above(turns, 14));
  const Value few = turns - many;
  // This product overflows just past the range, and infinity times 0 is a NaN.
  const Value zero_in_range = x * (0x1.fffffep127 / range) * 0;
  return x - many * pieces[0] - few * pieces[0] - many * pieces[1] - few * pieces[1] -
         turns * pieces[2] + zero_in_range;
}

/// The sine of `rest` + `turns` * pi, for a whole number of turns. The fit reaches to 2.2,
/// because the turns of a large argument may be rounded to the wrong side.
constexpr Value sine_after(const Value& turns, const Value& rest) {
  constexpr double fit[] = {-2.27719347e-08, 2.74322662e-06, -0.000198380976,
                            0.00833329754,   -0.166666653,   1};
  const Value sine = clamped(rest * polynomial(rest * rest, fit), 1);
  return real_of(bits_of(sine, int32) + (converted(turns, int32) << 31));
}

constexpr Value sin(const Value& x) {
  const Value turns = whole(Op::round, x * (1 / pi));
  return where(x == 0, x, sine_after(turns, less_turns(x, turns, sine_range)));
}

constexpr Value cos(const Value& x) {
  const Value turns = whole(Op::round, x * (1 / pi) + 0.5);
  // The fit may stop a little short of 1, and a rotation by no angle should change nothing.
  return where(abs(x) < 0x1p-12, 1.0, sine_after(turns, less_turns(x, turns - 0.5, sine_range)));
}

constexpr Value tan(const Value& x) {
  // Lambert's continued fraction, cut after five terms.
  constexpr double numerator[] = {1.0 / 945, -1.0 / 9, 1};
  constexpr double denominator[] = {1.0 / 63, -4.0 / 9, 1};
  const Value turns = whole(Op::round, x * (2 / pi)) * 0.5;
  const Value rest = less_turns(x, turns, tangent_range);
  const Value tangent =
      rest * (polynomial(rest * rest, numerator) / polynomial(rest * rest, denominator));
  return where(x == 0, x, where(whole(Op::trunc, turns) == turns, tangent, -1 / tangent));
}

/// For a number from 0 to 1.
constexpr Value small_arc_tangent(const Value& x) {
  constexpr double numerator[] = {0.138545125, 0.900719318, 1};
  constexpr double denominator[] = {0.0124968925, 0.349924098, 1.2340512, 1};
  return x * (polynomial(x * x, numerator) / polynomial(x * x, denominator));
}

/// The angle of a point in the first quadrant. `ratio` is its smaller coordinate over its larger.
constexpr Value angle_from(const Value& ratio, const Value& is_steep) {
  const Value angle = small_arc_tangent(ratio);
  return where(is_steep, -angle + pi / 2, angle);
}

/// The same for a point that is neither 0 nor infinite in both coordinates.
constexpr Value angle_of(const Value& y, const Value& x) {
  return angle_from(minimum(x, y) / maximum(x, y), y > x);
}

/// The other coordinate of a point on the unit circle.
constexpr Value on_circle(const Value& x) { return sqrt((-x + 1) * (x + 1)); }

constexpr Value asin(const Value& x) { return with_sign_of(angle_of(abs(x), on_circle(x)), x); }

constexpr Value acos(const Value& x) {
  const Value angle = angle_of(on_circle(x), abs(x));
  return where(x < 0, -angle + pi, angle);
}

constexpr Value atan(const Value& x) { return with_sign_of(angle_of(abs(x), 1.0), x); }

constexpr Value atan2(const Value& y, const Value& x) {
  const Value smaller = minimum(abs(x), abs(y));
  const Value longer = maximum(abs(x), abs(y));
  // Two zeros count as the ratio 0, and two infinities as 1.
  const Value ratio = where(abs(x) == abs(y), where(smaller > 0, 1.0, 0.0),
                            lifted_quotient(smaller, longer, longer));
  const Value angle = angle_from(ratio, abs(y) > abs(x));
  return with_sign_of(where((bits_of(x) >> 31) == 0, angle, -angle + pi), y);
}

}  // namespace detail::formula::bodies
BRCTILE_END_NAMESPACE
