#pragma once

#include <cstdint>

#include "../../shared/load/pairs.hpp"
#include "../../shared/load/table.hpp"
#include "../cost.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// One operand in a full tile: all that the choice of its load depends on.
struct LoadSite {
  const Task& task;
  const TileShape& tile;
  Geometry geometry;  ///< For a stack it has only the sizes of the tile and of an element.
  int operand = 0;
  bool is_scalar = false;
  /// It is computed or looked up, so no load can expand it straight from global memory.
  bool needs_stage = false;
  double loads_per_core = 1;

  [[nodiscard]] constexpr std::uint64_t bytes_of_tile() const {
    return std::uint64_t{geometry.elems} * geometry.tile_bytes;
  }
  [[nodiscard]] constexpr bool is_prepared() const { return contains(task.prepared(), operand); }
  /// Whether the geometry is that of whole pairs.
  [[nodiscard]] constexpr bool has_pairs() const { return contains(task.pairs, operand); }
};

constexpr LoadSite load_site(const Task& task, const TileShape& tile, int operand,
                             double loads_per_core = 1) {
  const TileAxes axes = axes_of(task.shape.dims, tile);
  LoadSite site{task,
                tile,
                {},
                operand,
                contains(task.scalars, operand),
                contains(task.computed() | task.shape.pattern.tables, operand),
                loads_per_core};
  const int bytes = task.signature.element_bytes(operand);
  const std::int64_t* strides = task.shape.all_strides.of[operand];
  const int tile_bytes = site.is_prepared() ? task.tile_bytes(operand) : bytes;
  if (task.is_per_row(operand)) {
    fuse_axes_into(site.geometry, without_row(axes), strides, bytes, bytes);
  } else if (task.stacks) {
    site.geometry.elems = static_cast<std::uint32_t>(tile.elems);
    site.geometry.source_bytes = bytes;
    site.geometry.tile_bytes = tile_bytes;
  } else if (site.has_pairs()) {
    fuse_pairs_into(site.geometry, axes, strides, bytes);
  } else {
    fuse_axes_into(site.geometry, axes, strides, bytes, tile_bytes);
  }
  return site;
}

/// `stack` is that of the site's tile. The route is for the caller to set.
constexpr StackedOperand stacked_operand(const LoadSite& site, const Stack& stack) {
  return {&stack,
          site.task.shape.all_strides.of[site.operand],
          static_cast<std::uint8_t>(site.geometry.source_bytes),
          static_cast<std::uint8_t>(site.geometry.tile_bytes),
          site.has_pairs(),
          {},
          {}};
}

/// Whether a load suits a site.
enum class Fit : std::uint8_t {
  no,
  possible,  ///< It is taken if no other possible load is cheaper.
  certain,   ///< A rule names it, so later rows of the table are not asked.
};

constexpr Fit certain_if(bool condition) { return condition ? Fit::certain : Fit::no; }
constexpr Fit possible_if(bool condition) { return condition ? Fit::possible : Fit::no; }

/// One input's load, or one output's store, for one tile shape.
struct LoadPlan {
  Load load = Load::copy;
  Staging staging{};  ///< A stack's pitch differs from tile to tile, so a stack does not use this.
  Count staged_elems = 0;
  // These four are as in `Geometry`.
  std::uint32_t axis_starts = 0;
  std::uint32_t elems = 0;
  std::uint32_t source_bytes = 0;
  std::uint32_t tile_bytes = 0;
  std::uint32_t lane_bytes = 0;
  std::uint32_t table_rows = 0;
  Route route{};
  Area::Index result = Area::tile;  ///< The buffer that the compute step reads or writes.
  std::uint64_t bytes[Area::count]{};
  std::uint32_t spare_bytes = 0;  ///< UB that has to stay unallocated.
  Effort each_load{};
  Effort once{};  ///< For each core.

  /// For a load that cannot do a tile this large. It asks for all of UB, so that the tile shrinks.
  constexpr void refuse_tile() { spare_bytes = max_kernel_ub_bytes; }

  /// For a core that loads the input `loads` times.
  [[nodiscard]] constexpr Cost cost(const Task& task, double loads) const {
    Cost terms;
    terms.calls = once.call_bytes(task) + each_load.call_bytes(task) * loads;
    terms.vector_cycles = once.vector_bytes(task) + each_load.vector_bytes(task) * loads;
    return terms;
  }
};

