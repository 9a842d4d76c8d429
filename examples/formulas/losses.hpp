#pragma once

#include <brctile/formula.hpp>

// Losses and their gradients. `scale` is 1, or 1 over the element count if the reduction is a mean.
// An operator with optional inputs has a formula for each combination; see operators/bce_grad.

namespace formulas {

using brctile::Attribute;
using brctile::Value;

constexpr Value bce_grad(Value x, Value target, Value dy, Attribute scale) {
  return dy * (x - target) / maximum(x * (1 - x), 1e-12) * scale;
}

constexpr Value bce_grad_weighted(Value x, Value target, Value dy, Value weight, Attribute scale) {
  return bce_grad(x, target, dy, scale) * weight;
}

constexpr Value kl_div_grad(Value dy, Value /*x*/, Value target, Attribute scale) {
  return -dy * target * scale;
}
constexpr Value kl_div_grad_of_logs(Value dy, Value x, Value target, Attribute scale) {
  return kl_div_grad(dy, x, exp(target), scale);
}

constexpr Value kl_div_target_grad(Value dy, Value x, Value target, Attribute scale) {
  // As in CANN, a target of 0 or infinity gives a NaN.
  return scale * dy * (log(target) - x + target / target);  // NOLINT(misc-redundant-expression)
}
constexpr Value kl_div_target_grad_of_logs(Value dy, Value x, Value target, Attribute scale) {
  return scale * dy * exp(target) * (target - x + 1);
}

constexpr Value sign_of_difference(Value x, Value y) {
  return where(x > y, 1.0, where(x < y, -1.0, 0.0));
}

constexpr Value l1_loss_grad(Value dy, Value x, Value target, Attribute scale) {
  return dy * scale * sign_of_difference(x, target);
}
constexpr Value mse_loss_grad(Value x, Value target, Value dy, Attribute scale) {
  return 2 * scale * (x - target) * dy;
}

constexpr Value smooth_l1_loss_grad(Value x, Value target, Value dy, Attribute sigma,
                                    Attribute scale) {
  return dy * scale *
         where(abs(x - target) > sigma, sign_of_difference(x, target), (x - target) / sigma);
}

// SigmoidCrossEntropyWithLogitsV2, with and without `weight` and `pos_weight`.

constexpr Value logits_loss_pos(Value x, Value target, Value pos_weight) {
  return (1 - target) * x + (1 + (pos_weight - 1) * target) * softplus(-x);
}
constexpr Value logits_loss(Value x, Value target) { return (1 - target) * x + softplus(-x); }
constexpr Value logits_loss_weighted(Value x, Value target, Value weight) {
  return weight * logits_loss(x, target);
}
constexpr Value logits_loss_weighted_pos(Value x, Value target, Value weight, Value pos_weight) {
  return weight * logits_loss_pos(x, target, pos_weight);
}

// SigmoidCrossEntropyWithLogitsGradV2, likewise.

constexpr Value logits_grad(Value x, Value target, Value dy, Attribute scale) {
  return (sigmoid(x) - target) * dy * scale;
}
constexpr Value logits_grad_pos(Value x, Value target, Value dy, Value pos_weight,
                                Attribute scale) {
  return ((pos_weight * target + 1 - target) * sigmoid(x) - pos_weight * target) * dy * scale;
}
constexpr Value logits_grad_weighted(Value x, Value target, Value dy, Value weight,
                                     Attribute scale) {
  return logits_grad(x, target, dy, scale) * weight;
}
constexpr Value logits_grad_weighted_pos(Value x, Value target, Value dy, Value weight,
                                         Value pos_weight, Attribute scale) {
  return logits_grad_pos(x, target, dy, pos_weight, scale) * weight;
}

}  // namespace formulas
