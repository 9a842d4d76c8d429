#pragma once

#include <cstdint>

#include "ascendc.hpp"
// The vendor's header comes first.
#include "../cursor.hpp"

BRCTILE_DETAIL_BEGIN_KERNEL

/// Where a core is in its walk. The walker moves it, and the stores follow it.
template <int Inputs>
struct Position {
  Cursor<Inputs> cursor;
  // The rest is for tiles on two axes only.
  Stack stack;          ///< The current tile.
  std::uint32_t tails;  ///< A bit for each axis on which it is shorter than a full one.
};

BRCTILE_DETAIL_END_KERNEL
