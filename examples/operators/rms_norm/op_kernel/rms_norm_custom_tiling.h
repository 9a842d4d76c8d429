#pragma once

#include "brctile/formula.hpp"

// The second output has one element for each row. The backward operator needs it.
constexpr brctile::Values<2> rms_norm_formula(brctile::Value x, brctile::Value gamma,
                                              brctile::Attribute epsilon) {
  const brctile::Value rstd = rsqrt(row_mean(x * x) + epsilon);
  return {x * rstd * gamma, rstd};
}

struct RmsNormTiling {
  brctile::device::TilingFor<rms_norm_formula> plan;
  float epsilon;
};
