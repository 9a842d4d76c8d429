#pragma once

#include <cmath>
#include <cstdint>
#include <functional>

#include "../formula/math/basic.hpp"

// What each primitive means for numbers, before its result is rounded or wraps.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The low 64 bits of a whole number.
inline std::uint64_t low_bits_of(long double whole) {
  const long double rest = std::fabs(whole) < 0x1p64L ? whole
                           : std::isfinite(whole)     ? std::fmod(whole, 0x1p64L)
                                                      : 0;
  const auto size = static_cast<std::uint64_t>(std::fabs(rest));
  return rest < 0 ? 0 - size : size;
}

struct Meaning {
  formula::Op op;
  long double (*of)(long double a, long double b);
};

namespace meanings {

using formula::Op;
using formula::Real;

template <class Operator>
Real with(Real a, Real b) {
  return Operator()(a, b);
}

template <class Operator>
Real on_bits(Real a, Real b) {
  return static_cast<std::int64_t>(Operator()(low_bits_of(a), low_bits_of(b)));
}

template <class Operator>
Real on_truths(Real a, Real b) {
  return Operator()(std::not_equal_to<>()(a, 0), std::not_equal_to<>()(b, 0));
}

/// Unlike a / b, it is exact for integers of 64 bits.
inline Real quotient(Real a, Real b) { return std::isnormal(b) ? (a - std::fmod(a, b)) / b : 0; }

/// A count outside 0 to 63 shifts all bits out of any type.
inline int places(Real count) { return count >= 0 && count < 64 ? static_cast<int>(count) : 64; }

inline constexpr Meaning rows[] = {
    {Op::add, with<std::plus<>>},
    {Op::subtract, with<std::minus<>>},
    {Op::multiply, with<std::multiplies<>>},
    {Op::divide, with<std::divides<>>},
    {Op::exact_divide, with<std::divides<>>},
    {Op::negate, [](Real a, Real) { return -a; }},
    {Op::minimum, formula::bodies::exact_minimum},
    {Op::maximum, formula::bodies::exact_maximum},
    {Op::abs, [](Real a, Real) { return std::fabs(a); }},
    {Op::sqrt, [](Real a, Real) { return std::sqrt(a); }},
    // These two go through double as the simulator's calls do, so that the bits are the same.
    {Op::exp, [](Real a, Real) -> Real { return std::exp(static_cast<double>(a)); }},
    {Op::log, [](Real a, Real) -> Real { return std::log(static_cast<double>(a)); }},
    {Op::floor, [](Real a, Real) { return std::floor(a); }},
    {Op::ceil, [](Real a, Real) { return std::ceil(a); }},
    {Op::trunc, [](Real a, Real) { return std::trunc(a); }},
    {Op::round, [](Real a, Real) { return std::nearbyint(a); }},
    {Op::quotient, quotient},
    {Op::floored_quotient,
     [](Real a, Real b) { return quotient(a, b) - (std::fmod(a, b) * b < 0 ? 1 : 0); }},
    {Op::remainder, [](Real a, Real b) { return std::isnormal(b) ? std::fmod(a, b) : 0; }},
    {Op::less, with<std::less<>>},
    {Op::less_equal, with<std::less_equal<>>},
    {Op::greater, with<std::greater<>>},
    {Op::greater_equal, with<std::greater_equal<>>},
    {Op::equal, with<std::equal_to<>>},
    {Op::not_equal, with<std::not_equal_to<>>},
    {Op::logical_and, on_truths<std::logical_and<>>},
    {Op::logical_or, on_truths<std::logical_or<>>},
    {Op::logical_not, [](Real a, Real) { return with<std::equal_to<>>(a, 0); }},
    {Op::bit_and, on_bits<std::bit_and<>>},
    {Op::bit_or, on_bits<std::bit_or<>>},
    {Op::bit_xor, on_bits<std::bit_xor<>>},
    {Op::bit_not, [](Real a, Real) { return -1 - a; }},
    {Op::shift_left, [](Real a, Real b) { return std::ldexp(a, places(b)); }},
    {Op::shift_right, [](Real a, Real b) { return std::floor(std::ldexp(a, -places(b))); }},
};

inline constexpr formula::ByOp<Meaning> by_op{rows};

}  // namespace meanings

/// `op` computes with one or two numbers. With one, it ignores `b`.
inline long double meaning_of(formula::Op op, long double a, long double b) {
  return meanings::by_op[op].of(a, b);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
