#pragma once

#include "block_copy.hpp"

// The odd elements of `Pairs`. The load of the even ones brings whole pairs, and this one parts
// them.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

constexpr Fit paired_fits(const LoadSite& site) {
  return certain_if(contains(site.task.odd_parts(), site.operand));
}

/// For an odd part that needs no steps and no buffers, because the even part's do all the work.
constexpr LoadPlan with_even_part(const LoadSite& site) {
  LoadPlan plan = without_buffers(site, Load::paired);
  plan.elems = 0;
  return plan;
}

/// Its tile holds both parts, and its table a block of GatherMask's pattern for each.
constexpr LoadPlan plan_paired(const LoadSite& site, Load load) {
  if (site.task.stacks) {
    return with_even_part(site);
  }
  LoadPlan plan = without_buffers(site, load);
  const bool as_half = plan.tile_bytes == 1;
  const Count part_lane_bytes = site.bytes_of_tile() * (as_half ? 2 : 1);
  const Count repeats = repeats_for(2 * part_lane_bytes);
  plan.bytes[Area::tile] = 2 * whole_units(site.bytes_of_tile(), repeat_bytes);
  plan.bytes[Area::table] = Count{2} * block_bytes;
  plan.once = Effort{2, 0, 2};
  plan.each_load = Effort{2, 0, 2 * repeats * repeat_bytes / Rates::gather_mask_bytes_per_cycle};
  if (as_half) {
    plan.bytes[Area::wide_source] = repeats * repeat_bytes;
    plan.bytes[Area::wide_tile] = repeats * repeat_bytes / 2;
    plan.each_load += Effort{3, 0, 2 * repeats};
  }
  return plan;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
