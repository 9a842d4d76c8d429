#pragma once

#include <cstdint>

#include "plan.hpp"
#include "planner/flow.hpp"
#include "shared/format/checksum.hpp"
#include "shared/format/one_axis.hpp"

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

/// The same for the structs that know only whole tensors and dense outputs.
constexpr Error check_whole(const Plan& plan, int inputs = max_inputs) {
  if (!plan.internal.complete) {
    return Error{Errc::not_a_plan};
  }
  const Roles& roles = plan.internal.signature.roles;
  if (roles.any()) {
    const int operand = lowest(roles.parts() | roles.indices | roles.row_indices);
    Error error{Errc::needs_view_format};
    error.operation = roles.type_name(operand);
    return in_tensor_of(error, roles, operand);
  }
  if (roles.whole_rows && plan.internal.signature.formula_hash != 0) {
    Error error{Errc::needs_view_format};
    error.operation = "a reduction";
    return error;
  }
  if (const BitSet views = plan.pattern.views & all_outputs; views != 0) {
    return refuse(Errc::output_view, lowest(views) - max_inputs);
  }
  return check_holds(plan, inputs);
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
  for (const int axis : below(plan.dims.size())) {
    stored[axis] = plan.all_strides.of[operand][axis];
  }
}

constexpr Error check_fits(const Layout& layout) {
  return layout.fits() ? Error{}
                       : refuse(Errc::layout_too_large, layout.needed_bytes, layout.usable_bytes);
}

constexpr Origin origin_of(const Roles& roles, int operand) {
  if (contains(roles.indices, operand)) {
    return Origin::index;
  }
  return contains(roles.seconds(), operand) ? Origin::same_tensor : Origin::next_tensor;
}

// Each `fill_tiling` takes a struct that is all zeros.

template <int Inputs, int Outputs>
constexpr Error fill_tiling(device::ViewTilingData<Inputs, Outputs>& zeros, const Plan& plan) {
  if (const Error error = check_holds(plan, Inputs, Outputs); !error.ok()) {
    return error;
  }
  const Signature& signature = plan.internal.signature;
  const Layout& layout = plan.internal.layout;
  fill_walk(zeros.walk, plan);
  zeros.walk.has_parts = signature.roles.any() ? 1 : 0;
  zeros.walk.has_stores = layout.with_stores != 0 ? 1 : 0;
  zeros.walk.stack = plan.internal.stack;
  zeros.walk.row_passes = static_cast<std::uint8_t>(signature.roles.whole_rows ? plan.passes : 0);
  zeros.walk.entry_shift = plan.entry_shift;
  zeros.walk.index_list = layout.index_list;
  zeros.layout = layout.own;
  OperandData* record = zeros.operands;
  for (const int operand : Members(operands_of(plan, signature))) {
    record->start = plan.internal.starts.of[operand];
    fill_strides(record->strides, plan, operand);
    record->steps = layout.steps[operand];
    record->steps.source_bytes = static_cast<std::uint8_t>(signature.element_bytes(operand));
    record->route = layout.routes[operand];
    record->origin = origin_of(signature.roles, operand);
    record->has_store = contains(layout.with_stores, operand) ? 1 : 0;
    record->is_per_row = contains(signature.roles.per_row, operand) ? 1 : 0;
    if (contains(signature.roles.tables, operand)) {
      record->looked_up_by = static_cast<std::uint8_t>(1 + signature.roles.index_of(operand));
      record->entries = as_uint48(plan.internal.starts.entries[operand].count);
      record->entry_stride = as_uint48(plan.internal.starts.entries[operand].stride);
    }
    ++record;
  }
  zeros.walk.checksum = Checksum(view_of(zeros)).value();
  return check_fits(layout);
}

/// The one-axis form has no place for a hoisted input. So it gets other tiles for the same call, on
/// no more cores than the caller launches for `plan`.
constexpr Result<Plan> without_hoisting(const Plan& plan) {
  Result<Plan> plain = plan;
  plain->soc.cores = plan.used_cores();
  plain->internal.signature.work.hoistable = 0;
  plain.error() = split_and_load(*plain);
  return plain;
}

/// Has no `Input::intermediate`, and no input or output that is strided.
constexpr bool has_one_plain_axis(const Plan& plan) {
  const BitSet strided = plan.pattern.views & ~plan.pattern.stretched;
  return plan.dims.size() == 1 && (strided | plan.internal.signature.prepared) == 0;
}

