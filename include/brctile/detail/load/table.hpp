#pragma once

#include "block_copy.hpp"
#include "broadcast_calls.hpp"
#include "gather.hpp"
#include "nddma.hpp"
#include "weave.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

struct LoadKind {
  Load load;
  Fit (*fits)(const LoadSite& site);
  LoadPlan (*plan)(const LoadSite& site, Load load);
  const char* steps;  ///< For `explain`.
};

/// In the order in which they are asked.
inline constexpr LoadKind load_kinds[] = {
    {Load::scalar, scalar_fits, plan_scalar, "kept as one value"},
    {Load::copy, copy_fits, plan_copy, "DataCopyPad"},
    {Load::broadcast_api, broadcast_api_fits, plan_broadcast_api,
     "DataCopyPad, then the static Broadcast; the source fills whole 32 B blocks"},
    {Load::row_copy, row_copy_fits, plan_block_copy, "DataCopyPad, then Copy and GatherMask"},
    {Load::fill_copy, fill_copy_fits, plan_block_copy,
     "DataCopyPad fills a block a row, then Copy and GatherMask"},
    {Load::duplicate, duplicate_fits, plan_duplicate, "GetValue and Duplicate"},
    {Load::ub_dynamic, ub_dynamic_fits, plan_ub_dynamic, "DataCopyPad, then the dynamic Broadcast"},
    {Load::nddma, nddma_fits, plan_nddma, "one NDDMA copy"},
    {Load::nddma_loop, nddma_loop_fits, plan_nddma,
     "an NDDMA copy of the inner 5 axes for each outer index"},
    {Load::block_copy, block_copy_fits, plan_block_copy, "DataCopyPad, then Copy by whole blocks"},
    {Load::weave, weave_fits, plan_weave,
     "DataCopyPad, then Brcb and GatherMask with a bit pattern"},
    {Load::gather, gather_fits, plan_gather, "DataCopyPad, then Gather through an offset table"},
    {Load::span_gather, span_gather_fits, plan_gather,
     "one DataCopyPad of the whole span, then Gather through an offset table"},
};

/// `load` is in the table.
constexpr const LoadKind& kind_of(Load load) {
  for (const LoadKind& kind : load_kinds) {
    if (kind.load == load) {
      return kind;
    }
  }
  return load_kinds[0];
}

constexpr LoadPlan plan_load(const LoadSite& site, const LoadKind& kind) {
  LoadPlan plan = kind.plan(site, kind.load);
  plan.axis_starts = site.geometry.axis_starts;
  plan.call_cost = plan.once.call_bytes() + plan.each_load.call_bytes() * site.loads_per_core;
  plan.vector_cost = plan.once.vector_bytes() + plan.each_load.vector_bytes() * site.loads_per_core;
  return plan;
}

/// What a load is compared by. Where tiles shrink to fit, a load that takes a share of UB also pays
/// that share of the tiles' cost.
constexpr double price(const LoadSite& site, const LoadPlan& plan) {
  Count bytes = 0;
  for (const Count area : plan.bytes) {
    bytes += area;
  }
  const double all_tiles =
      site.task.strategy.newer_loads
          ? cost_of_one_tile(site.task) * static_cast<double>(site.tiles_per_core)
          : 0;
  return plan.call_cost + plan.vector_cost +
         all_tiles * real(bytes) / static_cast<double>(site.task.soc.ub_bytes);
}

/// The first load that is certain, or else the cheapest that is possible. It is chosen for a full
/// tile, and the tail uses the same.
constexpr const LoadKind& choose_kind(const LoadSite& site) {
  const LoadKind* cheapest = load_kinds;
  double least = 0;
  for (const LoadKind& kind : load_kinds) {
    const Fit fit = kind.fits(site);
    if (fit == Fit::certain) {
      return kind;
    }
    if (fit == Fit::possible) {
      const double cost = price(site, plan_load(site, kind));
      const bool cheaper = least <= 0 || cost < least;
      cheapest = cheaper ? &kind : cheapest;
      least = cheaper ? cost : least;
    }
  }
  return *cheapest;
}

constexpr LoadPlan choose_load(const LoadSite& site) { return plan_load(site, choose_kind(site)); }

using Loads = FixedList<Load, max_inputs>;

}  // namespace detail
BRCTILE_END_NAMESPACE
