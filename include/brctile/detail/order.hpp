#pragma once

#include <cstdint>

#include "tile_input.hpp"

// The tile loop runs over axes 0 to ub_split_axis. An input keeps its tile for as long as only
// axes that it is broadcast on advance, so those should run fastest.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

constexpr std::int64_t loop_count(const Plan& plan, int axis) {
  return axis == plan.ub_split_axis ? plan.ub_outer : plan.dims[axis];
}

/// The axis at `position` in the tile loop, where 0 is the fastest.
constexpr int loop_axis(const Plan& plan, int position) {
  return plan.internal.reordered ? plan.internal.loop_order[position]
                                 : plan.ub_split_axis - position;
}

/// What a core saves per tile if the input's broadcast axes all run fastest: the bytes it would
/// read, and a little for those it would expand.
constexpr std::int64_t saving_if_kept(const Plan& plan, int input) {
  std::int64_t run = 1;
  for (int axis = 0; axis <= plan.ub_split_axis; ++axis) {
    run *= contains(plan.pattern.broadcast_on[axis], input) ? loop_count(plan, axis) : 1;
  }
  if (run == 1) {
    return 0;
  }
  const TileInput tile = tile_input(plan, input);
  const std::int64_t cost =
      16 * tile.source_elems * tile.source_bytes() + tile.elems * tile.tile_bytes();
  return cost - cost / smaller(run, plan.block_former);
}

/// From the fastest position outwards, takes the axis that keeps the most. Ties keep the
/// published order, which writes the output in sequence.
constexpr void order_loop(Plan& plan) {
  Signature& signature = plan.internal;
  signature.reordered = plan.ub_split_axis > 0 && plan.block_former > 1;
  if (!signature.reordered) {
    return;
  }
  std::int64_t savings[max_inputs]{};
  InputSet kept = plan.pattern.stretched;
  for (int i = 0; kept >> i != 0; ++i) {
    savings[i] = contains(kept, i) ? saving_if_kept(plan, i) : 0;
  }
  unsigned placed = 0;
  for (int position = 0; position <= plan.ub_split_axis; ++position) {
    int best = 0;
    std::int64_t best_saving = -1;
    for (int axis = plan.ub_split_axis; axis >= 0; --axis) {
      const InputSet still_kept = kept & plan.pattern.broadcast_on[axis];
      std::int64_t saving = loop_count(plan, axis) == 1 ? int64_max : 0;
      for (int i = 0; still_kept >> i != 0; ++i) {
        saving = saturating_add(saving, contains(still_kept, i) ? savings[i] : 0);
      }
      if (!contains(placed, axis) && saving > best_saving) {
        best = axis;
        best_saving = saving;
      }
    }
    signature.loop_order[position] = static_cast<std::uint8_t>(best);
    placed |= 1U << best;
    kept &= loop_count(plan, best) == 1 ? kept : plan.pattern.broadcast_on[best];
  }
}

}  // namespace detail
BRCTILE_END_NAMESPACE
