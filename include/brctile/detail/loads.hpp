#pragma once

#include <cstdint>

#include "load_buffers.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

// Costs are in DAV_2201 vector cycles. A call is priced as 512 B of memory traffic and a burst as
// 128 B, at the 18 B a cycle that one core gets; docs/performance.md derives these.
inline constexpr std::int64_t call_cycles = 28;
inline constexpr std::int64_t burst_cycles = 7;
inline constexpr std::int64_t burst_bytes = 128;
/// The vendor's published rates.
inline constexpr std::int64_t gather_lanes_per_cycle = 5;
inline constexpr std::int64_t gather_mask_bytes_per_cycle = 128;

constexpr std::int64_t block_copy_cycles(const TileInput& tile, std::int64_t lane) {
  std::int64_t rows = 1;
  std::int64_t longest = 1;
  for (int axis = 1; axis < tile.rank; ++axis) {
    rows *= tile.extents[axis];
    longest = larger(longest, tile.extents[axis]);
  }
  const std::int64_t row_bytes = moved_bytes(tile, lane, tile.extents[0]);
  std::int64_t cycles = rows * ceil_div(row_bytes, repeat_bytes) +
                        rows / longest * ceil_div(longest, max_repeats) * call_cycles;
  if (row_bytes % block_bytes != 0) {
    cycles += rows * ceil_div(row_bytes, gather_mask_bytes_per_cycle) + call_cycles;
  }
  const Staging staging = staging_for(tile, Load::block_copy);
  if (tile.strides[0] == 0) {
    return cycles + staging.elems() / (tile.tile_bytes == 8 ? 2 : 8) + call_cycles;
  }
  return cycles + (staging.is_dense() ? 0 : staging.runs * burst_cycles);
}

/// The two loads that take any rank, alignment and width. Long rows suit block_copy, and short
/// ones Gather, whose cost does not depend on the rows.
constexpr Load cheapest_general_load(const TileInput& tile) {
  if (tile.strides[0] > 1) {
    return Load::gather;
  }
  const std::int64_t lane = lane_bytes(tile);
  const std::int64_t lanes = tile.elems * tile.tile_bytes / lane;
  const std::int64_t gather_cycles =
      lanes / gather_lanes_per_cycle + (1 + lanes / gather_table_lanes) * call_cycles;
  return block_copy_cycles(tile, lane) <= gather_cycles ? Load::block_copy : Load::gather;
}

/// The published flow covers two axes of 2- or 4-byte elements that lie together in memory.
constexpr Load load_on_2201(const TileInput& tile, Policy policy) {
  const bool published = policy == Policy::reference && tile.rank == 2 &&
                         tile.strides[0] + tile.strides[1] == 1 &&
                         (tile.tile_bytes == 2 || tile.tile_bytes == 4);
  if (published) {
    if (tile.source_elems * tile.tile_bytes % block_bytes == 0) {
      return Load::broadcast_api;
    }
    if (tile.strides[0] == 1) {
      return Load::row_copy;
    }
    if (!tile.prepared) {
      return tile.source_elems > 2 ? Load::fill_copy : Load::duplicate;
    }
  }
  return tile.source_elems == 1 && !tile.prepared ? Load::duplicate : cheapest_general_load(tile);
}

constexpr bool dynamic_broadcast_takes(const TileInput& tile) {
  if (tile.elems * 2 > max_broadcast_extent) {
    for (int axis = 0; axis < tile.rank; ++axis) {
      // A dense last axis of 8-byte elements is moved as twice as many 4-byte ones.
      const int lanes = axis == 0 && tile.strides[0] != 0 && tile.tile_bytes == 8 ? 2 : 1;
      if (tile.extents[axis] * lanes > max_broadcast_extent) {
        return false;
      }
    }
  }
  return true;
}

constexpr bool prefers_nddma(const Plan& plan, const TileInput& tile) {
  if (plan.options.policy == Policy::reference || plan.options.force != Force::automatic) {
    return plan.branch == Branch::nddma;
  }
  // NDDMA reads the innermost axis as its burst, and needs a call for each outer index.
  return plan.branch == Branch::nddma && tile.rank <= nddma_rank && tile.strides[0] == 1 &&
         tile.extents[0] * tile.source_bytes >= burst_bytes;
}

constexpr Load load_on_3510(const Plan& plan, const TileInput& tile, bool staged_densely) {
  const bool one_value = tile.source_elems == 1 && !tile.prepared;
  if (one_value && (plan.branch == Branch::one_dim || (plan.options.policy == Policy::balanced &&
                                                       plan.options.force == Force::automatic))) {
    return Load::duplicate;
  }
  if (staged_densely && (tile.prepared || !prefers_nddma(plan, tile)) &&
      dynamic_broadcast_takes(tile)) {
    return Load::ub_dynamic;
  }
  if (tile.prepared) {
    return Load::gather;
  }
  return tile.rank <= nddma_rank ? Load::nddma : Load::nddma_loop;
}

/// The load for a full tile; the tail uses the same.
constexpr Load choose_load(const Plan& plan, int input) {
  const Signature& signature = plan.internal;
  if (!contains(signature.stretched | signature.views, input)) {
    return Load::copy;
  }
  if (contains(signature.scalars, input)) {
    return Load::scalar;
  }
  const TileInput tile = tile_input(plan, input);
  const bool staged_densely =
      !contains(signature.views, input) || stage_runs(tile, tile.rank).is_dense();
  if (staged_densely && !tile.is_broadcast()) {
    return Load::copy;
  }
  return plan.soc.arch == Arch::dav_2201 ? load_on_2201(tile, plan.options.policy)
                                         : load_on_3510(plan, tile, staged_densely);
}

constexpr void choose_loads(Plan& plan) {
  for (int i = 0; i < plan.input_count; ++i) {
    plan.loads[i] = choose_load(plan, i);
  }
}

}  // namespace detail
BRCTILE_END_NAMESPACE
