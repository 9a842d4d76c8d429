#pragma once

#include <cstdint>

#include "block_copy.hpp"
#include "broadcast_calls.hpp"
#include "gather.hpp"
#include "nddma.hpp"
#include "paired.hpp"
#include "transpose.hpp"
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
    {Load::scalar, scalar_fits, without_buffers, "kept as one value"},
    {Load::indices, indices_fits, without_buffers,
     "one DataCopyPad, for the lookups; it gets no tile"},
    {Load::paired, paired_fits, plan_paired, "GatherMask parts the pairs of the load above"},
    {Load::transpose, transpose_fits, plan_transpose, "DataCopyPad, then TransDataTo5HD and Copy"},
    {Load::copy, copy_fits, plan_copy, "DataCopyPad"},
    {Load::broadcast_api, broadcast_api_fits, plan_broadcast_api,
     "DataCopyPad, then the static Broadcast; the source fills whole 32 B blocks"},
    {Load::row_copy, row_copy_fits, plan_block_copy, "DataCopyPad, then Copy and GatherMask"},
    {Load::fill_copy, fill_copy_fits, plan_block_copy,
     "DataCopyPad fills one block for each row, then Copy and GatherMask"},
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

static_assert(sizeof load_kinds / sizeof load_kinds[0] == load_count, "each load has one row");

/// The load expands each result of a hoisted stage in turn, so the intermediate result and the
/// tile have one piece for each. Compare may read up to a repeat past the staged elements.
constexpr LoadPlan with_stage(LoadPlan plan, const StageWork& stage) {
  const auto pieces = [&](Count bytes) {
    return stage.results * whole_units(bytes, bank_period_bytes);
  };
  const Count tile_bytes = Count{plan.elems} * plan.tile_bytes;
  plan.bytes[Area::stage] += repeat_bytes;
  plan.bytes[Area::prepared] = pieces(plan.bytes[Area::prepared] + repeat_bytes);
  if (plan.result == Area::tile) {
    plan.bytes[Area::tile] =
        pieces(plan.bytes[Area::tile] > tile_bytes ? plan.bytes[Area::tile] : tile_bytes);
  }
  plan.each_load.calls *= stage.results;
  plan.each_load.cycles = plan.each_load.cycles * stage.results + stage.cycles.fixed +
                          plan.staged_elems * stage.cycles.slope / slope_elems;
  return plan;
}

constexpr LoadPlan plan_load(const LoadSite& site, const LoadKind& kind) {
  return contains(site.task.hoisted, site.operand)
             ? with_stage(kind.plan(site, kind.load),
                          site.task.signature.work.input_stages[site.operand])
             : kind.plan(site, kind.load);
}

/// `rows` has a bit for each row of `load_kinds` to compare, and is not empty.
constexpr LoadPlan cheapest_load(const LoadSite& site, std::uint32_t rows) {
  LoadPlan cheapest = plan_load(site, load_kinds[lowest(rows)]);
  if (rows == only(lowest(rows))) {
    return cheapest;
  }
  double least = price(site, cheapest);
  for (const int row : Members(rows & (rows - 1))) {
    const LoadPlan plan = plan_load(site, load_kinds[row]);
    if (const double cost = price(site, plan); cost < least) {
      cheapest = plan;
      least = cost;
    }
  }
  return cheapest;
}

/// The first load that is certain, or else the cheapest of those that are possible. A load is
/// chosen for a full tile, and the tail uses the same. Some load suits every site.
/// `possible` has a bit for each such row before `Row`. The row is a constant, so that the compiler
/// can put its rule in line.
template <unsigned Row = 0>
constexpr LoadPlan choose_load(const LoadSite& site, std::uint32_t possible = 0) {
  if constexpr (Row == load_count) {
    return cheapest_load(site, possible);
  } else {
    const Fit fit = load_kinds[Row].fits(site);
    if (fit == Fit::certain) {
      return plan_load(site, load_kinds[Row]);
    }
    return choose_load<Row + 1>(site, fit == Fit::possible ? possible | only(Row) : possible);
  }
}

}  // namespace detail
BRCTILE_END_NAMESPACE
