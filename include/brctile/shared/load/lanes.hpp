#pragma once

#include <cstdint>

#include "../geometry.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// DAV_2201's vector unit moves lanes of 2 or 4 bytes. A dense row may be cut into any lanes that
/// divide it. Elements that no such lane divides travel as half.
struct Lanes {
  std::uint32_t source_bytes;  ///< Of the tile, that one lane carries: 1, 2 or 4.
  std::uint32_t bytes;         ///< Of one lane: 2 or 4.
  std::uint32_t elem_bytes;    ///< Of one element, while it travels.

  [[nodiscard]] BRCTILE_DETAIL_SHARED bool as_half() const { return source_bytes == 1; }
  [[nodiscard]] BRCTILE_DETAIL_SHARED std::uint32_t in(std::uint32_t elems) const {
    return elems * elem_bytes / bytes;
  }
  [[nodiscard]] BRCTILE_DETAIL_SHARED std::uint32_t per_block() const {
    return block_bytes / bytes;
  }
};

BRCTILE_DETAIL_SHARED Lanes lanes_from(std::uint32_t lane_bytes, std::uint32_t tile_bytes) {
  return lane_bytes == 1 ? Lanes{1, 2, 2} : Lanes{lane_bytes, lane_bytes, tile_bytes};
}

/// The widest lanes that divide a run of `elems` elements.
BRCTILE_DETAIL_SHARED Lanes lanes_dividing(const Geometry& geometry, std::uint32_t elems) {
  const std::uint32_t bytes = geometry.tile_bytes * elems;
  return lanes_from(at_most(bytes & (~bytes + 1), 4), geometry.tile_bytes);
}

/// The widest lanes for a load that moves whole dense rows, or else single elements.
BRCTILE_DETAIL_SHARED Lanes row_lanes_of(const Geometry& geometry) {
  return lanes_dividing(geometry, geometry.strides[0] == 1 ? geometry.extents[0] : 1);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
