#pragma once

#include "../function.hpp"

// The functions that level off at both ends: erf, tanh and sigmoid.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// x P(x^2) / Q(x^2), for an odd function that has reached 1 at `limit`. Unlike a form built on
/// Exp, it keeps its relative accuracy near 0.
template <int Above, int Below>
constexpr Value odd_rational(const Value& argument, double limit, const double (&numerator)[Above],
                             const double (&denominator)[Below]) {
  const Value x = clamped(argument, limit);
  const Value square = x * x;
  return clamped(x * (polynomial(square, numerator) / polynomial(square, denominator)), 1);
}

// The coefficients are our own fits. Each denominator starts with 1, which saves a call. At each
// limit the quotient is several ULP above 1, so that a large argument gives exactly 1.

inline constexpr Function erf_function{
    "erf", 36, [](Real x, Real) { return __builtin_erfl(x); },
    [](const Value& x, const Value&) {
      constexpr double numerator[] = {0.055653599, 7.17911987, 87.3517246,
                                      1293.56572,  4557.61798, 28054.5992};
      constexpr double denominator[] = {1,         27.8070162, 359.661448,
                                        2769.0377, 12326.658,  24862.7414};
      return odd_rational(x, 4.25, numerator, denominator);
    }};

inline constexpr Function tanh_function{
    "tanh", 37, [](Real x, Real) { return __builtin_tanhl(x); },
    [](const Value& x, const Value&) {
      constexpr double numerator[] = {0.0179418373, 25.6123085, 4162.30491, 156429.309, 1162991.57};
      constexpr double denominator[] = {1, 398.162328, 30461.2278, 544093.107, 1162991.58};
      return odd_rational(x, 9, numerator, denominator);
    }};

inline constexpr Function sigmoid_function{
    "sigmoid", 38, [](Real x, Real) { return 1 / (1 + __builtin_expl(-x)); },
    [](const Value& x, const Value&) { return 1 / (exp(x * -1) + 1); }};

}  // namespace detail::formula

constexpr Value erf(const Value& a) { return called(detail::formula::erf_function, a); }
constexpr Value tanh(const Value& a) { return called(detail::formula::tanh_function, a); }
constexpr Value sigmoid(const Value& a) { return called(detail::formula::sigmoid_function, a); }

BRCTILE_END_NAMESPACE
