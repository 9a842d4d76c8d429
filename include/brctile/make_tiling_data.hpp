#pragma once

#include <cstdint>

#include "plan.hpp"
#include "planner/layout.hpp"
#include "shared/format/one_axis.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

constexpr Error check_holds(const Plan& plan, int inputs) {
  if (!plan.internal.complete) {
    return Error{Errc::not_a_plan};
  }
  return plan.input_count > inputs ? refuse(Errc::tiling_inputs, plan.input_count, inputs)
                                   : Error{};
}

template <int Inputs>
constexpr device::TileWalk<Inputs> walk_of(const Plan& plan) {
  device::TileWalk<Inputs> walk{};
  walk.format = device::tiling_format;
  walk.inputs = static_cast<std::uint8_t>(plan.input_count);
  walk.rank = static_cast<std::uint8_t>(plan.dims.size());
  walk.ub_split_axis = static_cast<std::uint8_t>(plan.ub_split_axis);
  walk.reserved = plan.internal.signature.formula_hash;
  walk.ub_former = smaller(plan.ub_former, plan.dims[plan.ub_split_axis]);
  walk.ub_outer = plan.ub_outer;
  walk.fused_product = plan.fused_product;
  walk.block_former = plan.block_former;
  for (const int axis : below(plan.dims.size())) {
    walk.loop_order[axis] = plan.internal.order.axes[axis];
    walk.dims[axis] = plan.dims[axis];
  }
  for (const int i : below(plan.input_count)) {
    const Strides strides = strides_of(plan.dims, plan.pattern, plan.view_strides, i);
    for (const int axis : below(max_collapsed_rank)) {
      walk.strides[i][axis] = strides.on[axis];
    }
  }
  return walk;
}

}  // namespace detail

/// What `device::TileCursor` needs, for a kernel that lays out UB and loads tiles by itself.
template <int Inputs>
constexpr Result<device::TileWalk<Inputs>> make_tile_walk(const Plan& plan) {
  if (const Error error = detail::check_holds(plan, Inputs); !error.ok()) {
    return error;
  }
  return detail::walk_of<Inputs>(plan);
}

/// What `device::for_each_tile` needs. Every byte is set. It can fail for want of UB only if the
/// caller gave `buffer_num`.
template <int Inputs>
constexpr Result<device::TilingData<Inputs>> make_tiling_data(const Plan& plan) {
  const Error error = detail::check_holds(plan, Inputs);
  const Result<detail::Layout> layout = error.ok() ? detail::layout_of(plan) : error;
  Result<device::TilingData<Inputs>> data = layout.error();
  if (data.ok()) {
    data->walk = detail::walk_of<Inputs>(plan);
    data->layout = layout->own;
    for (const int i : detail::below(Inputs)) {
      data->loads[i] = layout->loads[i];
    }
  }
  return data;
}

/// Whether `make_one_axis_data` takes the plan: it has one axis, and each input is dense or has one
/// element, with no intermediate result.
constexpr bool is_one_axis(const Plan& plan) {
  const detail::InputSet strided = plan.pattern.views & ~plan.pattern.stretched;
  return plan.internal.complete && plan.dims.size() == 1 &&
         (strided | plan.internal.signature.prepared) == 0;
}

/// The small form of tiling data, which `device::for_each_tile` takes too.
template <int Inputs>
constexpr Result<device::OneAxisTilingData<Inputs>> make_one_axis_data(const Plan& plan) {
  if (const Error error = detail::check_holds(plan, Inputs); !error.ok()) {
    return error;
  }
  if (!is_one_axis(plan)) {
    return detail::refuse(Errc::not_one_axis, plan.dims.size(), 1);
  }
  const Result<detail::Layout> layout = detail::layout_of(plan);
  if (!layout.ok()) {
    return layout.error();
  }
  const std::int64_t tile_elems = detail::smaller(plan.ub_former, plan.elems);
  device::OneAxisTilingData<Inputs> data{};
  data.format = device::one_axis_format;
  data.formula = plan.internal.signature.formula_hash;
  data.tile_elems = static_cast<std::uint32_t>(tile_elems);
  data.elems = plan.elems;
  data.core_elems = plan.used_cores() == 1 ? plan.elems : plan.block_former * tile_elems;
  data.layout = layout->own;
  for (const int i : detail::below(plan.input_count)) {
    const detail::LoadData& load = layout->loads[i];
    const detail::Span buffer =
        load.areas[load.load == Load::duplicate ? detail::Area::tile : detail::Area::stage];
    data.inputs[i] = {buffer, load.load, load.tile_bytes,
                      load.load == Load::copy ? load.slots : std::uint8_t{1}, 0};
  }
  return data;
}

BRCTILE_END_NAMESPACE
