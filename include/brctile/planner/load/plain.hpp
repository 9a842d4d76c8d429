#pragma once

#include "load_plan.hpp"

// The loads that expand nothing in UB, or only one or two values.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

constexpr Fit scalar_fits(const LoadSite& site) { return certain_if(site.is_scalar); }

constexpr Fit indices_fits(const LoadSite& site) {
  return certain_if(contains(site.task.signature.work.unread_indices, site.operand));
}

constexpr bool stages_densely(const Geometry& geometry) {
  return geometry.is_one_run() || staging_of(geometry, Load::copy).is_dense();
}

/// Runs that overlap take a call each, so there another load may be cheaper.
constexpr Fit copy_fits(const LoadSite& site) {
  if (site.geometry.is_broadcast || !stages_densely(site.geometry)) {
    return Fit::no;
  }
  const bool contested = site.task.chip.expands_by_blocks && !site.geometry.is_one_run();
  return contested ? Fit::possible : Fit::certain;
}

constexpr LoadPlan plan_copy(const LoadSite& site, Load load) {
  LoadPlan plan = staged(site, load);
  plan.result = site.is_prepared() ? Area::prepared : Area::stage;
  return plan;
}

/// CANN's flow for DAV_2201 covers two axes of 2- or 4-byte elements that lie together in memory.
constexpr bool in_published_flow(const LoadSite& site) {
  const Geometry& geometry = site.geometry;
  return !site.task.strategy.balanced && site.task.chip.expands_by_blocks && geometry.rank == 2 &&
         geometry.is_one_run() && (geometry.tile_bytes == 2 || geometry.tile_bytes == 4);
}

constexpr Fit duplicate_fits(const LoadSite& site) {
  const Task& task = site.task;
  const std::uint32_t most_values =
      in_published_flow(site) && site.geometry.strides[0] == 0 ? 2 : 1;
  const bool left_to_branch = task.chip.has_nddma && task.branch != Branch::one_dim &&
                              (!task.strategy.balanced || task.options.force != Force::automatic);
  return certain_if(site.geometry.source_elems <= most_values && !site.needs_stage &&
                    !left_to_branch);
}

constexpr LoadPlan plan_duplicate(const LoadSite& site, Load load) {
  LoadPlan plan = without_buffers(site, load);
  plan.each_load = Effort{site.geometry.source_elems, 0, repeats_for(site.bytes_of_tile())};
  return plan;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
