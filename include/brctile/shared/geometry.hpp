#pragma once

#include <cstdint>

#include "../base/annotation.hpp"
#include "format/tiles.hpp"

// How one input lies in one tile. The host sizes buffers from this geometry and the kernel
// addresses them by it, so the two cannot disagree.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// `unit` is a power of two.
BRCTILE_DETAIL_SHARED std::uint32_t round_up(std::uint32_t count, std::uint32_t unit) {
  return (count + unit - 1) & ~(unit - 1);
}
BRCTILE_DETAIL_SHARED std::uint32_t at_most(std::uint32_t count, std::uint32_t limit) {
  return count < limit ? count : limit;
}
BRCTILE_DETAIL_SHARED std::uint32_t units_for(std::uint32_t count, std::uint32_t unit) {
  return (count + unit - 1) / unit;
}

/// The fewest steps of `size` that end on a multiple of `unit`, a power of two.
BRCTILE_DETAIL_SHARED std::uint32_t steps_to_align(std::uint64_t size, std::uint32_t unit) {
  const std::uint32_t rest = static_cast<std::uint32_t>(size) & (unit - 1);
  return rest == 0 ? 1 : unit / (rest & (~rest + 1));
}

/// One of `count` equal pieces of a buffer.
BRCTILE_DETAIL_SHARED Span piece_of(Span whole, std::uint32_t piece, std::uint32_t count) {
  const auto blocks = static_cast<std::uint16_t>(whole.blocks / count);
  return Span{static_cast<std::uint16_t>(whole.start + piece * blocks), blocks};
}

/// One input's axes inside a tile, innermost first, after FuseAxis. The fields have no
/// defaults, so that a kernel pays only for the inputs that need a geometry.
struct Geometry {
  std::uint32_t rank;
  std::uint32_t extents[max_collapsed_rank];
  /// In global memory, in elements; 0 where it is broadcast.
  std::int64_t strides[max_collapsed_rank];
  std::uint32_t elems;
  std::uint32_t source_elems;  ///< Those that are read.
  std::uint32_t run_elems;     ///< Those that lie together in global memory.
  std::uint32_t run_axes;      ///< The axes that one run covers, broadcast ones included.
  std::uint32_t axis_starts;   ///< As in `LoadData`.
  std::uint32_t source_bytes;  ///< Of one element in global memory.
  std::uint32_t tile_bytes;    ///< Of one element in the tile.
  bool is_broadcast;

  [[nodiscard]] BRCTILE_DETAIL_SHARED bool is_one_run() const { return run_elems == source_elems; }
  [[nodiscard]] BRCTILE_DETAIL_SHARED bool broadcast_on(std::uint32_t axis) const {
    return axis < rank && strides[axis] == 0;
  }
  [[nodiscard]] BRCTILE_DETAIL_SHARED std::uint32_t outermost() const { return rank - 1; }
};

/// The collapsed axes that a tile covers.
struct TileAxes {
  const std::int64_t* dims;
  std::uint32_t rank;
  std::uint32_t split_axis;
  std::int64_t full_rows;  ///< Indices of the split axis in a full tile.
  std::int64_t rows;       ///< The same in this tile.
};

/// `Walk` is a `TileWalk` or a `WalkData`.
template <class Walk>
BRCTILE_DETAIL_SHARED TileAxes full_tile(const Walk& walk) {
  return {walk.dims, walk.rank, walk.ub_split_axis, walk.ub_former, walk.ub_former};
}

/// FuseAxis: an axis joins its inner neighbour when one stride serves both. A tail has the same
/// axes as a full tile. This sets all of `fused` but the axes that it does not have. It fills a
/// given struct, because a kernel would otherwise clear and copy one for each input.
BRCTILE_DETAIL_SHARED void fuse_axes_into(Geometry& fused, const TileAxes& tile,
                                          const std::int64_t* strides, std::uint32_t source_bytes,
                                          std::uint32_t tile_bytes) {
  // A tile of one index along the split axis does not have that axis, unless it has no other.
  const std::uint32_t first =
      tile.split_axis + (tile.full_rows == 1 && tile.split_axis + 1 < tile.rank ? 1 : 0);
  fused.run_elems = 1;
  fused.run_axes = 0;
  fused.is_broadcast = false;
  fused.source_bytes = source_bytes;
  fused.tile_bytes = tile_bytes;
  std::uint32_t rank = 0;
  std::uint32_t axis_starts = 0;
  std::uint32_t elems = 1;
  std::uint32_t source_elems = 1;
  std::uint64_t continuing_stride = ~std::uint64_t{0};
  bool in_run = true;
  for (std::uint32_t axis = tile.rank; axis-- > first;) {
    const auto extent =
        static_cast<std::uint32_t>(axis == tile.split_axis ? tile.rows : tile.dims[axis]);
    const auto stride = static_cast<std::uint64_t>(strides[axis]);
    if (stride == continuing_stride) {
      fused.extents[rank - 1] *= extent;
    } else {
      axis_starts |= 1U << axis;
      fused.strides[rank] = strides[axis];
      fused.extents[rank++] = extent;
    }
    continuing_stride = stride * extent;
    elems *= extent;
    if (stride == 0) {
      fused.is_broadcast = true;
    } else {
      in_run = in_run && stride == source_elems;
      source_elems *= extent;
    }
    if (in_run) {
      fused.run_elems = source_elems;
      fused.run_axes = rank;
    }
  }
  fused.rank = rank;
  fused.axis_starts = axis_starts;
  fused.elems = elems;
  fused.source_elems = source_elems;
}

/// The elements in the first `axes` axes.
BRCTILE_DETAIL_SHARED std::uint32_t elems_inside(const Geometry& geometry, std::uint32_t axes) {
  std::uint32_t elems = 1;
  for (std::uint32_t axis = 0; axis < axes && axis < geometry.rank; ++axis) {
    elems *= geometry.extents[axis];
  }
  return elems;
}

/// Elements from the first that is read to the last.
BRCTILE_DETAIL_SHARED std::uint64_t reach_of(const Geometry& geometry) {
  std::uint64_t reach = 1;
  for (std::uint32_t axis = 0; axis < geometry.rank; ++axis) {
    reach += (geometry.extents[axis] - 1) * static_cast<std::uint64_t>(geometry.strides[axis]);
  }
  return reach;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
