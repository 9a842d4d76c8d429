#pragma once

#include "../../broadcast_api.hpp"
#include "plain.hpp"

// The loads that call the vendor's Broadcast.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The static Broadcast works in batches of rows, so more scratch than this buys little.
inline constexpr std::int64_t ample_scratch_bytes = 16384;
/// The dynamic Broadcast builds an index table in whatever UB is left unallocated.
inline constexpr std::uint32_t dynamic_broadcast_spare_bytes = 512;

constexpr Fit broadcast_api_fits(const LoadSite& site) {
  return certain_if(in_published_flow(site) &&
                    site.geometry.source_elems * site.geometry.tile_bytes % block_bytes == 0);
}

constexpr LoadPlan plan_broadcast_api(const LoadSite& site, Load load) {
  const Geometry& geometry = site.geometry;
  LoadPlan plan = staged(site, load);
  plan.bytes[Area::padded] = block_bytes;
  if (geometry.strides[0] == 0) {
    const ScratchRange range =
        column_scratch(geometry.extents[1], geometry.extents[0], geometry.tile_bytes);
    plan.bytes[Area::padded] = static_cast<std::uint64_t>(
        larger(range.min_bytes, smaller(range.max_bytes, ample_scratch_bytes)));
  }
  plan.each_load += Effort{
      1, 0,
      geometry.extents[1] * repeats_for(std::uint64_t{geometry.extents[0]} * geometry.tile_bytes)};
  return plan;
}

constexpr bool dynamic_broadcast_takes(const Geometry& geometry) {
  for (std::uint32_t axis = 0; axis < geometry.rank; ++axis) {
    // A dense last axis of 8-byte elements is moved as twice as many 4-byte ones.
    const std::uint32_t lanes =
        axis == 0 && geometry.strides[0] != 0 && geometry.tile_bytes == 8 ? 2 : 1;
    if (geometry.extents[axis] * lanes > max_broadcast_extent) {
      return false;
    }
  }
  return true;
}

constexpr bool prefers_nddma(const LoadSite& site) {
  const Task& task = site.task;
  if (!task.strategy.balanced || task.options.force != Force::automatic) {
    return task.branch == Branch::nddma;
  }
  // NDDMA reads the innermost axis as its burst, and needs a call for each outer index.
  const Geometry& geometry = site.geometry;
  return task.branch == Branch::nddma && geometry.rank <= nddma_rank && geometry.strides[0] == 1 &&
         geometry.extents[0] * geometry.source_bytes >= Rates::burst_bytes;
}

constexpr Fit ub_dynamic_fits(const LoadSite& site) {
  return certain_if(site.task.chip.has_dynamic_broadcast && stages_densely(site.geometry) &&
                    (site.needs_stage || !prefers_nddma(site)) &&
                    dynamic_broadcast_takes(site.geometry));
}

constexpr LoadPlan plan_ub_dynamic(const LoadSite& site, Load load) {
  LoadPlan plan = staged(site, load);
  plan.spare_bytes = dynamic_broadcast_spare_bytes;
  plan.each_load += Effort{1, 0, repeats_for(site.bytes_of_tile())};
  return plan;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
