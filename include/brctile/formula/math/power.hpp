#pragma once

#include <cstdint>

#include "../function.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// By squaring. `exponent` is positive.
constexpr Value whole_power(const Value& x, std::uint64_t exponent) {
  if (exponent == 1) {
    return x;
  }
  const Value root = whole_power(x, exponent / 2);
  return exponent % 2 == 0 ? root * root : root * root * x;
}

/// exp(y log |x|), with the signs and the special cases of C's pow.
constexpr Value real_power(const Value& x, const Value& y) {
  const Value size = abs(in_float32(x));
  const Value unsigned_power = where(y == 0 || size == 1, 1.0, exp(y * log(size)));
  const Value is_whole = whole(Op::trunc, y) == y;
  const Value is_odd = is_whole && whole(Op::trunc, y * 0.5) != y * 0.5;
  const Value has_no_root = !is_whole && x < 0 && x > -__builtin_inf();
  return where(has_no_root, __builtin_nan(""),
               where(is_odd, with_sign_of(unsigned_power, x), unsigned_power));
}

constexpr Value float_power(const Value& x, const Value& y) {
  constexpr int most_squared = 16;
  const Node* literal = literal_in(y);
  for (int exponent = 0; literal != nullptr && exponent <= most_squared; ++exponent) {
    if (same_real(literal->real, exponent)) {
      return exponent == 0 ? 1.0 : whole_power(x, exponent);
    }
    if (same_real(literal->real, -exponent)) {
      return 1 / whole_power(x, exponent);
    }
  }
  return real_power(x, y);
}

constexpr Value integer_power(const Value& x, const Value& y) {
  const Node* literal = literal_in(y);
  if (literal == nullptr || literal->integer < 0) {
    return unsupported(x);
  }
  // The result has the type of x, whatever the exponent is. Adding 0 makes an integer of a bool.
  return literal->integer == 0 ? x * 0 + 1 : whole_power(x + 0, literal->integer);
}

inline constexpr Function pow_function{
    "pow", 39, [](long double x, long double y) { return __builtin_powl(x, y); }, float_power,
    integer_power};

}  // namespace detail::formula

/// On integers, the exponent has to be a literal that is not negative.
constexpr Value pow(const Value& a, const Value& b) {
  return called(detail::formula::pow_function, a, b);
}

BRCTILE_END_NAMESPACE
