#pragma once

#include "brctile/device/tiling_data.hpp"

struct SqrtTiling {
  brctile::device::OneAxisTilingData<1> plan;
};
