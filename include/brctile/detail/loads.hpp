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
  const Rows shape = rows_of(tile);
  std::int64_t rows = 1;
  std::int64_t longest = 1;
  for (int axis = shape.axes; axis < tile.rank; ++axis) {
    rows *= tile.extent(axis);
    longest = larger(longest, tile.extent(axis));
  }
  const std::int64_t row_bytes = moved_bytes(tile, lane, shape.elems);
  std::int64_t cycles = rows * ceil_div(row_bytes, repeat_bytes) +
                        rows / longest * ceil_div(longest, max_repeats) * call_cycles;
  if (rows > 1 && row_bytes % block_bytes != 0) {
    cycles += rows * ceil_div(row_bytes, gather_mask_bytes_per_cycle) + call_cycles;
  }
  const Staging staging = staging_for(tile, Load::block_copy);
  if (shape.unit_elems != 0) {
    // Brcb and the copies that weave its words each make eight blocks a cycle.
    const std::int64_t words = shape.unit_elems * tile.tile_bytes() / 4;
    return cycles + staging.elems() / shape.unit_elems * larger(2 * words, 1) / 8 + call_cycles;
  }
  return cycles + (staging.is_dense() ? 0 : staging.runs * burst_cycles);
}

/// The table is built once for a core's `tiles`, in about four passes for each axis.
constexpr std::int64_t gather_cycles(const TileInput& tile, std::int64_t lane, std::int64_t tiles) {
  const std::int64_t row_lanes = gather_row_lanes(tile, lane);
  const std::int64_t lanes = row_lanes * tile.extent(tile.rank - 1);
  const std::int64_t table = row_lanes * gather_table_rows(tile, lane);
  const std::int64_t set_up = (call_cycles + table * 4 / repeat_bytes) * 4 * tile.rank;
  // Along a broadcast outermost axis, one table's worth is gathered and the rest copied.
  const std::int64_t gathered = tile.broadcast_on(tile.rank - 1) ? table : lanes;
  return set_up / tiles + gathered / gather_lanes_per_cycle +
         (lanes - gathered) * lane / repeat_bytes +
         (1 + gathered / gather_table_lanes) * call_cycles;
}

/// The two loads that take any rank, alignment and width. Rows of a repeat or more suit
/// block_copy; for shorter ones Gather, whose cost does not depend on the rows, may be cheaper.
constexpr Load cheapest_general_load(const Plan& plan, const TileInput& tile) {
  if (tile.first_stride > 1) {
    return Load::gather;
  }
  if (tile.extent(0) * tile.tile_bytes() >= repeat_bytes && tile.is_one_run()) {
    return Load::block_copy;
  }
  const std::int64_t lane = lane_bytes(tile);
  return block_copy_cycles(tile, lane) <= gather_cycles(tile, lane, plan.block_former)
             ? Load::block_copy
             : Load::gather;
}

/// A tile cannot shrink under a given `buffer_num`, and short rows can take 16 times their size
/// when padded. Past half of UB, no layout has room for them and for the operands.
constexpr bool has_room_to_pad(const Plan& plan, const TileInput& tile) {
  const std::int64_t row_bytes =
      whole_blocks(tile.extent(0) * tile.tile_bytes()) + (tile.first_stride == 0 ? block_bytes : 0);
  return plan.options.buffer_num == 0 ||
         tile.extent(1) * row_bytes <= (plan.soc.ub_bytes - plan.extra_size) / 2;
}

/// The published flow covers two axes of 2- or 4-byte elements that lie together in memory.
constexpr Load load_on_2201(const Plan& plan, const TileInput& tile) {
  const bool published = plan.options.policy == Policy::reference && tile.rank == 2 &&
                         tile.is_one_run() && (tile.tile_bytes() == 2 || tile.tile_bytes() == 4);
  if (published) {
    if (tile.source_elems * tile.tile_bytes() % block_bytes == 0) {
      return Load::broadcast_api;
    }
    if (tile.first_stride == 1 || (tile.source_elems > 2 && !tile.prepared)) {
      const Load padding = tile.first_stride == 1 ? Load::row_copy : Load::fill_copy;
      return has_room_to_pad(plan, tile) ? padding : Load::gather;
    }
  }
  const std::int64_t most_duplicated = published ? 2 : 1;
  return tile.source_elems <= most_duplicated && !tile.prepared ? Load::duplicate
                                                                : cheapest_general_load(plan, tile);
}

constexpr bool dynamic_broadcast_takes(const TileInput& tile) {
  if (tile.elems * 2 > max_broadcast_extent) {
    for (int axis = 0; axis < tile.rank; ++axis) {
      // A dense last axis of 8-byte elements is moved as twice as many 4-byte ones.
      const int lanes = axis == 0 && tile.first_stride != 0 && tile.tile_bytes() == 8 ? 2 : 1;
      if (tile.extent(axis) * lanes > max_broadcast_extent) {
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
  return plan.branch == Branch::nddma && tile.rank <= nddma_rank && tile.first_stride == 1 &&
         tile.extent(0) * tile.source_bytes() >= burst_bytes;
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

constexpr Load choose_load(const Plan& plan, int input) {
  const TileInput tile = tile_input(plan, input);
  const bool staged_densely = tile.is_one_run() || staging_for(tile, Load::copy).is_dense();
  if (staged_densely && !tile.is_broadcast()) {
    return Load::copy;
  }
  return plan.soc.arch == Arch::dav_2201 ? load_on_2201(plan, tile)
                                         : load_on_3510(plan, tile, staged_densely);
}

/// Each load is chosen for a full tile; the tail uses the same.
constexpr void choose_loads(Plan& plan) {
  InputSet not_plain = plan.pattern.views;
  for (int axis = first_tile_axis(plan); axis < plan.dims.size(); ++axis) {
    not_plain |= plan.pattern.broadcast_on[axis];
  }
  for (int i = 0; i < plan.input_count; ++i) {
    if (!contains(not_plain, i)) {
      plan.loads[i] = Load::copy;
    } else {
      plan.loads[i] = contains(plan.internal.scalars, i) ? Load::scalar : choose_load(plan, i);
    }
  }
}

}  // namespace detail
BRCTILE_END_NAMESPACE
