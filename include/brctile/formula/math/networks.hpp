#pragma once

#include "logarithms.hpp"

// Activations, and the relatives of erf. They keep their relative accuracy in the tails. The
// coefficients are our own fits, which make the largest relative error as small as it can be.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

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

inline constexpr Function erfc_function{"erfc", 69, [](Real x, Real) { return __builtin_erfcl(x); },
                                        [](const Value& x, const Value&) {
                                          const Value tail = upper_tail(x, 1, 1);
                                          return where(x < 0, -tail + 2, tail);
                                        }};

/// The C library has no erfinv. Newton's method comes at it from 0, where it cannot overshoot.
inline Real exact_erfinv(Real x, Real /*none*/) {
  const Real size = __builtin_fabsl(x);
  Real root = size < 1 ? 0 : size <= 1 ? infinity : not_a_number;
  for (Real step = 1; size < 1 && step > 0x1p-40L * root; root += step) {
    step = (size - __builtin_erfl(root)) * 0.886226925452758L * __builtin_expl(root * root);
  }
  return __builtin_copysignl(root, x);
}

inline constexpr Function erfinv_function{
    "erfinv", 70, exact_erfinv, [](const Value& x, const Value&) {
      constexpr double middle[] = {1.85572562e-07, -6.93665051e-06, 7.57399824e-05, -0.000178537655,
                                   -0.00228826291, 0.0115282559,    0.232017228,    0.886226829};
      constexpr double tail[] = {0.00011665741,  -0.000324247991, -4.54305594e-05, 0.00150212778,
                                 -0.00361015012, 0.00568069887,   -0.00763347109,  0.00944605268,
                                 1.0016747,      2.83297679};
      const Value depth = -log_of_normal((-x + 1) * (x + 1));
      const Value far = where(depth != infinity, polynomial(sqrt(depth) - 3, tail), infinity);
      return x * where(depth < 4, polynomial(depth, middle), far);
    }};

inline constexpr Function gelu_function{
    "gelu", 71, [](Real x, Real) { return x * __builtin_erfcl(-x * root_of_half) / 2; },
    [](const Value& x, const Value&) {
      const Value tail = upper_tail(x, root_of_half, 0.5);
      return x * where(x < 0, tail, -tail + 1);
    }};

/// Twice the root of 2 / pi, because (1 + tanh(u)) / 2 is sigmoid(2 u).
inline constexpr double gelu_slope = 1.5957691216057308;

inline constexpr Function gelu_tanh_function{
    "gelu_tanh", 72,
    [](Real x, Real) { return x / (1 + __builtin_expl(-gelu_slope * (x + 0.044715 * x * x * x))); },
    [](const Value& x, const Value&) {
      return x / (exp(x * (x * x * (-gelu_slope * 0.044715) - gelu_slope)) + 1);
    }};

inline constexpr Function silu_function{
    "silu", 73, [](Real x, Real) { return x / (1 + __builtin_expl(-x)); },
    [](const Value& x, const Value&) { return x / (exp(in_float32(x) * -1) + 1); }};

inline constexpr Function softplus_function{
    "softplus", 74, [](Real x, Real) { return logaddexp_function.meaning(x, 0); },
    [](const Value& x, const Value&) { return maximum(x, 0) + log_of_one_plus(exp(-abs(x))); }};

}  // namespace detail::formula

namespace math {

template <class = void>
constexpr Value erfc(const AnyValue& x) {
  return called(detail::formula::erfc_function, x);
}

template <class = void>
constexpr Value erfinv(const AnyValue& x) {
  return called(detail::formula::erfinv_function, x);
}

/// x times the normal distribution function of x.
template <class = void>
constexpr Value gelu(const AnyValue& x) {
  return called(detail::formula::gelu_function, x);
}

/// PyTorch's GELU with `approximate` set to "tanh".
template <class = void>
constexpr Value gelu_tanh(const AnyValue& x) {
  return called(detail::formula::gelu_tanh_function, x);
}

/// x * sigmoid(x)
template <class = void>
constexpr Value silu(const AnyValue& x) {
  return called(detail::formula::silu_function, x);
}

/// log(1 + exp(x))
template <class = void>
constexpr Value softplus(const AnyValue& x) {
  return called(detail::formula::softplus_function, x);
}

}  // namespace math

BRCTILE_END_NAMESPACE
