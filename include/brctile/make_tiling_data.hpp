#pragma once

#include <cstdint>

#include "plan.hpp"
#include "planner/flow.hpp"
#include "shared/format/one_axis.hpp"
#include "shared/format/views.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

constexpr Error check_holds(const Plan& plan, int inputs, int outputs = max_outputs) {
  if (!plan.internal.complete) {
    return Error{Errc::not_a_plan};
  }
  if (plan.input_count > inputs) {
    return refuse(Errc::tiling_inputs, plan.input_count, inputs);
  }
  if (const int planned = plan.internal.signature.outputs.size(); planned > outputs) {
    return refuse(Errc::tiling_outputs, planned, outputs);
  }
  return {};
}

/// For the structs that know only whole tensors and dense outputs.
constexpr Error check_whole(const Plan& plan) {
  const Roles& roles = plan.internal.signature.roles;
  if (roles.any()) {
    const int operand = lowest(roles.parts() | roles.indices);
    Error error{Errc::needs_view_format};
    error.operation = roles.type_name(operand);
    return in_tensor_of(error, roles, operand);
  }
  if (const BitSet views = plan.pattern.views & all_outputs; views != 0) {
    return refuse(Errc::output_view, lowest(views) - max_inputs);
  }
  return {};
}

/// Sets the fields that a `TileWalk` and a `WalkData` have in common.
template <class Walk>
constexpr void fill_walk(Walk& walk, const Plan& plan) {
  walk.format = device::tiling_format;
  walk.inputs = static_cast<std::uint8_t>(plan.input_count);
  walk.rank = static_cast<std::uint8_t>(plan.dims.size());
  walk.ub_split_axis = static_cast<std::uint8_t>(plan.ub_split_axis);
  walk.formula = plan.internal.signature.formula_hash;
  walk.ub_former = smaller(plan.ub_former, plan.dims[plan.ub_split_axis]);
  walk.ub_outer = plan.ub_outer;
  walk.fused_product = plan.fused_product;
  walk.block_former = plan.block_former;
  for (const int axis : below(plan.dims.size())) {
    walk.loop_order[axis] = plan.internal.order.axes[axis];
    walk.dims[axis] = plan.dims[axis];
  }
}

constexpr void fill_strides(std::int64_t* stored, const Plan& plan, int operand) {
  const Strides strides = strides_of(plan.dims, plan.pattern, plan.view_strides, operand);
  for (const int axis : below(plan.dims.size())) {
    stored[axis] = strides.on[axis];
  }
}

constexpr Origin origin_of(const Roles& roles, int operand) {
  if (contains(roles.indices, operand)) {
    return Origin::index;
  }
  return contains(roles.seconds(), operand) ? Origin::same_tensor : Origin::next_tensor;
}

/// Fills general tiling data that is all zeros and has room for the plan.
constexpr Error fill_general(WalkData& walk, LayoutData& own, OperandData* operands,
                             const Plan& plan) {
  const Task task = task_of(plan);
  const Result<Layout> layout = layout_of(plan, task);
  fill_walk(walk, plan);
  walk.has_parts = task.signature.roles.any() ? 1 : 0;
  own = layout->own;
  OperandData* record = operands;
  for (const int operand : Members(task.operands())) {
    record->start = plan.internal.starts.of[operand];
    fill_strides(record->strides, plan, operand);
    record->steps = layout->loads[operand];
    record->steps.source_bytes = static_cast<std::uint8_t>(task.element_bytes(operand));
    record->origin = origin_of(task.signature.roles, operand);
    record->has_store = contains(task.output_views(), operand) ? 1 : 0;
    ++record;
  }
  walk.checksum = checksum_of({walk, own, operands});
  return layout.error();
}

}  // namespace detail

/// What `device::TileCursor` needs, for a kernel that lays out UB and loads tiles by itself.
template <int Inputs>
constexpr Result<device::TileWalk<Inputs>> make_tile_walk(const Plan& plan) {
  const Error error = detail::check_whole(plan);
  Result<device::TileWalk<Inputs>> walk = error.ok() ? detail::check_holds(plan, Inputs) : error;
  if (walk.ok()) {
    detail::fill_walk(*walk, plan);
    for (const int i : detail::below(plan.input_count)) {
      detail::fill_strides(walk->strides[i], plan, i);
    }
  }
  return walk;
}

/// What `device::for_each_tile` needs. Every byte is set. It can fail for want of UB only if the
/// caller gave `buffer_num`.
template <int Inputs, int Outputs>
constexpr Result<device::ViewTilingData<Inputs, Outputs>> make_view_tiling_data(const Plan& plan) {
  Result<device::ViewTilingData<Inputs, Outputs>> data = detail::check_holds(plan, Inputs, Outputs);
  if (data.ok()) {
    data.error() = detail::fill_general(data->walk, data->layout, data->operands, plan);
  }
  return data;
}

/// The same, with room for any number of outputs.
template <int Inputs>
constexpr Result<device::TilingData<Inputs>> make_tiling_data(const Plan& plan) {
  return make_view_tiling_data<Inputs, max_outputs>(plan);
}

/// The same for a plan of a formula.
template <auto Formula>
constexpr Result<device::TilingFor<Formula>> make_tiling_for(const Plan& plan) {
  using Operands = detail::formula::OperandsOf<Formula>;
  if (plan.internal.complete && !Operands::is_planned_in(plan.internal.signature)) {
    return Error{Errc::other_formula};
  }
  return make_view_tiling_data<Operands::inputs, Operands::outputs>(plan);
}

/// Whether `make_one_axis_data` takes the plan: it has one axis, and each input is dense or has one
/// element, with no `Input::intermediate`. The outputs are dense, and no tensor has parts.
constexpr bool is_one_axis(const Plan& plan) {
  const detail::BitSet strided = plan.pattern.views & ~plan.pattern.stretched;
  return plan.internal.complete && plan.dims.size() == 1 &&
         (strided | plan.internal.signature.prepared) == 0 && detail::check_whole(plan).ok();
}

/// The small form of tiling data, which `device::for_each_tile` takes too.
template <int Inputs>
constexpr Result<device::OneAxisTilingData<Inputs>> make_one_axis_data(const Plan& plan) {
  for (const Error& error : {detail::check_whole(plan), detail::check_holds(plan, Inputs)}) {
    if (!error.ok()) {
      return error;
    }
  }
  if (!is_one_axis(plan)) {
    return detail::refuse(Errc::not_one_axis, plan.dims.size(), 1);
  }
  const detail::Task task = detail::task_of(plan);
  if (task.hoisted != 0) {
    const Result<Plan> in_tiles = detail::without_hoisting(plan);
    return in_tiles.ok() ? make_one_axis_data<Inputs>(*in_tiles) : in_tiles.error();
  }
  const Result<detail::Layout> layout = detail::layout_of(plan, task);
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
