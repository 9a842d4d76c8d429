#pragma once

#include <cstdint>

#include "plan.hpp"
#include "planner/layout.hpp"
#include "planner/shape/parts.hpp"
#include "shared/format/one_axis.hpp"
#include "shared/format/views.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

constexpr Error check_holds(const Plan& plan, int inputs) {
  if (!plan.internal.complete) {
    return Error{Errc::not_a_plan};
  }
  return plan.input_count > inputs ? refuse(Errc::tiling_inputs, plan.input_count, inputs)
                                   : Error{};
}

constexpr bool needs_view_format(const Plan& plan) {
  return (plan.pattern.views & all_outputs) != 0 || plan.internal.signature.roles.any();
}

/// `check_holds` for the formats that know only whole tensors and dense outputs.
constexpr Error check_holds_whole(const Plan& plan, int inputs, int format) {
  const Roles& roles = plan.internal.signature.roles;
  if (!needs_view_format(plan)) {
    return check_holds(plan, inputs);
  }
  if (!roles.any()) {
    return refuse(Errc::output_view, lowest(plan.pattern.views & all_outputs) - max_inputs, format);
  }
  const int operand = lowest(roles.parts() | roles.indices);
  Error error = refuse(Errc::needs_view_format, device::view_format, format);
  error.operation = roles.type_name(operand);
  return in_tensor_of(error, roles, operand);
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

template <int Inputs>
constexpr void fill_tiles(device::TilingData<Inputs>& data, const Plan& plan,
                          const Layout& layout) {
  data.walk = walk_of<Inputs>(plan);
  data.layout = layout.own;
  for (const int i : below(Inputs)) {
    data.loads[i] = layout.loads[i];
  }
}

}  // namespace detail

/// What `device::TileCursor` needs, for a kernel that lays out UB and loads tiles by itself.
template <int Inputs>
constexpr Result<device::TileWalk<Inputs>> make_tile_walk(const Plan& plan) {
  if (const Error error = detail::check_holds_whole(plan, Inputs, device::tiling_format);
      !error.ok()) {
    return error;
  }
  return detail::walk_of<Inputs>(plan);
}

/// What `device::for_each_tile` needs. Every byte is set. It can fail for want of UB only if the
/// caller gave `buffer_num`.
template <int Inputs>
constexpr Result<device::TilingData<Inputs>> make_tiling_data(const Plan& plan) {
  const Error error = detail::check_holds_whole(plan, Inputs, device::tiling_format);
  const Result<detail::Layout> layout = error.ok() ? detail::layout_of(plan) : error;
  Result<device::TilingData<Inputs>> data = layout.error();
  if (data.ok()) {
    detail::fill_tiles(*data, plan, *layout);
  }
  return data;
}

/// The same for any plan, also one with strided outputs.
template <int Inputs, int Outputs>
constexpr Result<device::ViewTilingData<Inputs, Outputs>> make_view_tiling_data(const Plan& plan) {
  const detail::Signature& signature = plan.internal.signature;
  if (const Error error = detail::check_holds(plan, Inputs); !error.ok()) {
    return error;
  }
  if (signature.outputs.size() > Outputs) {
    return detail::refuse(Errc::tiling_outputs, signature.outputs.size(), Outputs);
  }
  const Result<detail::Layout> layout = detail::layout_of(plan);
  Result<device::ViewTilingData<Inputs, Outputs>> data = layout.error();
  if (!data.ok()) {
    return data;
  }
  data->format = device::view_format;
  data->indices = static_cast<std::uint16_t>(signature.roles.indices);
  data->second_inputs = static_cast<std::uint16_t>(signature.roles.seconds());
  data->second_outputs = static_cast<std::uint8_t>(signature.roles.seconds() >> max_inputs);
  data->output_views =
      static_cast<std::uint8_t>(detail::task_of(plan).output_views() >> max_inputs);
  detail::fill_tiles(data->tiles, plan, *layout);
  for (const int i : detail::below(plan.input_count)) {
    data->input_starts[i] = plan.internal.starts.of[i];
  }
  for (const int i : detail::below(signature.outputs.size())) {
    const int operand = detail::output_operand(i);
    const Dims strides = plan.strides(operand);
    detail::StoreData& store = data->stores[i];
    store.start = plan.internal.starts.of[operand];
    store.steps = layout->loads[operand];
    for (const int axis : detail::below(strides.size())) {
      store.strides[axis] = strides[axis];
    }
  }
  return data;
}

/// The same for any plan of a formula, also one with parts or indices.
template <auto Formula>
constexpr Result<device::TilingFor<Formula>> make_tiling_for(const Plan& plan) {
  using Operands = detail::formula::OperandsOf<Formula>;
  if (plan.internal.complete && !Operands::is_planned_in(plan.internal.signature)) {
    return Error{Errc::other_formula};
  }
  return make_view_tiling_data<Operands::inputs, Operands::outputs>(plan);
}

/// Whether `make_one_axis_data` takes the plan: it has one axis, and each input is dense or has one
/// element, with no intermediate result. The outputs are dense, and no tensor has parts.
constexpr bool is_one_axis(const Plan& plan) {
  const detail::BitSet strided = plan.pattern.views & ~plan.pattern.stretched;
  return plan.internal.complete && plan.dims.size() == 1 &&
         (strided | plan.internal.signature.prepared) == 0 && !detail::needs_view_format(plan);
}

/// The small form of tiling data, which `device::for_each_tile` takes too.
template <int Inputs>
constexpr Result<device::OneAxisTilingData<Inputs>> make_one_axis_data(const Plan& plan) {
  if (const Error error = detail::check_holds_whole(plan, Inputs, device::one_axis_format);
      !error.ok()) {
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
