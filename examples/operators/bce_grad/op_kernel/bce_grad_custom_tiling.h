#pragma once

#include "../../../formulas/losses.hpp"

// The weight is optional, so there is a formula, and a tiling key, for each case.
#define BCE_GRAD_KEY_PLAIN 0
#define BCE_GRAD_KEY_WEIGHTED 1

struct BceGradTiling {
  // The struct of the formula with more inputs holds the other one's plans too.
  brctile::device::TilingFor<formulas::bce_grad_weighted> broadcast;
  float scale;
};
