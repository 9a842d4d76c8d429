#pragma once

#include <brctile/formula.hpp>

// Comparisons, logic, and the operators that choose between values.

namespace formulas {

using brctile::Attribute;
using brctile::IntegerAttribute;
using brctile::Scalar;
using brctile::Value;

constexpr Value equal(Value x, Value y) { return x == y; }
constexpr Value not_equal(Value x, Value y) { return x != y; }
constexpr Value less(Value x, Value y) { return x < y; }
constexpr Value less_equal(Value x, Value y) { return x <= y; }
constexpr Value greater(Value x, Value y) { return x > y; }
constexpr Value greater_equal(Value x, Value y) { return x >= y; }

constexpr Value is_close(Value x, Value y, Attribute rtol, Attribute atol,
                         IntegerAttribute equal_nan) {
  const Value distance = abs(1.0 * x - y);  // In float32, so that integers cannot wrap.
  return x == y || (isfinite(y) && distance <= atol + rtol * abs(1.0 * y)) ||
         (equal_nan && isnan(x) && isnan(y));
}

constexpr Value logical_and(Value x, Value y) { return x && y; }
constexpr Value logical_or(Value x, Value y) { return x || y; }
constexpr Value bitwise_and(Value x, Value y) { return x & y; }
constexpr Value bitwise_or(Value x, Value y) { return x | y; }
constexpr Value bitwise_xor(Value x, Value y) { return x ^ y; }

/// For an unsigned type and a count past the width, this gives 0 where CANN gives the top bit.
constexpr Value right_shift(Value x, Value count) { return x >> maximum(count, 0); }

constexpr Value larger(Value x, Value y) { return maximum(x, y); }
constexpr Value smaller(Value x, Value y) { return minimum(x, y); }
constexpr Value clip_by_value(Value x, Value low, Value high) {
  return maximum(minimum(x, high), low);
}
constexpr Value clip_by_value_v2(Value x, Value low, Value high) { return clamp(x, low, high); }

/// SelectV2. Also Select, whose host sets the condition's `first_axis` to 0.
constexpr Value select(Value condition, Value x, Value y) { return where(condition, x, y); }
constexpr Value masked_fill(Value x, Value mask, Scalar value) { return where(mask, value, x); }

}  // namespace formulas
