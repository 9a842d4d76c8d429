#pragma once

#include "convert.hpp"

// The floating functions that a chip has no single call for. Every lane here is a float32.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

constexpr Lane magnitude(Lane x) {
  // On the scalar unit, adding 0 turns a -0 into +0.
  return x.term.is_number() ? x.call(Call::max, x * -1) + 0 : x.call(Call::abs);
}

constexpr Lane clamped(Lane x, double limit) {
  return x.call(Call::min, x.constant(limit)).call(Call::max, x.constant(-limit));
}
constexpr Lane sign_bit(Lane x) { return x.view(uint32) >> 31 << 31; }

/// `x` with the sign bit of `sign` added to its own.
constexpr Lane with_sign_of(Lane x, Lane sign) {
  return (x.view(uint32) | sign_bit(sign)).view(float32);
}

/// Rounds to a whole number. DAV_2201's Cast would turn -0 into +0.
constexpr Lane whole(Lane x, Rounding mode) {
  const Lane rounded = x.cast(float32, mode);
  return x.builder->like_3510() ? rounded : with_sign_of(rounded, x);
}

/// Horner's rule, from the highest coefficient down.
template <int Count>
constexpr Lane polynomial(Lane x, const double (&coefficients)[Count]) {
  Lane sum = x * coefficients[0] + coefficients[1];
  for (int i = 2; i < Count; ++i) {
    sum = sum * x + coefficients[i];
  }
  return sum;
}

/// x P(x^2) / Q(x^2), for an odd function that has reached 1 at `limit`. Unlike a form built on
/// Exp, it keeps its relative accuracy near 0.
template <int Above, int Below>
constexpr Lane odd_rational(Lane argument, double limit, const double (&numerator)[Above],
                            const double (&denominator)[Below]) {
  const Lane x = clamped(argument, limit);
  const Lane square = x * x;
  return clamped(x * (polynomial(square, numerator) / polynomial(square, denominator)), 1);
}

// The coefficients are those of Eigen's float32 approximations. The limits lie a little past
// Eigen's, where each quotient is above 1, so that a large argument gives exactly 1.

constexpr Lane erf_of(Lane x) {
  constexpr double numerator[] = {
      -2.72614225801306e-10, 2.77068142495902e-08,  -2.10102402082508e-06, -5.69250639462346e-05,
      -7.34990630326855e-04, -2.95459980854025e-03, -1.60960333262415e-02};
  constexpr double denominator[] = {-1.45660718464996e-05, -2.13374055278905e-04,
                                    -1.68282697438203e-03, -7.37332916720468e-03,
                                    -1.42647390514189e-02};
  return odd_rational(x, 4.25, numerator, denominator);
}

constexpr Lane tanh_of(Lane x) {
  constexpr double numerator[] = {
      -2.76076847742355e-16, 2.00018790482477e-13, -8.60467152213735e-11, 5.12229709037114e-08,
      1.48572235717979e-05,  6.37261928875436e-04, 4.89352455891786e-03};
  constexpr double denominator[] = {1.19825839466702e-06, 1.18534705686654e-04,
                                    2.26843463243900e-03, 4.89352518554385e-03};
  return odd_rational(x, 9, numerator, denominator);
}

constexpr Lane sigmoid_of(Lane x) { return x.constant(1) / ((x * -1).call(Call::exp) + 1); }

/// The top 12 of a float's 24 digits. The product of two such numbers is exact.
constexpr Lane leading_digits(Lane x) { return (x.view(uint32) >> 12 << 12).view(float32); }

/// Long division, in two rounds that each take 12 digits of the quotient and subtract exactly. So
/// the result is exact while the quotient is below 2^23.
constexpr Lane fmod_of(Lane dividend, Lane divisor) {
  const Lane a = magnitude(dividend);
  const Lane b = magnitude(divisor);
  const Lane high = leading_digits(b);
  const Lane low = b - high;
  Lane rest = a;
  for (int round = 0; round < 2; ++round) {
    const Lane quotient = leading_digits((rest / b).cast(float32, towards_zero));
    rest = rest - quotient * high - quotient * low;
  }
  // A quotient that was rounded may be one too high or too low.
  rest = select(compare(less, rest, rest.constant(0)), rest + b, rest);
  rest = select(compare(less_equal, b, rest), rest - b, rest);
  return with_sign_of(select(compare(less, a, b), a, rest), dividend);
}

/// PyTorch's rule, which is the floor of the exact quotient and not of the rounded one.
constexpr Lane floor_divide_of(Lane a, Lane b) {
  const Lane zero = a.constant(0);
  const Lane rest = fmod_of(a, b);
  const Lane truncated = ((a - rest) / b).cast(float32, to_nearest);
  const Lane signs_differ = (compare(less, rest, zero) & compare(less, zero, b)) |
                            (compare(less, zero, rest) & compare(less, b, zero));
  const Lane floored =
      with_sign_of(magnitude(select(signs_differ, truncated + -1, truncated)), a / b);
  return select(compare(equal, b, zero), a / b, floored);
}

/// exp(y log |x|), with the signs and the special cases of C's pow.
constexpr Lane power_of(Lane x, Lane y) {
  const Lane zero = x.constant(0);
  const Lane one = x.constant(1);
  const Lane size = magnitude(x);
  const Lane is_one = compare(equal, y, zero) | compare(equal, size, one);
  const Lane unsigned_power = select(is_one, one, (y * size.call(Call::ln)).call(Call::exp));
  const Lane is_whole = compare(equal, y.cast(float32, towards_zero), y);
  const Lane is_odd = is_whole & compare(not_equal, (y * 0.5).cast(float32, towards_zero), y * 0.5);
  const Lane has_no_root =
      ~is_whole & compare(less, x, zero) & compare(less, x.constant(-__builtin_inf()), x);
  return select(has_no_root, x.constant(__builtin_nan("")),
                select(is_odd, with_sign_of(unsigned_power, x), unsigned_power));
}

/// By squaring, for a small whole exponent.
constexpr Lane whole_power_of(Lane x, std::int64_t exponent) {
  if (exponent <= 1) {
    return exponent == 1   ? x
           : exponent == 0 ? x.constant(1)
                           : x.constant(1) / whole_power_of(x, -exponent);
  }
  const Lane root = whole_power_of(x, exponent / 2);
  return exponent % 2 == 0 ? root * root : root * root * x;
}

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
