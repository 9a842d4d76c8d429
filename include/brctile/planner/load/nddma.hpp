#pragma once

#include "load_plan.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

constexpr Fit nddma_fits(const LoadSite& site) {
  return certain_if(site.task.chip.has_nddma && !site.needs_stage &&
                    site.geometry.rank <= nddma_rank);
}
constexpr Fit nddma_loop_fits(const LoadSite& site) {
  return certain_if(site.task.chip.has_nddma && !site.needs_stage);
}

/// Each call starts on a block, so a loop of calls may leave gaps for GatherMask to close.
constexpr LoadPlan plan_nddma(const LoadSite& site, Load load) {
  const Geometry& geometry = site.geometry;
  LoadPlan plan = staged(site, load);
  const std::uint32_t burst_elems = geometry.strides[0] == 1 ? geometry.extents[0] : 1;
  plan.each_load = Effort{plan.staging.runs,
                          burst_elems * geometry.source_bytes < Rates::burst_bytes
                              ? geometry.source_elems / burst_elems
                              : 0,
                          0};
  if (plan.staging.is_dense()) {
    plan.result = Area::stage;
  } else {
    plan.each_load += Effort{1, 0, 2 * repeats_for(site.bytes_of_tile())};
  }
  return plan;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
