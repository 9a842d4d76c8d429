#pragma once

#include "brctile/formula.hpp"

using brctile::Scalar;
using brctile::Value;

constexpr Value addcmul(Value x, Value a, Value b, Scalar scale) { return x + scale * a * b; }

// Most launches have one axis after collapse. They get the small struct, and a kernel without
// loaders.
#define ADDCMUL_KEY_BROADCAST 0
#define ADDCMUL_KEY_ONE_AXIS 1

struct AddcmulTiling {
  brctile::device::TilingFor<addcmul> broadcast;
};

struct AddcmulOneAxisTiling {
  brctile::device::OneAxisTilingData<4> one_axis;
};
