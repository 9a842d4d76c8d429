#pragma once

#include <cstdint>

#include "../geometry.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// How DMA lays an input out in UB: as runs, each of which starts on a block.
struct Staging {
  std::uint32_t run_elems = 1;
  std::uint32_t runs = 1;
  std::uint32_t pitch_elems = 1;
  std::uint32_t run_axes = 0;

  [[nodiscard]] BRCTILE_DETAIL_SHARED std::uint64_t elems() const {
    return std::uint64_t{runs} * pitch_elems;
  }
  [[nodiscard]] BRCTILE_DETAIL_SHARED bool is_dense() const { return pitch_elems == run_elems; }
};

BRCTILE_DETAIL_SHARED Staging runs_of(const Geometry& geometry, std::uint32_t run_elems,
                                      std::uint32_t all_elems, std::uint32_t run_axes) {
  const std::uint32_t per_block = block_bytes / at_most(geometry.source_bytes, geometry.tile_bytes);
  return run_elems == all_elems
             ? Staging{run_elems, 1, run_elems, run_axes}
             : Staging{run_elems, all_elems / run_elems, round_up(run_elems, per_block), run_axes};
}

}  // namespace detail
BRCTILE_END_NAMESPACE
