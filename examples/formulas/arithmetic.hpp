#pragma once

#include <brctile/formula.hpp>

// Arithmetic operators. An operator's name is CANN's, and so is the order of its inputs.

namespace formulas {

using brctile::Attribute;
using brctile::IntegerAttribute;
using brctile::Scalar;
using brctile::Value;

/// Also AddV2, and BiasAdd, whose host sets the bias's `first_axis`.
constexpr Value add(Value x, Value y) { return x + y; }
constexpr Value sub(Value x, Value y) { return x - y; }
/// Also Ger, whose host sets the `first_axis` of its inputs to 0 and 1.
constexpr Value mul(Value x, Value y) { return x * y; }
/// On integers, the output's type chooses between the true quotient and the truncated one.
constexpr Value real_div(Value x, Value y) { return if_floating_output(x / y, trunc_divide(x, y)); }
constexpr Value truncate_div(Value x, Value y) { return trunc_divide(x, y); }

// Div, FloorDiv and DivNoNan divide floats and integers by different rules. Each formula serves
// both, and `_of_integers` names its rule for integers alone.

constexpr Value div_of_integers(Value x, Value y) { return floor_divide(x, y); }
constexpr Value floor_div_of_integers(Value x, Value y) { return floor_divide(x, y); }
constexpr Value div_no_nan_of_integers(Value x, Value y) {
  return where(y == 0, 0, trunc_divide(x, y));
}

constexpr Value div(Value x, Value y) { return if_floating(x + y, x / y, div_of_integers(x, y)); }
constexpr Value floor_div(Value x, Value y) {
  return if_floating(x + y, floor(x / y), floor_div_of_integers(x, y));
}
constexpr Value div_no_nan(Value x, Value y) {
  return if_floating(x + y, where(y == 0, 0, x / y), div_no_nan_of_integers(x, y));
}

constexpr Value mul_no_nan(Value x, Value y) { return where(y == 0, 0, x * y); }

/// Also TruncateMod.
constexpr Value mod(Value x, Value y) { return fmod(x, y); }

constexpr Value floor_mod(Value x, Value y) { return remainder(x, y); }

/// CANN lets `scale` be a tensor. Its usual callers pass one number, which takes no tile here.
constexpr Value addcmul(Value x, Value a, Value b, Scalar scale) { return x + scale * a * b; }
constexpr Value addcdiv(Value x, Value a, Value b, Scalar scale) { return x + scale * (a / b); }

/// `column` starts on axis 0 and `row` on axis 1. With a `beta` of 0, a NaN in `x` is ignored.
constexpr Value addr(Value x, Value column, Value row, Scalar beta, Scalar alpha) {
  return where(beta == 0, 0, beta * x) + alpha * (column * row);
}

/// As in CANN, integers go through float32 and are then truncated.
constexpr Value axpy(Value x, Value y, Attribute alpha) {
  return if_floating_output(x + alpha * y, trunc(x + alpha * y));
}
/// This one is exact for all integers.
constexpr Value axpy_of_integers(Value x, Value y, IntegerAttribute alpha) { return x + alpha * y; }
constexpr Value axpy_v2(Value x, Value y, Value alpha) { return x + alpha * y; }
constexpr Value fused_mul_add(Value a, Value b, Value c) { return a * b + c; }
constexpr Value fused_mul_add_add(Value a, Value b, Value c, Value d) { return a * b + c + d; }
constexpr Value squared_difference(Value x, Value y) { return (x - y) * (x - y); }
constexpr Value power(Value base, Value exponent) { return pow(base, exponent); }
constexpr Value atan2(Value y, Value x) { return brctile::math::atan2(y, x); }

/// Each half of the way is measured from its own end, so that both ends are exact.
constexpr Value lerp(Value start, Value end, Value weight) {
  return where(weight < 0.5, start + weight * (end - start), end - (end - start) * (1 - weight));
}

/// With a scale of 1 and a shift of 0, the logarithm of base^x + base^y. CANN applies those two to
/// the distance between the inputs only. The host passes the natural logarithm of the base, which
/// is 1 for CANN's default.
constexpr Value log_add_exp(Value x, Value y, Attribute log_base, Attribute scale,
                            Attribute shift) {
  const Value distance = where(x == y, 0, abs(x - y));  // Equal infinities have no difference.
  return maximum(x, y) + log1p(exp((shift - scale * distance) * log_base)) / log_base;
}

}  // namespace formulas
