#pragma once

#include "block_copy.hpp"

// The load for rows that repeat a short unit. device/detail/load/weave.hpp shows its steps.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

constexpr Fit weave_fits(const LoadSite& site) {
  return possible_if(site.task.chip.expands_by_blocks && can_weave(site.geometry));
}

constexpr LoadPlan plan_weave(const LoadSite& site, Load load) {
  const Geometry& geometry = site.geometry;
  LoadPlan plan = staged_as_lanes(site, load);
  const Lanes lanes = lanes_from(plan.lane_bytes, geometry.tile_bytes);
  const Weave weave = weave_of(geometry, lanes);
  if (doubles_bytes(geometry)) {
    plan.bytes[Area::wide_source] = whole_blocks(2 * plan.staging.elems());
    plan.each_load += Effort{4, 0, 4 * repeats_for(plan.bytes[Area::wide_source])};
  }
  if (weave.is_ready) {
    return plan;
  }

  // Brcb, and each copy that weaves a lane in, make eight blocks a cycle.
  const std::uint64_t repeats = units_for(weave.source_blocks, 8);
  const std::uint64_t woven = weave.unit_lanes == 1 ? 0 : weave.unit_lanes;
  plan.bytes[Area::blocks] = repeats * repeat_bytes;
  plan.bytes[Area::padded] = woven * plan.bytes[Area::blocks];
  plan.each_load +=
      Effort{1 + repeats * weave.unit_lanes / max_repeats + woven * (1 + repeats / max_repeats), 0,
             repeats * (weave.unit_lanes + woven)};

  if (weave.places_blocks) {
    const std::uint64_t placed_bytes = whole_units(weave.blocks, 8) * block_bytes;
    plan.bytes[Area::padded] =
        placed_bytes > plan.bytes[Area::padded] ? placed_bytes : plan.bytes[Area::padded];
    plan.each_load += placing_effort(
        geometry, geometry.extents[weave.rows.axes] / weave.rows_per_block, weave.rows.axes + 1);
  }

  plan.bytes[Area::table] = whole_blocks(units_for(weave.pattern_lanes, 8));
  plan.once = Effort{1, 0, repeats_for(plan.bytes[Area::table])};
  plan.each_load += Effort{
      1, 0, weave.pack_repeats * packing_cycles(std::uint64_t{weave.pattern_lanes} * lanes.bytes)};
  if (weave.packs_eight) {  // The last repeat writes rows that the tile does not have.
    const std::uint64_t written = std::uint64_t{weave.pack_repeats} * 8 * weave.rows_per_block *
                                  weave.rows.elems * lanes.elem_bytes;
    plan.bytes[lanes.as_half() ? Area::wide_tile : Area::tile] = whole_blocks(written);
  }
  return plan;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
