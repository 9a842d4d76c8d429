#pragma once

#include <cstdint>

#include "detail/footprint.hpp"
#include "detail/order.hpp"
#include "device/tiling_data.hpp"
#include "plan.hpp"

BRCTILE_BEGIN_NAMESPACE

namespace detail {

/// Records the places that `lay_out` gives. This is the one place where sizes are narrowed; the
/// caller has checked that the whole layout fits UB.
class TilingWriter {
 public:
  constexpr TilingWriter(const Plan& plan, LayoutData& layout, LoadData* loads)
      : plan_(plan), layout_(layout), loads_(loads) {}

  constexpr void output(int index, std::int64_t start, std::int64_t end) {
    layout_.output_bounds[index] = in_blocks(start);
    layout_.output_bounds[index + 1] = in_blocks(end);
  }

  constexpr void temporary(int index, std::int64_t start, std::int64_t end) {
    layout_.temporary_bounds[index] = in_blocks(start);
    layout_.temporary_bounds[index + 1] = in_blocks(end);
  }

  constexpr void input(int index, const TileInput& tile, const LoadBuffers& buffers, int slots,
                       std::int64_t start) {
    LoadData& load = loads_[index];
    load.load = plan_.loads[index];
    load.pitch_elems = static_cast<std::uint32_t>(buffers.staging.pitch_elems);
    load.table_rows = static_cast<std::uint32_t>(buffers.table_rows);
    load.axis_starts = tile.axis_starts;
    load.source_bytes = tile.source_width;
    load.tile_bytes = tile.tile_width;
    load.lane_bytes = static_cast<std::uint8_t>(buffers.lane_bytes);
    load.run_axes = static_cast<std::uint8_t>(buffers.staging.run_axes);
    load.slots = static_cast<std::uint8_t>(slots);
    for (int area = 0; area < Area::count; ++area) {
      load.areas[area] = Span{in_blocks(start), in_blocks(buffers.bytes[area])};
      start += buffers.bytes[area] * (area == Area::stage ? slots : 1);
    }
  }

  /// Moves every input's scratch to the one place that they share.
  constexpr void scratch(std::int64_t start, std::int64_t end) {
    for (int i = 0; i < plan_.input_count; ++i) {
      std::int64_t next = start;
      for (int area = Area::first_scratch; area < Area::count; ++area) {
        loads_[i].areas[area].start = in_blocks(next);
        next += std::int64_t{block_bytes} * loads_[i].areas[area].blocks;
      }
    }
    layout_.total_blocks = in_blocks(end);
  }

 private:
  static constexpr std::uint16_t in_blocks(std::int64_t bytes) {
    return static_cast<std::uint16_t>(bytes / block_bytes);
  }

  const Plan& plan_;
  LayoutData& layout_;
  LoadData* loads_;
};

}  // namespace detail

/// What `device::TileCursor` needs, for a kernel that lays out UB and loads tiles by itself.
template <int Inputs>
constexpr Result<device::TileWalk<Inputs>> make_tile_walk(const Plan& plan) {
  if (!detail::is_complete(plan)) {
    return Error{Errc::not_a_plan};
  }
  if (plan.input_count > Inputs) {
    return detail::refuse(Errc::tiling_inputs, plan.input_count, Inputs);
  }
  device::TileWalk<Inputs> walk{};
  walk.format = device::tiling_format;
  walk.inputs = static_cast<std::uint8_t>(plan.input_count);
  walk.rank = static_cast<std::uint8_t>(plan.dims.size());
  walk.ub_split_axis = static_cast<std::uint8_t>(plan.ub_split_axis);
  walk.ub_former = detail::tile_rows(plan);
  walk.ub_outer = plan.ub_outer;
  walk.fused_product = plan.fused_product;
  walk.block_former = plan.block_former;
  for (int position = 0; position <= plan.ub_split_axis; ++position) {
    walk.loop_order[position] = static_cast<std::uint8_t>(detail::loop_axis(plan, position));
  }
  for (int axis = 0; axis < plan.dims.size(); ++axis) {
    walk.dims[axis] = plan.dims[axis];
  }
  for (int i = 0; i < plan.input_count; ++i) {
    const Dims strides = plan.strides(i);
    for (int axis = 0; axis < strides.size(); ++axis) {
      walk.strides[i][axis] = strides[axis];
    }
  }
  return walk;
}

/// What `device::for_each_tile` needs. Every byte is set. It can fail for want of UB only if the
/// caller gave `buffer_num`.
template <int Inputs>
constexpr Result<device::TilingData<Inputs>> make_tiling_data(const Plan& plan) {
  const Result<device::TileWalk<Inputs>> walk = make_tile_walk<Inputs>(plan);
  if (!walk) {
    return walk.error();
  }
  device::TilingData<Inputs> data{};
  data.walk = *walk;
  const detail::Signature& signature = plan.internal;
  data.layout.arch = plan.soc.arch;
  data.layout.outputs = static_cast<std::uint8_t>(signature.outputs.size());
  data.layout.temporaries = static_cast<std::uint8_t>(signature.temporaries.size());
  data.layout.keep_tiles = plan.options.policy == Policy::balanced ? 1 : 0;
  for (int i = 0; i < signature.outputs.size(); ++i) {
    data.layout.output_bytes[i] = static_cast<std::uint8_t>(size_of(signature.outputs[i]));
  }
  if (plan.fused_product == 0) {
    return data;
  }
  const std::int64_t needed = detail::footprint(plan);
  if (needed > detail::kernel_budget(plan)) {
    return detail::refuse(Errc::layout_too_large, needed, detail::kernel_budget(plan));
  }
  detail::TilingWriter writer(plan, data.layout, data.loads);
  detail::lay_out(plan, writer);
  return data;
}

BRCTILE_END_NAMESPACE
