#pragma once

#include "logarithms.hpp"

// Activations, and erf with its relatives. They keep their relative accuracy in the tails. The
// coefficients are our own fits, which make the largest relative error as small as it can be.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula::bodies {

inline constexpr double root_of_half = 0.7071067811865476;

/// factor * erfc(|x| * scale). The exponential takes x itself, which saves it a rounding. The scale
/// and the factor go into the coefficients, and the denominator starts with 1. That saves calls.
constexpr Value upper_tail(const Value& x, double scale, double factor) {
  double numerator[] = {0.0956975038, 0.476210382, 1.02165845, 1};
  double denominator[] = {0.169639667, 0.84348002, 1.90249715, 2.15001913, 1};
  double unit = denominator[0];
  denominator[0] = 1;
  for (int i = 0; i < 4; ++i) {
    unit *= scale;
    numerator[i] *= factor / unit;
    denominator[i + 1] /= unit;
  }
  const Value z = minimum(abs(in_float32(x)), 11 / scale);
  return exp(x * x * (-scale * scale)) * (polynomial(z, numerator) / polynomial(z, denominator));
}

constexpr Value erf(const Value& x) {
  constexpr double numerator[] = {0.055653599, 7.17911987, 87.3517246,
                                  1293.56572,  4557.61798, 28054.5992};
  constexpr double denominator[] = {1, 27.8070162, 359.661448, 2769.0377, 12326.658, 24862.7414};
  return odd_rational(x, 4.25, numerator, denominator);
}

constexpr Value erfc(const Value& x) {
  const Value tail = upper_tail(x, 1, 1);
  return where(x < 0, -tail + 2, tail);
}

/// The C library has no erfinv. Newton's method comes at it from 0, where it cannot overshoot.
inline Real exact_erfinv(Real x) {
  const Real size = __builtin_fabsl(x);
  Real root = size < 1 ? 0 : size <= 1 ? infinity : not_a_number;
  for (Real step = 1; size < 1 && step > 0x1p-40L * root; root += step) {
    step = (size - __builtin_erfl(root)) * 0.886226925452758L * __builtin_expl(root * root);
  }
  return __builtin_copysignl(root, x);
}

constexpr Value erfinv(const Value& x) {
  constexpr double middle[] = {1.85572562e-07, -6.93665051e-06, 7.57399824e-05, -0.000178537655,
                               -0.00228826291, 0.0115282559,    0.232017228,    0.886226829};
  constexpr double tail[] = {0.00011665741,  -0.000324247991, -4.54305594e-05, 0.00150212778,
                             -0.00361015012, 0.00568069887,   -0.00763347109,  0.00944605268,
                             1.0016747,      2.83297679};
  const Value depth = -log_of_normal((-x + 1) * (x + 1));
  const Value far = where(depth != infinity, polynomial(sqrt(depth) - 3, tail), infinity);
  return x * where(depth < 4, polynomial(depth, middle), far);
}

constexpr Value gelu(const Value& x) {
  const Value tail = upper_tail(x, root_of_half, 0.5);
  return x * where(x < 0, tail, -tail + 1);
}

/// Twice the root of 2 / pi, because (1 + tanh(u)) / 2 is sigmoid(2 u).
inline constexpr double gelu_slope = 1.5957691216057308;

constexpr Value gelu_tanh(const Value& x) {
  return x / (exp(x * (x * x * (-gelu_slope * 0.044715) - gelu_slope)) + 1);
}

constexpr Value sigmoid(const Value& x) { return 1 / (exp(x * -1) + 1); }

constexpr Value silu(const Value& x) { return x / (exp(in_float32(x) * -1) + 1); }

constexpr Value softplus(const Value& x) { return maximum(x, 0) + log_of_one_plus(exp(-abs(x))); }

}  // namespace detail::formula::bodies
BRCTILE_END_NAMESPACE
