#pragma once

#include <brctile/formula.hpp>

// Formulas with much vector work, written without any tuning. docs/performance.md has their cycles.

namespace formulas {

using brctile::Attribute;
using brctile::Scalar;
using brctile::Value;
using brctile::Values;

constexpr Value bias_gelu_by_erf(Value x, Value bias) {
  const Value sum = x + bias;
  return sum * 0.5 * (1 + erf(sum * 0.7071067811865476));
}

constexpr Value fast_gelu(Value x) { return gelu_tanh(x); }

constexpr Value silu_and_mul(Value a, Value b) { return a * sigmoid(a) * b; }

/// `variance`, `gain` and `bias` have one element for each channel.
constexpr Value channel_norm(Value x, Value variance, Value gain, Value bias, Attribute epsilon) {
  return x * (1 / sqrt(variance + epsilon)) * (1 + gain) + bias;
}

/// Gives the next `weight`, `m` and `v`.
constexpr Values<3> adamw(Value weight, Value m, Value v, Value gradient, Scalar step,
                          Attribute rate, Attribute beta1, Attribute beta2, Attribute epsilon,
                          Attribute decay) {
  const Value next_m = beta1 * m + (1 - beta1) * gradient;
  const Value next_v = beta2 * v + (1 - beta2) * gradient * gradient;
  const Value unbiased_m = next_m / (1 - pow(beta1, step));
  const Value unbiased_v = next_v / (1 - pow(beta2, step));
  return {weight * (1 - rate * decay) - rate * unbiased_m / (sqrt(unbiased_v) + epsilon), next_m,
          next_v};
}

}  // namespace formulas
