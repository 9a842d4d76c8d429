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
constexpr Value real_div(Value x, Value y) { return x / y; }
constexpr Value truncate_div(Value x, Value y) { return trunc_divide(x, y); }

/// Div and FloorDiv divide floats and integers by different rules, so each has a formula for both.
constexpr Value div(Value x, Value y) { return x / y; }
constexpr Value div_of_integers(Value x, Value y) { return trunc_divide(x, y); }
constexpr Value floor_div(Value x, Value y) { return floor(x / y); }
constexpr Value floor_div_of_integers(Value x, Value y) { return floor_divide(x, y); }
constexpr Value div_no_nan(Value x, Value y) { return where(y == 0, 0, x / y); }
constexpr Value div_no_nan_of_integers(Value x, Value y) {
  return where(y == 0, 0, trunc_divide(x, y));
}
constexpr Value mul_no_nan(Value x, Value y) { return where(y == 0, 0, x * y); }

/// Also TruncateMod.
constexpr Value mod(Value x, Value y) { return fmod(x, y); }

constexpr Value floor_mod(Value x, Value y) {
  const Value rest = fmod(x, y);
  return where(rest != 0 && (rest < 0) != (y < 0), rest + y, rest);
}

constexpr Value addcmul(Value x, Value a, Value b, Scalar scale) { return x + scale * a * b; }
constexpr Value addcdiv(Value x, Value a, Value b, Scalar scale) { return x + scale * (a / b); }

/// `column` starts on axis 0 and `row` on axis 1. With a `beta` of 0, a NaN in `x` is ignored.
constexpr Value addr(Value x, Value column, Value row, Scalar beta, Scalar alpha) {
  return where(beta == 0, 0, beta * x) + alpha * (column * row);
}

constexpr Value axpy(Value x, Value y, Attribute alpha) { return x + alpha * y; }
/// A floating `alpha` would take the integers through float32.
constexpr Value axpy_of_integers(Value x, Value y, IntegerAttribute alpha) { return x + alpha * y; }
constexpr Value axpy_v2(Value x, Value y, Value alpha) { return x + alpha * y; }
constexpr Value fused_mul_add(Value a, Value b, Value c) { return a * b + c; }
constexpr Value fused_mul_add_add(Value a, Value b, Value c, Value d) { return a * b + c + d; }
constexpr Value squared_difference(Value x, Value y) { return (x - y) * (x - y); }
constexpr Value power(Value base, Value exponent) { return pow(base, exponent); }

/// Each half of the way is measured from its own end, so that both ends are exact.
constexpr Value lerp(Value start, Value end, Value weight) {
  return where(abs(weight) < 0.5, start + weight * (end - start),
               end - (end - start) * (1 - weight));
}

/// The logarithm of base^(scale * x + shift) + base^(scale * y + shift). The host passes the
/// natural logarithm of the base, which is 1 for CANN's default.
constexpr Value log_add_exp(Value x, Value y, Attribute log_base, Attribute scale,
                            Attribute shift) {
  const Value a = scale * x + shift;
  const Value b = scale * y + shift;
  const Value distance = where(a == b, 0, abs(a - b));  // Equal infinities have no difference.
  return maximum(a, b) + log(1 + exp(-distance * log_base)) / log_base;
}

}  // namespace formulas
