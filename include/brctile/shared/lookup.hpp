#pragma once

#include <cstdint>

#include "format/general.hpp"
#include "load/table.hpp"

// An operand whose entries are looked up is planned as the tensor that the lookup would give. On
// the axes along which its index varies, its strides count the indices, in a unit that is larger
// than any offset inside an entry. So it has the same tiles, loads and stores as any other view.
// Only DMA differs: it takes one entry at a time, from the place that the index names.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Whether a load takes its elements from a stage that plain copies fill.
BRCTILE_DETAIL_SHARED bool can_look_up(Load load) {
  return load != Load::scalar && load != Load::duplicate && load != Load::indices &&
         load != Load::nddma && load != Load::nddma_loop && load != Load::span_gather &&
         load != Load::fill_copy;
}

/// How the indices of a tile lie in UB. They are not broadcast. It also sets their `geometry`.
BRCTILE_DETAIL_SHARED Staging list_indices(Geometry& geometry, const TileAxes& tile,
                                           const std::int64_t* strides, std::uint32_t bytes) {
  fuse_axes_into(geometry, tile, strides, bytes, bytes);
  return staging_of(geometry, Load::copy);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
