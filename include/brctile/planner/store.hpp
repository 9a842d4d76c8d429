#pragma once

#include "../shared/store.hpp"
#include "load/gather.hpp"
#include "load/paired.hpp"
#include "load/transpose.hpp"

// How the tiles of an output that is a view reach global memory.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Gather copies the computed tile into the stage, so the two buffers have the opposite roles to
/// those in a load.
constexpr LoadPlan plan_gathered_store(const LoadSite& site) {
  const Count parts = site.has_pairs() ? 2 : 1;
  // The padding of the last run is read from beyond the tile's end.
  const Count part_bytes = whole_units(site.bytes_of_tile() / parts + block_bytes, repeat_bytes);
  LoadPlan plan = staged(site, Load::gather);
  LoadSite stage = site;
  arrange_into(stage.geometry, site.geometry, plan.staging.pitch_elems,
               static_cast<std::uint32_t>(site.has_pairs() ? part_bytes : 0));
  const LoadPlan gather = plan_gather(stage, Load::span_gather);
  plan.bytes[Area::tile] = parts * part_bytes;
  for (const int area : starting_at(Area::table, Area::count)) {
    plan.bytes[area] = gather.bytes[area];
  }
  plan.lane_bytes = gather.lane_bytes;
  plan.table_rows = gather.table_rows;
  plan.each_load += gather.each_load;
  plan.once = gather.once;
  plan.spare_bytes = gather.spare_bytes;
  return plan;
}

/// DataCopyPad writes exactly the bytes of each run, but reads each from the start of a block. So
/// runs that are not whole blocks are first spread out, and pairs are first joined.
constexpr LoadPlan plan_store(const LoadSite& site) {
  if (contains(site.task.odd_parts(), site.operand)) {
    return with_even_part(site);
  }
  if (site.task.stacks && !site.task.is_per_row(site.operand)) {
    return plan_transpose(site, Load::transpose);
  }
  return !site.has_pairs() && stages_densely(site.geometry) ? plan_copy(site, Load::copy)
                                                            : plan_gathered_store(site);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
