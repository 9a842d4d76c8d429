#pragma once

#include "../../../formulas/losses.hpp"

// The weight is optional, so there is a formula, and a tiling key, for each case.
#define BCE_GRAD_KEY_PLAIN 0
#define BCE_GRAD_KEY_WEIGHTED 1

struct BceGradTiling {
  brctile::device::TilingData<4> broadcast;
  float scale;
};
