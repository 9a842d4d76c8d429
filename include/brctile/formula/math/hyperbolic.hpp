#pragma once

#include "logarithms.hpp"

// The hyperbolic functions and their inverses. The coefficients of tanh are our own fit.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula::bodies {

/// exp(|x|) / 2, which overflows later than exp(|x|) does.
constexpr Value half_growth(const Value& x) {
  const Value root = exp(abs(x) * 0.5);
  return root * 0.5 * root;
}

/// log(1 + near) for a moderate x, and log(2 x) for one whose square may overflow.
constexpr Value area_from(const Value& x, const Value& near) {
  const Value is_large = x > 0x1p26;
  return log1p(where(is_large, x, near)) + where(is_large, ln_2, 0.0);
}

constexpr Value sinh(const Value& x) {
  constexpr double taylor[] = {1.0 / 362880, 1.0 / 5040, 1.0 / 120, 1.0 / 6, 1};
  const Value growth = half_growth(x);
  return where(abs(x) < 1, x * polynomial(x * x, taylor), with_sign_of(growth - 0.25 / growth, x));
}

constexpr Value cosh(const Value& x) { return half_growth(x) + 0.25 / half_growth(x); }

constexpr Value tanh(const Value& x) {
  constexpr double numerator[] = {0.0179418373, 25.6123085, 4162.30491, 156429.309, 1162991.57};
  constexpr double denominator[] = {1, 398.162328, 30461.2278, 544093.107, 1162991.58};
  return odd_rational(x, 9, numerator, denominator);
}

constexpr Value asinh(const Value& x) {
  return with_sign_of(area_from(abs(x), abs(x) + x * x / (sqrt(x * x + 1) + 1)), x);
}

constexpr Value acosh(const Value& x) { return area_from(x, x - 1 + sqrt(x - 1) * sqrt(x + 1)); }

constexpr Value atanh(const Value& x) {
  return with_sign_of(log1p(abs(x) * 2 / (-abs(x) + 1)) * 0.5, x);
}

}  // namespace detail::formula::bodies
BRCTILE_END_NAMESPACE
