#pragma once

#include <brctile/formula.hpp>

// Operators that reduce along the last axis.

namespace formulas {

using brctile::Attribute;
using brctile::Halves;
using brctile::Index;
using brctile::Value;
using brctile::Values;

constexpr Value rms_norm(Value x, Value gain, Attribute epsilon) {
  return x * rsqrt(row_mean(x * x) + epsilon) * gain;
}

/// The second output is the sum, which the next layer takes as its residual. `rsqrt` takes five
/// more calls for the sake of subnormal numbers, and `epsilon` rules those out.
constexpr Values<2> add_rms_norm(Value x, Value residual, Value gain, Attribute epsilon) {
  const Value sum = x + residual;
  return {sum * (1 / sqrt(row_mean(sum * sum) + epsilon)) * gain, sum};
}

/// It subtracts the mean first. The mean of the squares would lose all digits to a large mean.
constexpr Value layer_norm(Value x, Value gain, Value bias, Attribute epsilon) {
  return rms_norm(x - row_mean(x), gain, epsilon) + bias;
}

/// Query i sees the keys 0 to i.
constexpr Value causal_softmax(Value score, Index<-2> query, Index<-1> key, Attribute scale) {
  const Value masked = where(key <= query, score * scale, -__builtin_inf());
  const Value weight = exp(masked - row_max(masked));
  return weight / row_sum(weight);
}

constexpr Value log_softmax(Value x) {
  const Value shifted = x - row_max(x);
  return shifted - log(row_sum(exp(shifted)));
}

/// For an int8 output, and a float32 one with the scale of each token. `x / scale` would take the
/// slow exact Div on DAV_3510.
constexpr Values<2> quantize_tokens(Value x) {
  const Value scale = row_max(abs(x)) / 127;
  return {x * (1 / scale), scale};
}

constexpr Values<2> swiglu_quantize(Halves x) { return quantize_tokens(silu(x[0]) * x[1]); }

}  // namespace formulas
