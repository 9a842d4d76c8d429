#pragma once

#include <cstdint>

#include "tile_shape.hpp"

// CANN's formulas for the tile size, as docs/algorithm.md states them.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// OneDim stops shrinking when all its buffers together are this small.
inline constexpr std::int64_t one_dim_floor_bytes = 8192;
/// prefer_multi_core shrinks by this many elements a step, down to the floor.
inline constexpr std::int64_t multi_core_step_elems = 128;
inline constexpr std::int64_t multi_core_floor_elems = 512;

/// How CANN's formulas see UB: as `count` equal buffers, after `extra_size` bytes are set aside.
struct Buffers {
  std::int64_t count = 0;
  std::int64_t extra_size = 0;
};

/// A tile shape, and the elements that each buffer has to hold for it.
struct SizedTile {
  TileShape tile{};
  std::int64_t max_elem_num = 0;
};

/// `max_elem_num` starts as a multiple of this.
constexpr std::int64_t capacity_granule(const Task& task) {
  return task.branch == Branch::one_dim
             ? task.options.one_dim_align / task.widest_bytes
             : larger(repeat_bytes / task.narrowest_bytes, task.row_granule);
}

/// The most elements that each buffer could hold, before alignment.
constexpr std::int64_t buffer_elems(const Task& task, const Buffers& buffers) {
  return (task.soc.ub_bytes - buffers.extra_size) / buffers.count / task.widest_bytes;
}

constexpr std::int64_t buffer_capacity(const Task& task, const Buffers& buffers) {
  return align_down(buffer_elems(task, buffers), capacity_granule(task));
}

/// The 128 B variant: if under half the cores would work, aim at half of them.
constexpr TileShape split_one_dim_128(const Task& task, std::int64_t capacity,
                                      std::int64_t buffer_num) {
  const std::int64_t width = task.widest_bytes;
  const std::int64_t cores = task.soc.cores;
  const std::int64_t elems = task.shape.elems;
  std::int64_t former = capacity;
  if (detail::split_cores(ceil_div(elems, capacity), cores).used_cores() < cores / 2 &&
      capacity * width * buffer_num > one_dim_floor_bytes) {
    const std::int64_t aim = align_up(2 * elems / cores * width, 128);
    const std::int64_t floor = larger(align_down(one_dim_floor_bytes / buffer_num, 128), 128);
    former = larger(smaller(capacity * width, aim), floor) / width;
  }
  return tile_shape(task.shape.dims, split_axis(task.shape.dims, 0, former), cores);
}

/// The 512 B variant: one tile for each core if that fits, but no less than a line of each type.
/// Each core then takes two tiles or more, to save launches.
constexpr TileShape split_one_dim_512(const Task& task, std::int64_t capacity) {
  const std::int64_t line_elems = 512 / task.narrowest_bytes;
  const std::int64_t share = task.shape.elems / task.soc.cores;
  const std::int64_t former = smaller(
      capacity, share < line_elems ? line_elems : align_down(share, capacity_granule(task)));
  const UbSplit split = split_axis(task.shape.dims, 0, former);
  const std::int64_t per_core = larger(2, ceil_div(split.ub_outer, task.soc.cores));
  return tile_shape(task.shape.dims, split, ceil_div(split.ub_outer, per_core));
}

/// The largest capacity that gives at least `tiles` tiles, or 0 if none does. `tiles` > 1.
constexpr std::int64_t capacity_for_tiles(const Task& task, std::int64_t tiles) {
  const Dims& dims = task.shape.dims;
  std::int64_t outer = 1;
  for (const int axis : below(dims.size())) {
    if (outer * dims[axis] >= tiles) {
      const std::int64_t former = (dims[axis] - 1) / (ceil_div(tiles, outer) - 1);
      return saturating_mul(former + 1, padded_elems_after(task, axis)) - 1;
    }
    outer *= dims[axis];
  }
  return 0;
}

/// CANN steps the capacity down until every core would be full, then one step back. The tile
/// count only grows on the way, so the stopping point has a closed form.
constexpr std::int64_t shrink_for_cores(const Task& task, const Buffers& buffers,
                                        std::int64_t capacity, std::int64_t block_former) {
  const std::int64_t goal = saturating_mul(block_former, task.soc.cores);
  const std::int64_t stop = larger(capacity_for_tiles(task, goal), multi_core_floor_elems);
  const std::int64_t steps = ceil_div(larger(capacity - stop, 1), multi_core_step_elems);
  const std::int64_t shrunk = align_up(capacity - (steps - 1) * multi_core_step_elems,
                                       larger(multi_core_step_elems, task.row_granule));
  // CANN keeps a capacity that was rounded up past the end of UB.
  return shrunk <= buffer_elems(task, buffers) ? shrunk : capacity;
}

/// `buffer_capacity` is not 0.
constexpr SizedTile split_reference(const Task& task, const Buffers& buffers) {
  const Dims& dims = task.shape.dims;
  const std::int64_t capacity = buffer_capacity(task, buffers);
  if (task.branch == Branch::one_dim) {
    return {task.options.one_dim_align == 128 ? split_one_dim_128(task, capacity, buffers.count)
                                              : split_one_dim_512(task, capacity),
            capacity};
  }
  const auto tile_for = [&](std::int64_t elems) {
    return tile_shape(dims, detail::split_ub(dims, elems, task.row_pitch()), task.soc.cores);
  };
  const TileShape tile = tile_for(capacity);
  if (!task.options.prefer_multi_core || tile.used_cores() == task.soc.cores) {
    return {tile, capacity};
  }
  const std::int64_t shrunk = shrink_for_cores(task, buffers, capacity, tile.block_former);
  return {tile_for(shrunk), shrunk};
}

}  // namespace detail
BRCTILE_END_NAMESPACE
