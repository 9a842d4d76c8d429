#pragma once

#include "brctile/formula.hpp"

constexpr brctile::Value add_formula(brctile::Value x, brctile::Value y) { return x + y; }

struct AddCustomTiling {
  brctile::device::TilingFor<add_formula> broadcast;
};
