#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "elements.hpp"

// Whether a result is right. Floating results follow the vendor's mixed tolerance standard.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// One result of the reference.
struct Expected {
  Exact number = 0;
  bool is_integer = false;  ///< Whether the reference returned an integer type.

  Expected() = default;
  template <class T>
  explicit Expected(T result)
      : number(static_cast<sim::detail::Computed<T>>(result)), is_integer(std::is_integral_v<T>) {}
};

enum class Closeness : std::uint8_t {
  right,
  loose,  ///< Outside the tolerance, as at most 1% of the elements may be.
  wrong,
};

/// The expected number as an output of that type holds it.
inline Exact as_stored(const ElementType& type, Expected expected, bool integer_inputs) {
  const Exact number = expected.number;
  if (type.dtype == DType::boolean) {
    return sim::detail::equal(number, Exact{0}) ? 0 : 1;
  }
  if (type.is_floating()) {
    std::uint8_t bytes[8];
    type.write(bytes, number);
    return type.read(bytes);
  }
  // Integer arithmetic wraps; a floating result is rounded, and saturates.
  if (expected.is_integer || (integer_inputs && sim::detail::equal(number, std::trunc(number)))) {
    const Exact period = type.highest - type.lowest + 1;
    const Exact rest = std::fmod(number, period);
    return rest < type.lowest ? rest + period : rest > type.highest ? rest - period : rest;
  }
  return std::isnan(number) ? 0 : std::clamp(std::nearbyint(number), type.lowest, type.highest);
}

inline Closeness judge(const ElementType& type, Exact actual, Expected expected,
                       bool integer_inputs) {
  const Exact stored = as_stored(type, expected, integer_inputs);
  if (sim::detail::equal(actual, stored) || (std::isnan(actual) && std::isnan(stored))) {
    return Closeness::right;
  }
  if (!type.is_floating()) {
    // A floating reference says nothing exact about integers beyond 2^53, or a division by zero.
    const bool unknown =
        integer_inputs && !expected.is_integer && !(std::fabs(expected.number) < 0x1p53L);
    return unknown ? Closeness::right : Closeness::wrong;
  }
  if (!std::isfinite(actual) || !std::isfinite(expected.number)) {
    return Closeness::wrong;
  }
  const Exact error = std::fabs(actual - expected.number);
  const Exact tolerance = std::ldexp(Exact{1}, -std::min(type.digits - 1, 13));
  if (error <= tolerance * (1 + std::fabs(expected.number))) {
    return Closeness::right;
  }
  const Exact last_place = std::ldexp(std::fabs(expected.number), 1 - type.digits);
  return error <= std::max(type.bytes() == 2 ? 0.1L : 0.01L, 32 * last_place) ? Closeness::loose
                                                                              : Closeness::wrong;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
