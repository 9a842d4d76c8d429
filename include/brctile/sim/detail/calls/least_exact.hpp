#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "numbers.hpp"

// What `Rules::least_exact` makes of one lane of Div, Sqrt, Exp or Ln.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

template <class T>
double flushed(T lane) {
  const double number = static_cast<float>(lane);
  const double least_normal = sizeof(T) == 2 ? 0x1p-14 : 0x1p-126;
  return std::fabs(number) < least_normal ? std::copysign(0.0, number) : number;
}

/// `T` is half or float. The choice depends only on `exact`, because a chip gives the same result
/// for the same operands.
template <class T>
T either_neighbour(double exact) {
  using Bits = std::conditional_t<sizeof(T) == 2, std::uint16_t, std::uint32_t>;
  T result = static_cast<T>(exact);
  const double nearest = static_cast<float>(result);
  const bool takes_other = (same_bits<std::uint64_t>(exact) * 0x9E3779B97F4A7C15 >> 63) != 0;
  if (takes_other && std::isfinite(nearest) && !equal(nearest, exact)) {
    const int step = std::fabs(nearest) < std::fabs(exact) ? 1 : -1;
    result = same_bits<T>(static_cast<Bits>(same_bits<Bits>(result) + step));
  }
  return static_cast<T>(flushed(result));
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
