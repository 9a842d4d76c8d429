#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <type_traits>

#include "../machine/element_types.hpp"

// Arithmetic on one lane, with the chips' special values.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// The type in which a lane is computed. A float holds more than twice the digits of a 16-bit
/// float, so rounding a sum or a product twice does no harm.
template <class T>
using Computed = std::conditional_t<std::is_arithmetic_v<T>, T, float>;

/// Integers wrap, which C++ promises for unsigned ones only.
template <class T>
auto wrapping(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::uint64_t>(value);
  } else {
    return value;
  }
}

template <class T>
bool equal(T a, T b) {
  return std::equal_to<>()(a, b);
}

/// The vendor does not say what an integer division by zero gives. Here it gives all ones. So does
/// a division by the lowest int64, for which the vendor's routine is wrong.
template <class T>
T quotient(T a, T b) {
  if constexpr (std::is_same_v<T, std::int64_t>) {
    if (b == std::numeric_limits<T>::min()) {
      return -1;
    }
  }
  if constexpr (std::is_integral_v<T>) {
    if (b == 0 || (std::is_signed_v<T> && b == static_cast<T>(-1))) {
      return static_cast<T>(b == 0 ? ~std::uint64_t{0} : 0 - wrapping(a));
    }
  }
  return static_cast<T>(a / b);
}

/// NaN wins, and +0 is above -0.
template <class T>
T extreme(T a, T b, bool largest) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(a) || std::isnan(b)) {
      return a + b;
    }
    if (equal(a, b)) {
      return std::signbit(a) == largest ? b : a;
    }
  }
  return (a < b) == largest ? b : a;
}

template <class T>
T magnitude(T a) {
  if constexpr (std::is_integral_v<T>) {
    return a < 0 ? static_cast<T>(0 - wrapping(a)) : a;
  } else {
    return std::fabs(a);
  }
}

/// a * b + c, rounded once.
template <class T, class U>
auto multiply_add(U a, U b, T c) {
  if constexpr (std::is_integral_v<T>) {
    return wrapping(a) * wrapping(b) + wrapping(c);
  } else {
    return static_cast<double>(a) * b + c;
  }
}

/// A signed shift to the left keeps the sign bit, unlike C's.
template <class T>
T shifted_left(T a, std::uint64_t places) {
  constexpr std::uint64_t sign = std::is_signed_v<T> ? std::uint64_t{1} << (8 * sizeof(T) - 1) : 0;
  return static_cast<T>(places > 8 * sizeof(T)
                            ? 0
                            : ((places > 63 ? 0 : wrapping(a) << places) & ~sign) |
                                  (wrapping(a) & sign));
}

template <class T>
T shifted_right(T a, std::uint64_t places) {
  if (places >= 8 * sizeof(T)) {
    return static_cast<T>(std::is_signed_v<T> ? a >> (8 * sizeof(T) - 1) : 0);
  }
  return static_cast<T>(a >> places);
}

template <class T>
T power(T base, T exponent) {
  if constexpr (std::is_integral_v<T>) {
    // With a negative exponent, only 1 and -1 give a whole number; the rest truncate to 0.
    const bool negative = static_cast<std::int64_t>(exponent) < 0;
    std::uint64_t result = negative && magnitude<std::int64_t>(base) != 1 ? 0 : 1;
    std::uint64_t square = wrapping(base);
    for (std::uint64_t bits = wrapping(exponent); bits != 0; bits >>= 1, square *= square) {
      result *= (bits & 1) != 0 ? square : 1;
    }
    return static_cast<T>(result);
  } else {
    return std::pow(base, exponent);
  }
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
