#pragma once

#include "math/angles.hpp"
#include "math/division.hpp"
#include "math/hyperbolic.hpp"
#include "math/networks.hpp"
#include "math/power.hpp"
#include "math/rows.hpp"

// The list of the functions that a formula can call. docs/functions.md describes them.
//
// A row has the name, the number of operands, the meaning for the numbers x, y and z, and then the
// fields of `Function` from `accuracy` on. The body is the function of that name in math/. The list
// is a macro, because argument-dependent lookup needs a C++ function for each name.

// clang-format off
#define BRCTILE_DETAIL_FUNCTIONS(ROW) \
  ROW(where, 3, x <= 0 && x >= 0 ? z : y, {0}, in_place) \
  ROW(minimum, 2, exact_minimum(x, y), {0}, in_place) \
  ROW(maximum, 2, exact_maximum(x, y), {0}, in_place) \
  ROW(clamp, 3, exact_minimum(exact_maximum(x, y), z), {0}, in_place) \
  ROW(abs, 1, __builtin_fabsl(x), {0}, in_place) \
  ROW(floor, 1, __builtin_floorl(x), {0}, in_place) \
  ROW(ceil, 1, __builtin_ceill(x), {0}, in_place) \
  ROW(trunc, 1, __builtin_truncl(x), {0}, in_place) \
  ROW(round, 1, __builtin_rintl(x), {0}, in_place) \
  ROW(sign, 1, (x > 0) - (x < 0), {0}, takes_integers | has_steps, integer_sign) \
  ROW(copysign, 2, __builtin_copysignl(x, y), {0}, reads_sign) \
  ROW(isnan, 1, __builtin_isnan(x) != 0, {0}, in_place) \
  ROW(isinf, 1, __builtin_isinf(x) != 0, {0}, in_place) \
  ROW(isfinite, 1, __builtin_isfinite(x) != 0, {0}, in_place) \
  ROW(fmod, 2, __builtin_fmodl(x, y), {0}, division, integer_fmod) \
  ROW(fast_fmod, 2, __builtin_fmodl(x, y), {0, {-1000, 1000}, {0x1p-12, infinity}}, division, integer_fmod) \
  ROW(remainder, 2, exact_remainder(x, y), {0.5}, division, integer_remainder) \
  ROW(floor_divide, 2, exact_floor_divide(x, y), {0}, division, integer_floor_divide) \
  ROW(trunc_divide, 2, __builtin_truncl(x / y), {0}, division, integer_trunc_divide) \
  ROW(sqrt, 1, __builtin_sqrtl(x), {1, {0x1p-126, infinity}}, in_place) \
  ROW(rsqrt, 1, 1 / __builtin_sqrtl(x), {4}) \
  ROW(hypot, 2, __builtin_hypotl(x, y), {4}) \
  ROW(pow, 2, __builtin_powl(x, y), {8}, takes_integers | is_power | loses_tiny_results, integer_power) \
  ROW(exp, 1, __builtin_expl(x), {1}, in_place | loses_tiny_results) \
  ROW(exp2, 1, __builtin_exp2l(x), {2}) \
  ROW(expm1, 1, __builtin_expm1l(x), {5}) \
  ROW(log, 1, __builtin_logl(x), {1}) \
  ROW(log2, 1, __builtin_log2l(x), {3}) \
  ROW(log10, 1, __builtin_log10l(x), {3}) \
  ROW(log1p, 1, __builtin_log1pl(x), {4}) \
  ROW(logaddexp, 2, exact_logaddexp(x, y), {40, {0, infinity}}, loses_tiny_results) \
  ROW(sin, 1, __builtin_sinl(x), {4, {-100, 100}}, 0, nullptr, sine_range) \
  ROW(cos, 1, __builtin_cosl(x), {4, {-100, 100}}, 0, nullptr, sine_range) \
  ROW(tan, 1, __builtin_tanl(x), {6, {-100, 100}}, 0, nullptr, tangent_range) \
  ROW(asin, 1, __builtin_asinl(x), {6}) \
  ROW(acos, 1, __builtin_acosl(x), {6}) \
  ROW(atan, 1, __builtin_atanl(x), {5}) \
  ROW(atan2, 2, __builtin_atan2l(x, y), {5}) \
  ROW(sinh, 1, __builtin_sinhl(x), {7}) \
  ROW(cosh, 1, __builtin_coshl(x), {5}) \
  ROW(tanh, 1, __builtin_tanhl(x), {7}) \
  ROW(asinh, 1, __builtin_asinhl(x), {5}) \
  ROW(acosh, 1, __builtin_acoshl(x), {5}) \
  ROW(atanh, 1, __builtin_atanhl(x), {5}) \
  ROW(erf, 1, __builtin_erfl(x), {8}, loses_tiny_results) \
  ROW(erfc, 1, __builtin_erfcl(x), {100}, loses_tiny_results) \
  ROW(erfinv, 1, exact_erfinv(x), {8}) \
  ROW(sigmoid, 1, 1 / (1 + __builtin_expl(-x)), {4}, loses_tiny_results) \
  ROW(silu, 1, x / (1 + __builtin_expl(-x)), {4}, loses_tiny_results) \
  ROW(gelu, 1, x * __builtin_erfcl(-x * root_of_half) / 2, {100}, loses_tiny_results) \
  ROW(gelu_tanh, 1, x / (1 + __builtin_expl(-gelu_slope * (x + 0.044715 * x * x * x))), {250}, loses_tiny_results) \
  ROW(softplus, 1, exact_logaddexp(x, 0), {6}, loses_tiny_results) \
  ROW(row_sum, 1, x + 0, {0}, in_place | along_rows) \
  ROW(row_mean, 1, x + 0, {0}, in_place | along_rows) \
  ROW(row_max, 1, x, {0}, in_place | along_rows) \
  ROW(row_min, 1, x, {0}, in_place | along_rows)
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.

