#pragma once

#include <brctile/formula.hpp>

// Quantisers. The conversion to the output's type does the last rounding, and saturates.

namespace formulas {

using brctile::Value;

/// For an int8 or uint8 output.
constexpr Value quantize(Value x, Value scale, Value zero_point) {
  return round(x / scale) + zero_point;
}

/// For an output of float8_e4m3fn, float8_e5m2 or hifloat8.
constexpr Value quantize_to_float8(Value x, Value scale) { return x / scale; }

}  // namespace formulas
