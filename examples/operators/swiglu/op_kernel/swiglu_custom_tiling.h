#pragma once

#include "brctile/formula.hpp"

constexpr brctile::Value swiglu_formula(brctile::Halves x) { return silu(x[0]) * x[1]; }

struct SwigluTiling {
  brctile::device::TilingFor<swiglu_formula> plan;
};
