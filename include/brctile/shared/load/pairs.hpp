#pragma once

#include <cstdint>

#include "../geometry.hpp"

// The two parts of `Pairs` travel together between global memory and UB.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The geometry of whole pairs: that of the even elements, with one more axis of two elements on
/// the inside. The tile has room for that axis.
BRCTILE_DETAIL_SHARED void fuse_pairs_into(Geometry& fused, TileAxes tile,
                                           const std::int64_t* strides, std::uint32_t bytes) {
  std::int64_t all_dims[max_collapsed_rank] = {};
  std::int64_t all_strides[max_collapsed_rank] = {};
  for (std::uint32_t axis = 0; axis <= tile.rank; ++axis) {
    all_dims[axis] = axis < tile.rank ? tile.dims[axis] : 2;
    all_strides[axis] = axis < tile.rank ? strides[axis] : 1;
  }
  tile.dims = all_dims;
  ++tile.rank;
  fuse_axes_into(fused, tile, all_strides, bytes, bytes);
}

/// One half of a buffer that holds the tiles of both parts.
BRCTILE_DETAIL_SHARED Span part_of(Span both, std::uint32_t part) {
  return piece_of(both, part, 2);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
