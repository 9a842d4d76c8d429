#pragma once

#include "brctile/device/tiling_data.hpp"

struct WhereTiling {
  brctile::device::TilingData<3> broadcast;
};