template <int Inputs>
constexpr Error fill_tiling(device::OneAxisTilingData<Inputs>& zeros, const Plan& plan) {
  if (const Error error = check_whole(plan, Inputs); !error.ok()) {
    return error;
  }
  if (!has_one_plain_axis(plan)) {
    return refuse(Errc::not_one_axis, plan.dims.size(), 1);
  }
  if (plan.internal.attempt == Attempt::hoisting) {
    const Result<Plan> plain = without_hoisting(plan);
    return plain.ok() ? fill_tiling(zeros, *plain) : plain.error();
  }
  const std::int64_t tile_elems = smaller(plan.ub_former, plan.elems);
  zeros.format = device::one_axis_format;
  zeros.formula = plan.internal.signature.formula_hash;
  zeros.tile_elems = static_cast<std::uint32_t>(tile_elems);
  zeros.elems = plan.elems;
  zeros.core_elems = plan.used_cores() == 1 ? plan.elems : plan.block_former * tile_elems;
  zeros.layout = plan.internal.layout.own;
  for (const int i : below(plan.input_count)) {
    const LoadData& load = plan.internal.layout.steps[i];
    const Span buffer = load.areas[load.load == Load::duplicate ? Area::tile : Area::stage];
    zeros.inputs[i] = {buffer, load.load, load.tile_bytes,
                       load.load == Load::copy ? load.slots : std::uint8_t{1}, 0};
  }
  return check_fits(plan.internal.layout);
}

template <int Inputs>
constexpr Error fill_tiling(device::TileWalk<Inputs>& zeros, const Plan& plan) {
  if (const Error error = check_whole(plan, Inputs); !error.ok()) {
    return error;
  }
  if (plan.sorted.is_changed || plan.internal.stack.exists()) {
    return Error{Errc::reordered_walk};
  }
  fill_walk(zeros, plan);
  for (const int i : below(plan.input_count)) {
    fill_strides(zeros.strides[i], plan, i);
  }
  return {};
}

template <class Tiling>
constexpr Result<Tiling> make_tiling(const Plan& plan) {
  Result<Tiling> tiling;
  tiling.error() = fill_tiling(*tiling, plan);
  return tiling;
}

}  // namespace detail

/// What `device::TileCursor` needs, for a kernel that lays out UB and loads tiles by itself.
template <int Inputs>
constexpr Result<device::TileWalk<Inputs>> make_tile_walk(const Plan& plan) {
  return detail::make_tiling<device::TileWalk<Inputs>>(plan);
}

/// What `device::for_each_tile` needs. Every byte is set. It can fail for want of UB only if the
/// caller gave `buffer_num`.
template <int Inputs, int Outputs>
constexpr Result<device::ViewTilingData<Inputs, Outputs>> make_view_tiling_data(const Plan& plan) {
  return detail::make_tiling<device::ViewTilingData<Inputs, Outputs>>(plan);
}

/// The same, with room for any number of outputs.
template <int Inputs>
constexpr Result<device::TilingData<Inputs>> make_tiling_data(const Plan& plan) {
  return detail::make_tiling<device::TilingData<Inputs>>(plan);
}

/// The same for a plan of a formula.
template <auto Formula>
constexpr Result<device::TilingFor<Formula>> make_tiling_for(const Plan& plan) {
  if (plan.internal.complete &&
      plan.internal.signature.formula_identity != detail::StepOf<Formula>::identity) {
    return Error{Errc::other_formula};
  }
  return detail::make_tiling<device::TilingFor<Formula>>(plan);
}

/// Whether `make_one_axis_data` takes the plan: it has one axis, and each input is dense or has one
/// element, with no `Input::intermediate`. The outputs are dense, and no tensor has parts.
constexpr bool is_one_axis(const Plan& plan) {
  return detail::check_whole(plan).ok() && detail::has_one_plain_axis(plan);
}

/// The small form of tiling data, which `device::for_each_tile` takes too.
template <int Inputs>
constexpr Result<device::OneAxisTilingData<Inputs>> make_one_axis_data(const Plan& plan) {
  return detail::make_tiling<device::OneAxisTilingData<Inputs>>(plan);
}

BRCTILE_END_NAMESPACE
