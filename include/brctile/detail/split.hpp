#pragma once

#include <cstdint>

#include "../plan.hpp"
#include "arithmetic.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Elements in one index of `axis`.
constexpr std::int64_t elems_after(const Dims& dims, int axis) {
  std::int64_t elems = 1;
  for (int later = axis + 1; later < dims.size(); ++later) {
    elems *= dims[later];
  }
  return elems;
}

/// Cuts `axis` into pieces of `former` indices.
constexpr UbSplit split_axis(const Dims& dims, int axis, std::int64_t former) {
  UbSplit split;
  split.ub_split_axis = axis;
  split.ub_former = former;
  split.ub_outer = ceil_div(dims[axis], former);
  split.ub_tail = dims[axis] - (split.ub_outer - 1) * former;
  split.fused_product = split.ub_outer;
  for (int earlier = 0; earlier < axis; ++earlier) {
    split.fused_product *= dims[earlier];
  }
  return split;
}

/// Takes whole axes from the inside out, and cuts the first that does not fit.
constexpr UbSplit split_ub(const Dims& dims, std::int64_t max_elems) {
  int axis = dims.size() - 1;
  std::int64_t inner = 1;
  while (axis > 0 && inner * dims[axis] <= max_elems) {
    inner *= dims[axis--];
  }
  return split_axis(dims, axis, max_elems / inner);
}

/// Deals tiles to cores in equal runs; only the last core may get fewer.
constexpr CoreSplit split_cores(std::int64_t tiles, std::int64_t cores) {
  CoreSplit split;
  split.block_former = ceil_div(tiles, cores);
  split.block_num = ceil_div(tiles, split.block_former);
  split.block_tail = tiles - (split.block_num - 1) * split.block_former;
  return split;
}

constexpr void set_split(Plan& plan, const UbSplit& split, std::int64_t cores) {
  static_cast<UbSplit&>(plan) = split;
  static_cast<CoreSplit&>(plan) = detail::split_cores(split.fused_product, cores);
}

/// Indices of the split axis in a full tile.
constexpr std::int64_t tile_rows(const Plan& plan) {
  return smaller(plan.ub_former, plan.dims[plan.ub_split_axis]);
}

constexpr std::int64_t tile_elems(const Plan& plan) {
  return tile_rows(plan) * elems_after(plan.dims, plan.ub_split_axis);
}

constexpr std::int64_t widest_bytes(const Plan& plan) { return plan.max_dtype_bits >> 3; }
constexpr std::int64_t narrowest_bytes(const Plan& plan) { return plan.min_dtype_bits >> 3; }

}  // namespace detail
BRCTILE_END_NAMESPACE
