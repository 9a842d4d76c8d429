#pragma once

#include "plain.hpp"

// The loads that place whole blocks with Copy, and close the gaps with GatherMask.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Writing a pattern takes two calls, and the pattern saves at most 3/4 of a cycle for each row. So
/// it does not pay for few rows. It also takes UB.
constexpr bool pattern_pays(const Task& task, std::uint64_t rows) {
  return 3 * rows >= std::uint64_t{8} * task.chip.rates.call_cycles && !task.strategy.saves_ub;
}

constexpr std::uint64_t packing_cycles(std::uint64_t row_bytes) {
  return (row_bytes + Rates::gather_mask_bytes_per_cycle - 1) / Rates::gather_mask_bytes_per_cycle;
}

/// Whether the published flow pads each row: a dense one, or a column of more than two values.
constexpr bool published_flow_pads(const LoadSite& site) {
  return in_published_flow(site) &&
         (site.geometry.strides[0] == 1 || (site.geometry.source_elems > 2 && !site.needs_stage));
}

/// A tile cannot shrink under a given `buffer_num`, and short rows can take 16 times their size
/// when padded. Past half of UB, no layout has room for them and for the operands.
constexpr bool has_room_to_pad(const LoadSite& site) {
  const Geometry& geometry = site.geometry;
  const std::uint64_t row_bytes =
      whole_blocks(std::uint64_t{geometry.extents[0]} * geometry.tile_bytes) +
      (geometry.strides[0] == 0 ? block_bytes : 0);
  return site.task.strategy.derived ||
         geometry.extents[1] * row_bytes <=
             static_cast<std::uint64_t>(site.task.soc.ub_bytes - site.task.reserved_bytes) / 2;
}

constexpr Fit row_copy_fits(const LoadSite& site) {
  return certain_if(published_flow_pads(site) && site.geometry.strides[0] == 1 &&
                    has_room_to_pad(site));
}
constexpr Fit fill_copy_fits(const LoadSite& site) {
  return certain_if(published_flow_pads(site) && site.geometry.strides[0] != 1 &&
                    has_room_to_pad(site));
}

/// Rows of a repeat or more always suit it. For shorter ones, another load may be cheaper.
constexpr Fit block_copy_fits(const LoadSite& site) {
  const Geometry& geometry = site.geometry;
  if (!site.task.chip.expands_by_blocks || geometry.strides[0] > 1 || published_flow_pads(site) ||
      (!geometry.is_broadcast && stages_densely(geometry))) {
    return Fit::no;
  }
  return geometry.extents[0] * std::uint64_t{geometry.tile_bytes} >= repeat_bytes &&
                 geometry.is_one_run()
             ? Fit::certain
             : Fit::possible;
}

/// Copying a row of `row_bytes` to each index of the axes from `first_axis` on. One call repeats
/// along the longest of them.
constexpr Effort copying_effort(const Geometry& geometry, std::uint32_t first_axis,
                                std::uint64_t row_bytes) {
  std::uint64_t rows = 1;
  std::uint32_t longest = 1;
  for (std::uint32_t axis = first_axis; axis < geometry.rank; ++axis) {
    rows *= geometry.extents[axis];
    longest = geometry.extents[axis] > longest ? geometry.extents[axis] : longest;
  }
  return Effort{rows / longest * units_for(longest, max_repeats), 0, rows * repeats_for(row_bytes)};
}

/// Placing single blocks along an inner loop of `inner` steps, and along the axes from `first_axis`
/// on. One call covers the two longest loops.
constexpr Effort placing_effort(const Geometry& geometry, std::uint32_t inner,
                                std::uint32_t first_axis) {
  std::uint64_t blocks = inner;
  std::uint32_t longest = inner;
  std::uint32_t second = 1;
  for (std::uint32_t axis = first_axis; axis < geometry.rank; ++axis) {
    const std::uint32_t extent = geometry.extents[axis];
    blocks *= extent;
    second = extent > longest ? longest : extent > second ? extent : second;
    longest = extent > longest ? extent : longest;
  }
  const std::uint64_t others = blocks / longest / second;
  return Effort{others * units_for(second, max_repeats), 0,
                others * second * units_for(longest, 8)};
}

constexpr LoadPlan plan_block_copy(const LoadSite& site, Load load) {
  const Geometry& geometry = site.geometry;
  LoadPlan plan = staged_as_lanes(site, load);
  const Lanes lanes = lanes_from(plan.lane_bytes, geometry.tile_bytes);
  const Rows shape = rows_of(geometry, load);
  const std::uint64_t rows = geometry.elems / shape.elems;
  const std::uint64_t row_bytes = std::uint64_t{shape.elems} * lanes.elem_bytes;
  const auto row_blocks = static_cast<std::uint32_t>(whole_blocks(row_bytes) / block_bytes);
  plan.each_load += copies_by_blocks(load, row_blocks)
                        ? placing_effort(geometry, row_blocks, shape.axes)
                        : copying_effort(geometry, shape.axes, row_bytes);
  if (shape.unit_elems != 0) {
    // Brcb, and the copies that weave its words, each make eight blocks a cycle.
    const std::uint64_t units = plan.staging.elems() / shape.unit_elems;
    const std::uint64_t words = shape.unit_elems * geometry.tile_bytes / 4;
    plan.bytes[Area::blocks] = whole_units(units, 8) * block_bytes;
    plan.bytes[Area::wide_source] =
        words > 1 ? words * plan.bytes[Area::blocks] : plan.bytes[Area::wide_source];
    plan.each_load += Effort{1, 0, units * (words == 0 ? 1 : 2 * words) / 8};
  } else if (!plan.staging.is_dense()) {
    plan.each_load.bursts += plan.staging.runs;
  }
  if (!leaves_gaps(geometry, shape, lanes)) {
    return plan;
  }
  if (load == Load::block_copy && geometry.is_broadcast && pattern_pays(site.task, rows) &&
      wastes_cycle(row_blocks, rows_per_pattern)) {
    const std::uint64_t packed_rows = whole_units(rows, rows_per_pattern);
    plan.bytes[Area::table] = whole_blocks(std::uint64_t{2} * rows_per_pattern * row_blocks);
    plan.bytes[Area::padded] = packed_rows * row_blocks * block_bytes;
    plan.bytes[lanes.as_half() ? Area::wide_tile : Area::tile] =
        whole_blocks(packed_rows * row_bytes);
    plan.once = Effort{2, 0, 2};
    plan.each_load += Effort{1, 0, packing_cycles(plan.bytes[Area::padded])};
  } else {
    plan.bytes[Area::padded] = geometry.is_broadcast ? rows * whole_blocks(row_bytes) : 0;
    plan.each_load += Effort{1, 0, rows * packing_cycles(row_bytes)};
  }
  return plan;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
