#pragma once

#include <brctile/formula.hpp>

// Activations and their gradients. `dy` is the gradient that arrives from the next layer.

namespace formulas {

using brctile::Attribute;
using brctile::IntegerAttribute;
using brctile::Value;
using brctile::Values;

/// The standard normal distribution function.
constexpr Value normal_cdf(Value x) { return 0.5 * erfc(x * -0.7071067811865476); }

constexpr Value bias_gelu(Value x, Value bias) { return gelu(x + bias); }

constexpr Value mish(Value x) { return x * tanh(softplus(x)); }

constexpr Value elu(Value x, Attribute alpha, Attribute scale, Attribute input_scale) {
  return scale * where(x > 0, x, alpha * expm1(x * input_scale));
}

/// GeluGradV2 with `approximate` set to "none".
constexpr Value gelu_grad_v2(Value dy, Value x) {
  return dy * (normal_cdf(x) + x * exp(-0.5 * x * x) * 0.3989422804014327);
}

/// GeluGradV2 with `approximate` set to "tanh".
constexpr Value gelu_grad_v2_tanh(Value dy, Value x) {
  constexpr double root = 0.7978845608028654;  // Of 2 / pi.
  const Value s = sigmoid(2 * root * (x + 0.044715 * x * x * x));
  const Value bend = 2 * x * s * (1 - s) * root * (1 + 3 * 0.044715 * x * x);
  // Far from 0 the bend is 0 times infinity, and its limit is 0.
  return dy * (s + where(isnan(bend), 0, bend));
}

constexpr Value gelu_grad(Value dy, Value x, Value /*y*/) { return gelu_grad_v2_tanh(dy, x); }

constexpr Value leaky_relu_grad(Value dy, Value x, Attribute slope) {
  return where(x > 0, dy, dy * slope);
}
constexpr Value logsigmoid_grad(Value dy, Value x) { return dy * sigmoid(-x); }
constexpr Value softplus_grad(Value dy, Value x) { return dy * sigmoid(x); }
/// A NaN in `x` lets the gradient through, here and in ThresholdGrad.
constexpr Value relu_grad(Value dy, Value x) { return dy * !(x <= 0); }
constexpr Value relu6_grad(Value dy, Value x) { return where(x > 0 && x < 6, dy, 0); }
constexpr Value threshold_grad(Value dy, Value x, Attribute threshold) {
  return where(x <= threshold, 0, dy);
}
/// Unlike CANN's operator, this does not take the integers through float32. The host rounds the
/// threshold down.
constexpr Value threshold_grad_of_integers(Value dy, Value x, IntegerAttribute threshold) {
  return where(x > threshold, dy, 0);
}

/// The host sets the weight's `first_axis` to 1, here and for the gradient.
constexpr Value p_relu(Value x, Value weight) { return where(x > 0, x, x * weight); }

constexpr Values<2> p_relu_grad_update(Value dy, Value x, Value weight) {
  return {where(x > 0, dy, dy * weight), where(x > 0, 0, dy * x)};
}

}  // namespace formulas
