#pragma once

#include <cstdint>

#include "brctile_planner.hpp"

struct OwnAddTiling {
  /// dims, strides, ub_split_axis, ub_former, ub_outer and block_former.
  brctile::device::TileWalk<2> walk;
  std::uint32_t max_elem_num;
  std::uint32_t row_pitch;
};
