#pragma once

#include <cstdint>

#include "split.hpp"

// CANN's formulas for the tile size, as docs/algorithm.md states them.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// OneDim stops shrinking when all its buffers together are this small.
inline constexpr std::int64_t one_dim_floor_bytes = 8192;
/// prefer_multi_core shrinks by this many elements a step, down to the floor.
inline constexpr std::int64_t multi_core_step_elems = 128;
inline constexpr std::int64_t multi_core_floor_elems = 512;

/// `max_elem_num` starts as a multiple of this.
constexpr std::int64_t capacity_granule(const Plan& plan) {
  return plan.branch == Branch::one_dim ? plan.options.one_dim_align / widest_bytes(plan)
                                        : repeat_bytes / narrowest_bytes(plan);
}

/// The most elements that each of `buffer_num` buffers could hold, before alignment.
constexpr std::int64_t buffer_elems(const Plan& plan) {
  return (plan.soc.ub_bytes - plan.extra_size) / plan.buffer_num / widest_bytes(plan);
}

constexpr std::int64_t buffer_capacity(const Plan& plan) {
  return align_down(buffer_elems(plan), capacity_granule(plan));
}

/// The 128 B variant: if under half the cores would work, aim at half of them.
constexpr std::int64_t shrink_one_dim_128(const Plan& plan, std::int64_t capacity) {
  const std::int64_t width = widest_bytes(plan);
  const std::int64_t cores = plan.soc.cores;
  if (detail::split_cores(ceil_div(plan.elems, capacity), cores).block_num >= cores / 2 ||
      capacity * width * plan.buffer_num <= one_dim_floor_bytes) {
    return capacity;
  }
  const std::int64_t aim = align_up(2 * plan.elems / cores * width, 128);
  const std::int64_t floor = larger(align_down(one_dim_floor_bytes / plan.buffer_num, 128), 128);
  return larger(smaller(capacity * width, aim), floor) / width;
}

/// The 512 B variant: one tile for each core if that fits, but no less than a line of each type.
constexpr std::int64_t shrink_one_dim_512(const Plan& plan, std::int64_t capacity) {
  const std::int64_t line_elems = 512 / narrowest_bytes(plan);
  const std::int64_t share = plan.elems / plan.soc.cores;
  return smaller(capacity,
                 share < line_elems ? line_elems : align_down(share, capacity_granule(plan)));
}

constexpr void split_one_dim(Plan& plan) {
  if (plan.options.one_dim_align == 128) {
    const std::int64_t former = shrink_one_dim_128(plan, plan.max_elem_num);
    set_split(plan, split_axis(plan.dims, 0, former), plan.soc.cores);
    return;
  }
  const UbSplit split = split_axis(plan.dims, 0, shrink_one_dim_512(plan, plan.max_elem_num));
  // Two tiles a core at least, to save launches.
  const std::int64_t per_core = larger(2, ceil_div(split.ub_outer, plan.soc.cores));
  set_split(plan, split, ceil_div(split.ub_outer, per_core));
}

/// The largest capacity that gives at least `tiles` tiles, or 0 if none does. `tiles` > 1.
constexpr std::int64_t capacity_for_tiles(const Dims& dims, std::int64_t tiles) {
  std::int64_t outer = 1;
  for (int axis = 0; axis < dims.size(); ++axis) {
    if (outer * dims[axis] >= tiles) {
      const std::int64_t former = (dims[axis] - 1) / (ceil_div(tiles, outer) - 1);
      return (former + 1) * elems_after(dims, axis) - 1;
    }
    outer *= dims[axis];
  }
  return 0;
}

/// CANN steps the capacity down until every core would be full, then one step back. The tile
/// count only grows on the way, so the stopping point has a closed form.
constexpr std::int64_t shrink_for_cores(const Plan& plan) {
  const std::int64_t goal = saturating_mul(plan.block_former, plan.soc.cores);
  const std::int64_t stop = larger(capacity_for_tiles(plan.dims, goal), multi_core_floor_elems);
  const std::int64_t steps = ceil_div(larger(plan.max_elem_num - stop, 1), multi_core_step_elems);
  const std::int64_t capacity =
      align_up(plan.max_elem_num - (steps - 1) * multi_core_step_elems, multi_core_step_elems);
  // CANN keeps a capacity that was rounded up past the end of UB.
  return capacity <= buffer_elems(plan) ? capacity : plan.max_elem_num;
}

/// Splits for buffers of `capacity` elements.
constexpr void split_reference(Plan& plan, std::int64_t capacity) {
  plan.max_elem_num = capacity;
  if (plan.branch == Branch::one_dim) {
    split_one_dim(plan);
    return;
  }
  set_split(plan, detail::split_ub(plan.dims, capacity), plan.soc.cores);
  if (plan.options.prefer_multi_core && plan.block_num < plan.soc.cores) {
    plan.max_elem_num = shrink_for_cores(plan);
    set_split(plan, detail::split_ub(plan.dims, plan.max_elem_num), plan.soc.cores);
  }
}

}  // namespace detail
BRCTILE_END_NAMESPACE
