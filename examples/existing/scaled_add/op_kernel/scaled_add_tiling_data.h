#pragma once

#include <cstdint>

struct ScaledAddTilingData {
  int64_t elems;
  int64_t core_elems;
  int64_t tile_elems;
  float alpha;
};
