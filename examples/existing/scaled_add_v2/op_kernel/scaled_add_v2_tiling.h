#pragma once

#include "brctile/formula.hpp"

constexpr brctile::Value scaled_sum(brctile::Value x, brctile::Value y, brctile::Attribute alpha) {
  return x + alpha * y;
}

struct ScaledAddV2Tiling {
  brctile::device::TilingData<2> plan;
  float alpha;
};
