#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

// The vendor's rounding helpers. Both arguments have one type. With a divisor of 0, a division
// gives the dividend, and an alignment gives 0.

namespace Ops::Base {

/// Despite its name, it rounds towards zero.
template <class T>
T FloorDiv(T value, T divisor) {
  return divisor == 0 ? value : static_cast<T>(value / divisor);
}

template <class T>
T CeilDiv(T value, T divisor) {
  const bool rounds_up = divisor != 0 && value % divisor != 0 && (value > 0) == (divisor > 0);
  return static_cast<T>(FloorDiv(value, divisor) + (rounds_up ? 1 : 0));
}

template <class T>
T FloorAlign(T value, T unit) {
  return static_cast<T>(FloorDiv(value, unit) * unit);
}

/// Stops at the largest number of the type.
template <class T>
T CeilAlign(T value, T unit) {
  constexpr T largest = std::numeric_limits<T>::max();
  const T units = CeilDiv(value, unit);
  return units > FloorDiv(largest, unit) ? largest : static_cast<T>(units * unit);
}

}  // namespace Ops::Base
