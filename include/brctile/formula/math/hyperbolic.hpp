#pragma once

#include "logarithms.hpp"

// The hyperbolic functions and their inverses. tanh is in saturating.hpp.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// exp(|x|) / 2, which overflows later than exp(|x|) does.
constexpr Value half_growth(const Value& x) {
  const Value root = exp(abs(x) * 0.5);
  return root * 0.5 * root;
}

/// log(1 + near) for a moderate x, and log(2 x) for one whose square may overflow.
constexpr Value area_from(const Value& x, const Value& near) {
  const Value is_large = x > 0x1p26;
  return called(log1p_function, where(is_large, x, near)) + where(is_large, ln_2, 0.0);
}

inline constexpr Function sinh_function{
    "sinh", 64, [](Real x, Real) { return __builtin_sinhl(x); },
    [](const Value& x, const Value&) {
      constexpr double taylor[] = {1.0 / 362880, 1.0 / 5040, 1.0 / 120, 1.0 / 6, 1};
      const Value growth = half_growth(x);
      return where(abs(x) < 1, x * polynomial(x * x, taylor),
                   with_sign_of(growth - 0.25 / growth, x));
    }};

inline constexpr Function cosh_function{
    "cosh", 65, [](Real x, Real) { return __builtin_coshl(x); },
    [](const Value& x, const Value&) { return half_growth(x) + 0.25 / half_growth(x); }};

inline constexpr Function asinh_function{
    "asinh", 66, [](Real x, Real) { return __builtin_asinhl(x); },
    [](const Value& x, const Value&) {
      return with_sign_of(area_from(abs(x), abs(x) + x * x / (sqrt(x * x + 1) + 1)), x);
    }};

inline constexpr Function acosh_function{
    "acosh", 67, [](Real x, Real) { return __builtin_acoshl(x); },
    [](const Value& x, const Value&) { return area_from(x, x - 1 + sqrt(x - 1) * sqrt(x + 1)); }};

inline constexpr Function atanh_function{
    "atanh", 68, [](Real x, Real) { return __builtin_atanhl(x); },
    [](const Value& x, const Value&) {
      return with_sign_of(called(log1p_function, abs(x) * 2 / (-abs(x) + 1)) * 0.5, x);
    }};

}  // namespace detail::formula

namespace math {

template <class = void>
constexpr Value sinh(const AnyValue& x) {
  return called(detail::formula::sinh_function, x);
}

template <class = void>
constexpr Value cosh(const AnyValue& x) {
  return called(detail::formula::cosh_function, x);
}

template <class = void>
constexpr Value asinh(const AnyValue& x) {
  return called(detail::formula::asinh_function, x);
}

template <class = void>
constexpr Value acosh(const AnyValue& x) {
  return called(detail::formula::acosh_function, x);
}

template <class = void>
constexpr Value atanh(const AnyValue& x) {
  return called(detail::formula::atanh_function, x);
}

}  // namespace math

BRCTILE_END_NAMESPACE
