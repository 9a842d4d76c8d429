#pragma once

#include "../function.hpp"

// Functions whose results are never rounded.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

inline constexpr Function sign_function = with_steps(
    {"sign", 47, [](Real x, Real) -> Real { return x > 0   ? 1
                                                   : x < 0 ? -1
                                                           : 0; },
     [](const Value& x, const Value&) { return where(x < 0, -1.0, where(x > 0, 1.0, 0.0)); },
     [](const Value& x, const Value&) { return maximum(minimum(x, 1), -1); }});

inline constexpr Function copysign_function{
    "copysign", 48, [](Real x, Real y) { return __builtin_copysignl(x, y); },
    [](const Value& x, const Value& y) { return with_sign_of(abs(x), y); }};

}  // namespace detail::formula

namespace math {

/// To the nearest whole number, with ties to even.
template <class = void>
constexpr Value round(const AnyValue& x) {
  return applied(detail::formula::Op::round, x);
}

/// -1, 0 or 1. As in PyTorch, a NaN gives 0.
template <class = void>
constexpr Value sign(const AnyValue& x) {
  return called(detail::formula::sign_function, x);
}

template <class = void>
constexpr Value copysign(const AnyValue& x, const AnyValue& sign_source) {
  return called(detail::formula::copysign_function, x, sign_source);
}

/// It is `high` if `low` is above `high`, and it passes a NaN on.
template <class = void>
constexpr Value clamp(const AnyValue& x, const AnyValue& low, const AnyValue& high) {
  return minimum(maximum(x, low), high);
}

template <class = void>
constexpr Value isnan(const AnyValue& x) {
  return applied(detail::formula::Op::not_equal, x, x);
}

template <class = void>
constexpr Value isinf(const AnyValue& x) {
  return abs(x) == detail::formula::infinity;
}

template <class = void>
constexpr Value isfinite(const AnyValue& x) {
  return abs(x) < detail::formula::infinity;
}

}  // namespace math

BRCTILE_END_NAMESPACE
