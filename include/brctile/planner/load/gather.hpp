#pragma once

#include "plain.hpp"

// The loads that read each lane through a table of offsets.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// A table covers about this many lanes, and is reused along the outermost axis.
inline constexpr std::uint32_t gather_table_lanes = 512;
/// Where a view has rows, `span_gather` reads at most this many times the elements that it needs.
inline constexpr std::uint64_t max_span_waste = 2;

constexpr Fit gather_fits(const LoadSite& site) {
  return possible_if(site.geometry.is_broadcast || !stages_densely(site.geometry));
}

/// Without a span, each element of a strided last axis takes a transfer and a block of UB. So there
/// a span is better as long as the elements are at most a block apart.
constexpr bool is_span_short(const Geometry& geometry) {
  const std::uint64_t waste =
      geometry.strides[0] > 1 ? block_bytes / geometry.source_bytes : max_span_waste;
  return reach_of(geometry) <= waste * geometry.source_elems;
}

/// An input that lies like an output may be that output. Then a span could hold elements that other
/// tiles are writing.
constexpr bool may_be_written(const Task& task, int input) {
  for (const int output : Members(task.output_views())) {
    if (task.shape.strides(output) == task.shape.strides(input)) {
      return true;
    }
  }
  return false;
}

constexpr Fit span_gather_fits(const LoadSite& site) {
  return possible_if(!site.geometry.is_one_run() && site.task.chip.expands_by_blocks &&
                     !site.needs_stage && is_span_short(site.geometry) &&
                     !may_be_written(site.task, site.operand));
}

constexpr LoadPlan plan_gather(const LoadSite& site, Load load) {
  const Geometry& geometry = site.geometry;
  LoadPlan plan = staged_as_lanes(site, load);
  if (load == Load::span_gather) {
    plan.each_load.calls -= fetch_effort(geometry).calls - 1;
    // The bytes between the elements are read too. A store's span lies in UB, and costs nothing.
    const Count reach = site.operand < max_inputs ? reach_of(geometry) : 0;
    const Count unused = at_least(reach, geometry.source_elems) - geometry.source_elems;
    plan.each_load.bursts = unused * geometry.source_bytes / Rates::burst_bytes;
  }
  const Lanes lanes = lanes_from(plan.lane_bytes, geometry.tile_bytes);
  if (lanes.bytes == 2 &&
      plan.staging.elems() * lanes.elem_bytes > site.task.chip.narrow_gather_bytes) {
    plan.refuse_tile();
  }
  const std::uint32_t rows = geometry.extents[geometry.outermost()];
  const std::uint32_t row_lanes = lanes.in(geometry.elems / rows);
  // Each reuse of the table has to start on a block.
  const std::uint32_t period = steps_to_align(row_lanes, lanes.per_block());
  // Where the rest is copied, a repeat's worth is enough.
  const bool repeats = geometry.broadcast_on(geometry.outermost());
  const std::uint32_t wanted_lanes = repeats ? 8 * lanes.per_block() : gather_table_lanes;
  plan.table_rows = at_most(rows, round_up(units_for(wanted_lanes, row_lanes), period));
  const std::uint64_t all_lanes = std::uint64_t{rows} * row_lanes;
  const std::uint64_t table_lanes = std::uint64_t{plan.table_rows} * row_lanes;
  // Along a broadcast outermost axis, one table's worth is gathered and the rest is copied.
  const std::uint64_t gathered = repeats ? table_lanes : all_lanes;
  plan.each_load += Effort{1 + gathered / gather_table_lanes, 0,
                           gathered / Rates::gather_lanes_per_cycle +
                               (all_lanes - gathered) * plan.lane_bytes / repeat_bytes};

  // The table is built once for each core, piece by piece in two work buffers, with about four
  // passes for each axis.
  constexpr std::uint64_t max_piece_bytes = 8 * gather_table_lanes;
  const std::uint64_t passes = std::uint64_t{4} * geometry.rank;
  plan.bytes[Area::table] = whole_blocks(4 * table_lanes);
  plan.bytes[Area::blocks] =
      plan.bytes[Area::table] < max_piece_bytes ? plan.bytes[Area::table] : max_piece_bytes;
  plan.bytes[Area::padded] = plan.bytes[Area::blocks];
  plan.once = Effort{passes, 0, 4 * table_lanes / repeat_bytes * passes};
  return plan;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