/// What a load is compared by. Where tiles shrink to fit, a load that takes a share of UB makes the
/// tiles smaller, so it also pays that share of the tiles' cost. The share is of the chip's usual
/// UB, so that a tile has the same loads, and the same needs, however much UB there is.
constexpr double price(const LoadSite& site, const LoadPlan& plan) {
  Count bytes = 0;
  for (const Count area : plan.bytes) {
    bytes += area;
  }
  if (site.task.strategy.saves_ub) {
    return real(bytes + plan.bytes[Area::stage] + plan.spare_bytes);  // The stage has two slots.
  }
  Cost cost = plan.cost(site.task, site.loads_per_core);
  if (site.task.strategy.derived) {
    const double all_tiles =
        cost_of_one_tile(site.task) * static_cast<double>(site.tile.block_former);
    cost.tiles = all_tiles * real(bytes) / static_cast<double>(site.task.chip.usual_ub_bytes);
  }
  return cost.total();
}

constexpr std::uint64_t whole_blocks(std::uint64_t bytes) {
  return whole_units(bytes, block_bytes);
}
constexpr std::uint64_t repeats_for(std::uint64_t bytes) {
  return (bytes + repeat_bytes - 1) / repeat_bytes;
}

constexpr std::uint64_t short_bursts(const Geometry& geometry) {
  return geometry.run_elems * std::uint64_t{geometry.source_bytes} < Rates::burst_bytes
             ? geometry.source_elems / geometry.run_elems - 1
             : 0;
}

/// DataCopyPad repeats along one axis by itself, unless the runs overlap or go backwards.
constexpr Effort fetch_effort(const Geometry& geometry) {
  if (geometry.is_one_run()) {
    return Effort{1, 0, 0};
  }
  std::uint32_t longest = 1;
  for (std::uint32_t axis = geometry.run_axes; axis < geometry.rank; ++axis) {
    const bool batches = geometry.strides[axis] >= geometry.run_elems;
    if (batches && geometry.extents[axis] > longest) {
      longest = geometry.extents[axis];
    }
  }
  return Effort{geometry.source_elems / geometry.run_elems / longest, short_bursts(geometry), 0};
}

/// A lookup takes at least one call for each entry of the tile.
constexpr void add_lookup(LoadPlan& plan, const LoadSite& site) {
  const Collapsed& shape = site.task.shape;
  if (contains(shape.pattern.tables, site.operand) && plan.load != Load::paired) {
    Count entries = 1;
    for (const int axis : below(shape.dims.size())) {
      if (shape.all_strides.of[site.operand][axis] >> shape.entry_shift != 0) {
        entries *= site.tile.extent(shape.dims, axis);
      }
    }
    plan.each_load.calls += entries;
  }
}

/// The start of every load.
constexpr LoadPlan without_buffers(const LoadSite& site, Load load) {
  LoadPlan plan;
  plan.load = load;
  plan.axis_starts = site.geometry.axis_starts;
  plan.elems = site.geometry.elems;
  plan.source_bytes = site.geometry.source_bytes;
  plan.tile_bytes = site.geometry.tile_bytes;
  return plan;
}

constexpr void size_stage(LoadPlan& plan, const LoadSite& site, Count elems) {
  plan.staged_elems = elems;
  plan.bytes[Area::stage] = whole_blocks(elems * site.geometry.source_bytes);
  plan.bytes[Area::prepared] =
      site.is_prepared() ? whole_blocks(elems * site.geometry.tile_bytes) : 0;
}

/// The start of every load that goes through a stage: DMA fills it, and `prepare` may follow.
constexpr LoadPlan staged(const LoadSite& site, Load load) {
  LoadPlan plan = without_buffers(site, load);
  plan.staging = staging_of(site.geometry, load);
  size_stage(plan, site, plan.staging.elems());
  plan.each_load = fetch_effort(site.geometry);
  return plan;
}

/// The same for a load that moves lanes. Single bytes are cast to half and back.
constexpr LoadPlan staged_as_lanes(const LoadSite& site, Load load) {
  LoadPlan plan = staged(site, load);
  const Lanes lanes = lanes_of(site.geometry, load);
  plan.lane_bytes = lanes.source_bytes;
  if (lanes.as_half()) {
    plan.bytes[Area::wide_source] = whole_blocks(2 * plan.staging.elems());
    plan.bytes[Area::wide_tile] = whole_blocks(2 * site.bytes_of_tile());
    plan.each_load +=
        Effort{2, 0, repeats_for(plan.bytes[Area::wide_source] + plan.bytes[Area::wide_tile])};
  }
  return plan;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
