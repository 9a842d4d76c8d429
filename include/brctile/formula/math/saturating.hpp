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

// The coefficients are those of Eigen's float32 approximations. The limits lie a little past
// Eigen's, where each quotient is above 1, so that a large argument gives exactly 1.

inline constexpr Function erf_function{
    "erf", 36, [](Real x, Real) { return __builtin_erfl(x); },
    [](const Value& x, const Value&) {
      constexpr double numerator[] = {-2.72614225801306e-10, 2.77068142495902e-08,
                                      -2.10102402082508e-06, -5.69250639462346e-05,
                                      -7.34990630326855e-04, -2.95459980854025e-03,
                                      -1.60960333262415e-02};
      constexpr double denominator[] = {-1.45660718464996e-05, -2.13374055278905e-04,
                                        -1.68282697438203e-03, -7.37332916720468e-03,
                                        -1.42647390514189e-02};
      return odd_rational(x, 4.25, numerator, denominator);
    }};

inline constexpr Function tanh_function{
    "tanh", 37, [](Real x, Real) { return __builtin_tanhl(x); },
    [](const Value& x, const Value&) {
      constexpr double numerator[] = {
          -2.76076847742355e-16, 2.00018790482477e-13, -8.60467152213735e-11, 5.12229709037114e-08,
          1.48572235717979e-05,  6.37261928875436e-04, 4.89352455891786e-03};
      constexpr double denominator[] = {1.19825839466702e-06, 1.18534705686654e-04,
                                        2.26843463243900e-03, 4.89352518554385e-03};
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