/// The parameters of a function of so many operands. Without a type, they are its arguments.
#define BRCTILE_DETAIL_OPERANDS_1(Type) Type x
#define BRCTILE_DETAIL_OPERANDS_2(Type) Type x, Type y
#define BRCTILE_DETAIL_OPERANDS_3(Type) Type x, Type y, Type z

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula::bodies {

inline constexpr unsigned division = takes_integers | has_steps | divides;

// Each row is an object of its own, so that a program holds only the functions that it calls.
// clang-format off
#define BRCTILE_DETAIL_FUNCTION(name, operands, meaning, ...) \
  inline constexpr Function name##_function{ \
      #name, operands, \
      [](Real x, [[maybe_unused]] Real y, [[maybe_unused]] Real z) -> Real { return meaning; }, \
      [](const Value& x, [[maybe_unused]] const Value& y, [[maybe_unused]] const Value& z) { \
        return name(BRCTILE_DETAIL_OPERANDS_##operands()); \
      }, \
      __VA_ARGS__};
// clang-format on
BRCTILE_DETAIL_FUNCTIONS(BRCTILE_DETAIL_FUNCTION)
#undef BRCTILE_DETAIL_FUNCTION

#define BRCTILE_DETAIL_FUNCTION(name, ...) &name##_function,
inline constexpr const Function* all_functions[] = {
    BRCTILE_DETAIL_FUNCTIONS(BRCTILE_DETAIL_FUNCTION)};
#undef BRCTILE_DETAIL_FUNCTION

}  // namespace detail::formula::bodies

namespace math {

#define BRCTILE_DETAIL_FUNCTION(name, operands, ...)                                               \
  template <class = void>                                                                          \
  constexpr Value name(BRCTILE_DETAIL_OPERANDS_##operands(const AnyValue&)) {                      \
    return called(detail::formula::bodies::name##_function, BRCTILE_DETAIL_OPERANDS_##operands()); \
  }
BRCTILE_DETAIL_FUNCTIONS(BRCTILE_DETAIL_FUNCTION)
#undef BRCTILE_DETAIL_FUNCTION

}  // namespace math

// NOLINTEND(bugprone-macro-parentheses)

// These are in `brctile` too. The others are not, because after `using namespace brctile` a name
// such as `gelu` would clash with a user's formula of that name.
// NOLINTBEGIN(misc-unused-using-decls)
using math::abs, math::ceil, math::erf, math::exp, math::floor, math::floor_divide, math::fmod,
    math::log, math::maximum, math::minimum, math::pow, math::sigmoid, math::sqrt, math::tanh,
    math::trunc, math::trunc_divide, math::where;
// NOLINTEND(misc-unused-using-decls)

BRCTILE_END_NAMESPACE
