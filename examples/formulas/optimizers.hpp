#pragma once

#include <brctile/formula.hpp>

// Steps of Adam and LAMB. `m` and `v` are the running means of the gradient and of its square, and
// `rest1` and `rest2` are 1 - beta1 and 1 - beta2.

namespace formulas {

using brctile::Scalar;
using brctile::Value;
using brctile::Values;

constexpr Values<3> adam_apply_one(Value gradient, Value v, Value m, Value weight, Scalar rate,
                                   Scalar beta1, Scalar rest1, Scalar beta2, Scalar rest2,
                                   Scalar epsilon) {
  const Value next_v = gradient * gradient * rest2 + v * beta2;
  const Value next_m = m * beta1 + gradient * rest1;
  return {next_v, next_m, weight - rate * (next_m / (sqrt(next_v) + epsilon))};
}

/// Also AdamApplyOneWithDecayAssign, whose kernel passes `v`, `m` and `weight` as the outputs too.
constexpr Values<3> adam_with_decay(Value gradient, Value v, Value m, Value weight, Scalar rate,
                                    Scalar beta1, Scalar rest1, Scalar beta2, Scalar rest2,
                                    Scalar decay, Scalar epsilon) {
  const Values<3> plain =
      adam_apply_one(gradient, v, m, weight, rate, beta1, rest1, beta2, rest2, epsilon);
  return {plain[0], plain[1], plain[2] - rate * decay * weight};
}

constexpr Values<3> lamb_apply_optimizer_assign(Value gradient, Value v, Value m, Value weight,
                                                Scalar beta1, Scalar rest1, Scalar beta2,
                                                Scalar rest2, Scalar epsilon, Scalar steps,
                                                Scalar uses_decay, Scalar decay) {
  const Value next_v = gradient * gradient * rest2 + v * beta2;
  const Value next_m = m * beta1 + gradient * rest1;
  const Value unbiased_m = next_m / (1 - exp(steps * log(beta1)));
  const Value unbiased_v = next_v / (1 - exp(steps * log(beta2)));
  return {unbiased_m / (sqrt(unbiased_v) + epsilon) + weight * (decay * uses_decay), next_v,
          next_m};
}

constexpr Value lamb_apply_weight_assign(Scalar weight_norm, Scalar update_norm, Scalar rate,
                                         Value update, Value weight) {
  return weight -
         rate * where(weight_norm > 0 && update_norm > 0, weight_norm / update_norm, 1) * update;
}

constexpr Values<4> lamb_next_m_v(Value square, Value v, Value v_bias, Value gradient, Value m,
                                  Value m_bias, Value weight, Scalar beta1, Scalar rest1,
                                  Scalar beta2, Scalar rest2, Scalar decay, Scalar epsilon) {
  const Value next_v = v * beta2 + square * rest2;
  const Value next_m = m * beta1 + gradient * rest1;
  return {weight * decay + next_m / m_bias / sqrt(next_v / v_bias + epsilon), next_m, next_v,
          next_m / m_bias / (sqrt(next_v / v_bias) + epsilon)};
}

constexpr Values<4> lamb_next_m_v_with_decay(Value square, Value v, Value v_bias, Value gradient,
                                             Value m, Value m_bias, Value weight, Scalar beta1,
                                             Scalar rest1, Scalar beta2, Scalar rest2, Scalar decay,
                                             Scalar epsilon) {
  const Values<4> plain = lamb_next_m_v(square, v, v_bias, gradient, m, m_bias, weight, beta1,
                                        rest1, beta2, rest2, decay, epsilon);
  return {plain[0], plain[1], plain[2], plain[3] + weight * decay};
}

constexpr Values<2> lamb_next_right(Value gradient, Value v, Scalar beta2, Scalar rest2,
                                    Scalar correction, Scalar epsilon) {
  const Value next_v = v * beta2 + gradient * gradient * rest2;
  return {next_v, sqrt(next_v * correction) + epsilon};
}

constexpr Value lamb_update_with_lr(Scalar gradient_norm, Scalar weight_norm, Scalar update_norm,
                                    Scalar rate, Value update, Value weight, Scalar least,
                                    Scalar otherwise, Scalar most) {
  const Value ratio =
      where(weight_norm > least && gradient_norm > least, weight_norm / update_norm, otherwise);
  return weight - maximum(minimum(ratio, most), least) * rate * update;
}

constexpr Value lamb_update_with_lr_v2(Scalar weight_norm, Scalar update_norm, Scalar rate,
                                       Value update, Value weight, Scalar least, Scalar otherwise) {
  return weight - rate *
                      where(weight_norm > least && update_norm > least, weight_norm / update_norm,
                            otherwise) *
                      update;
}

}  // namespace formulas
