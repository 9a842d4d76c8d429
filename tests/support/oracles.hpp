#pragma once

#include <algorithm>
#include <brctile/brctile.hpp>
#include <cstdint>

// Slow, obvious answers that share no code with the planner.

namespace test {

/// Where output element `index` is in `input`.
inline std::int64_t naive_offset(const brctile::Input& input, const brctile::Shape& output,
                                 std::int64_t index) {
  std::int64_t offset = 0;
  std::int64_t dense = 1;
  for (int depth = 1; depth <= input.shape.size(); ++depth) {
    const int axis = input.shape.size() - depth;
    const std::int64_t extent = output[output.size() - depth];
    if (input.shape[axis] != 1) {
      offset += index % extent * (input.strides.empty() ? dense : input.strides[axis]);
    }
    index /= extent;
    dense *= input.shape[axis];
  }
  return offset;
}

inline std::int64_t product(const brctile::Dims& dims, int first, int end) {
  std::int64_t result = 1;
  for (int axis = first; axis < end; ++axis) {
    result *= dims[axis];
  }
  return result;
}

inline std::int64_t tile_elems(const brctile::Plan& plan) {
  return std::min(plan.ub_former, plan.dims[plan.ub_split_axis]) *
         product(plan.dims, plan.ub_split_axis + 1, plan.dims.size());
}

/// The busiest core's load, counted core by core. `per_core` 0 deals the tiles over all cores.
inline std::int64_t counted_load(const brctile::Plan& plan, int axis, std::int64_t former,
                                 std::int64_t per_core = 0) {
  const std::int64_t extent = plan.dims[axis];
  const std::int64_t pieces = (extent + former - 1) / former;
  const std::int64_t tiles = product(plan.dims, 0, axis) * pieces;
  const std::int64_t row_bytes =
      product(plan.dims, axis + 1, plan.dims.size()) * plan.max_dtype_bits / 8;
  per_core = per_core != 0 ? per_core : (tiles + plan.soc.cores - 1) / plan.soc.cores;
  const auto rows_before = [&](std::int64_t tile) {
    return tile / pieces * extent + tile % pieces * former;
  };
  std::int64_t busiest = 0;
  for (std::int64_t first = 0; first < tiles; first += per_core) {
    const std::int64_t end = std::min(first + per_core, tiles);
    busiest = std::max(busiest, (rows_before(end) - rows_before(first)) * row_bytes +
                                    (end - first) * plan.options.tile_cost_bytes);
  }
  return busiest;
}

inline std::int64_t counted_load(const brctile::Plan& plan) {
  return counted_load(plan, plan.ub_split_axis, plan.ub_former, plan.block_former);
}

/// The least load over every axis and `ub_former` whose tile has at most `capacity` elements.
inline std::int64_t best_load(const brctile::Plan& plan, std::int64_t capacity) {
  std::int64_t best = INT64_MAX;
  const int rank = plan.dims.size();
  for (int axis = 0; axis < rank; ++axis) {
    const std::int64_t most =
        std::min(plan.dims[axis], capacity / product(plan.dims, axis + 1, rank));
    for (std::int64_t former = 1; former <= most; ++former) {
      if (axis + 1 < rank || former == plan.dims[axis] ||
          former * plan.max_dtype_bits % 1024 == 0) {
        best = std::min(best, counted_load(plan, axis, former));
      }
    }
  }
  return best;
}

inline bool is_large(const brctile::Plan& plan) {
  return plan.elems * plan.max_dtype_bits / 8 >= 4096 * plan.soc.cores;
}

}  // namespace test
