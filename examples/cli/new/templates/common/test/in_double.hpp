#pragma once

#include <cmath>
#include <cstdint>

// The functions of a formula for doubles, from the C library and from PyTorch's definitions.

namespace in_double {

using std::acos, std::acosh, std::asin, std::asinh, std::atan, std::atan2, std::atanh, std::ceil,
    std::copysign, std::cos, std::cosh, std::erf, std::erfc, std::exp, std::exp2, std::expm1,
    std::floor, std::fmod, std::hypot, std::isfinite, std::isinf, std::isnan, std::log, std::log10,
    std::log1p, std::log2, std::pow, std::sin, std::sinh, std::sqrt, std::tan, std::tanh,
    std::trunc;

inline double where(double condition, double a, double b) {
  return std::fpclassify(condition) != FP_ZERO ? a : b;
}
inline double minimum(double a, double b) { return b < a || isnan(b) ? b : a; }
inline double maximum(double a, double b) { return b > a || isnan(b) ? b : a; }
inline double clamp(double x, double low, double high) { return minimum(maximum(x, low), high); }
inline double abs(double x) { return std::fabs(x); }
inline double sign(double x) { return x > 0 ? 1 : x < 0 ? -1 : 0; }
inline double round(double x) { return std::nearbyint(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }

inline double fast_fmod(double a, double b) { return fmod(a, b); }
inline double trunc_divide(double a, double b) { return trunc(a / b); }
/// It has the sign of `b`.
inline double remainder(double a, double b) {
  return sign(fmod(a, b)) * sign(b) < 0 ? fmod(a, b) + b : fmod(a, b);
}
inline double floor_divide(double a, double b) {
  const double rest = fmod(a, b);
  return where(b, round((a - rest) / b) - (sign(rest) * sign(b) < 0 ? 1 : 0), a / b);
}

inline double sigmoid(double x) { return 1 / (1 + exp(-x)); }
inline double silu(double x) { return x / (1 + exp(-x)); }
inline double softplus(double x) { return x > 20 ? x : log1p(exp(x)); }
inline double gelu(double x) { return x / 2 * erfc(-x / sqrt(2.0)); }
inline double gelu_tanh(double x) {
  // This is x / 2 * (1 + tanh(inner)), in a form that keeps its digits for a negative x.
  const double inner = sqrt(2 / acos(-1.0)) * (x + 0.044715 * x * x * x);
  return x * sigmoid(2 * inner);
}
inline double logaddexp(double a, double b) {
  return isinf(a) && isinf(b) ? maximum(a, b) : maximum(a, b) + log1p(exp(-abs(a - b)));
}
/// The C library has no inverse of erf, so this is Newton's method.
inline double erfinv(double y) {
  if (!(abs(y) < 1)) {
    return atanh(y);  // That is infinite at 1 too, and NaN beyond.
  }
  double x = 0;
  for (int step = 0; step < 50; ++step) {
    x -= (erf(x) - y) * sqrt(acos(-1.0)) / 2 * exp(x * x);
  }
  return x;
}

namespace detail {
inline std::int64_t bits(double whole) { return std::llrint(whole); }
/// A count outside 0 to 63 shifts all bits out.
inline int places(double count) { return count >= 0 && count < 64 ? static_cast<int>(count) : 64; }
}  // namespace detail

inline double bit_and(double a, double b) { return detail::bits(a) & detail::bits(b); }
inline double bit_or(double a, double b) { return detail::bits(a) | detail::bits(b); }
inline double bit_xor(double a, double b) { return detail::bits(a) ^ detail::bits(b); }
inline double bit_not(double a) { return -1 - a; }
inline double shift_left(double a, double count) {
  return detail::places(count) == 64 ? 0 : std::ldexp(a, detail::places(count));
}
inline double shift_right(double a, double count) {
  return floor(std::ldexp(a, -detail::places(count)));
}

}  // namespace in_double
