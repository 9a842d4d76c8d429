#pragma once

#include "brctile/device/tiling_data.hpp"

struct AddCustomTiling {
  brctile::device::TilingData<2> broadcast;
};
