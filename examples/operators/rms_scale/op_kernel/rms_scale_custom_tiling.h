#pragma once

#include "brctile/device/tiling_data.hpp"

struct RmsScaleTiling {
  brctile::device::TilingData<2> broadcast;
};
