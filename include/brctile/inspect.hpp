#pragma once

#include <cstdint>

#include "make_tiling_data.hpp"
#include "planner/flow.hpp"

// Opt-in: what a plan gives each core, and how it uses UB. It is for tools that draw plans.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The operands of a plan that has elements, as views on the caller's axes. Each collapsed axis
/// stands for some neighbours in the plan's order, so it can be taken apart again.
constexpr Problem before_collapse(const Plan& plan) {
  const Signature& signature = plan.internal.signature;
  Shape output = plan.output;
  if (contains(signature.roles.parts(), output_operand(0))) {
    output.back() /= 2;
  }
  Problem problem;
  problem.output_shape = output;
  for (const int operand : Members(operands_of(plan, signature))) {
    Input view{output, DType::uint8, output};
    int collapsed = plan.dims.size() - 1;
    std::int64_t inner = 1;
    for (const int position : down_from(output.size())) {
      const int axis = plan.sorted.at(position);
      if (inner == plan.dims[collapsed] && collapsed > 0) {
        --collapsed;
        inner = 1;
      }
      view.strides[axis] = plan.all_strides.of[operand][collapsed] * inner;
      view.shape[axis] = view.strides[axis] == 0 ? 1 : output[axis];
      inner *= output[axis];
    }
    if (operand < max_inputs) {
      problem.inputs.push_back(view);
    } else {
      problem.output_strides.push_back(view.strides);
    }
  }
  return problem;
}

}  // namespace detail

/// Whether the tensors lie in different orders, and the plan has tiles on two axes for that.
constexpr bool is_on_two_axes(const Plan& plan) {
  return plan.internal.stack.exists() && plan.reason != Reason::whole_rows;
}

/// The core that takes a tile. Tiles count in the order of the output's memory. It is -1 if the
/// plan has no such tile.
constexpr std::int64_t core_of_tile(const Plan& plan, std::int64_t tile) {
  if (tile < 0 || tile >= plan.fused_product) {
    return -1;
  }
  const detail::TileShape shape = detail::tile_shape_of(plan);
  std::int64_t indices[max_collapsed_rank] = {};
  for (const int axis : detail::down_from(plan.ub_split_axis + 1)) {
    indices[axis] = tile % shape.loop_count(plan.dims, axis);
    tile /= shape.loop_count(plan.dims, axis);
  }
  std::int64_t turn = 0;
  for (const int position : detail::down_from(plan.ub_split_axis + 1)) {
    const int axis = shape.order.axes[position];
    turn = turn * shape.loop_count(plan.dims, axis) + indices[axis];
  }
  return turn / plan.block_former;
}

/// A core's work in bytes, counted as for `Measures::load_bytes` but in the kernel's own order.
constexpr std::int64_t work_of_core(const Plan& plan, std::int64_t core) {
  if (core < 0 || core >= plan.used_cores() || plan.fused_product == 0) {
    return 0;
  }
  const detail::TileShape tile = detail::tile_shape_of(plan);
  const detail::Task task = detail::task_of(plan);
  const std::int64_t first = core * plan.block_former;
  const std::int64_t tiles = core + 1 < plan.used_cores() ? plan.block_former : plan.block_tail;
  return detail::work_bytes(
      task,
      detail::elems_in_first(task, tile, first + tiles) - detail::elems_in_first(task, tile, first),
      tiles);
}

/// The plan that the same call gets under a policy, to compare the two.
constexpr Result<Plan> with_policy(const Plan& plan, Policy policy) {
  Options options = plan.options;
  options.policy = policy;
  const Error error = plan.internal.complete ? detail::check_options(options, plan.soc.ub_bytes)
                                             : Error{Errc::not_a_plan};
  if (!error.ok()) {
    return error;
  }
  Result<Plan> other = plan;
  other->options = options;
  other->internal.layout = {};
  // The policy also decides whether the axes of a permuted output are sorted.
  const detail::Signature& signature = plan.internal.signature;
  const bool may_be_permuted =
      plan.sorted.is_changed || detail::contains(plan.pattern.views, detail::output_operand(0));
  if (may_be_permuted && !signature.roles.whole_rows && signature.roles.tables == 0) {
    static_cast<Collapsed&>(*other) = {};
    other.error() = detail::collapse_shapes(*other, detail::before_collapse(plan), signature,
                                            detail::may_reorder(options, signature));
    other->output = plan.output;
  }
  if (other.ok()) {
    other.error() = detail::split_and_load(*other);
  }
  return other;
}

/// One stretch of UB in brctile's kernel.
struct UbBuffer {
  const char* role = "";  ///< In words, which may change.
  int index = -1;         ///< Of the output, the temporary or the input; -1 for what they share.
  std::int64_t start = 0;
  std::int64_t bytes = 0;
};

using UbBuffers = FixedList<UbBuffer, max_outputs + max_temporaries +
                                          detail::Area::first_scratch * detail::max_operands + 3>;

/// The buffers in the order of their addresses. It fails where `make_tiling_data` would.
constexpr Result<UbBuffers> ub_buffers(const Plan& plan) {
  const detail::Layout& layout = plan.internal.layout;
  if (!plan.internal.complete || !layout.fits()) {
    return plan.internal.complete ? detail::check_fits(layout) : Error{Errc::not_a_plan};
  }
  UbBuffers buffers;
  const auto add = [&buffers](const char* role, int index, std::int64_t first_block,
                              std::int64_t end_block) {
    if (end_block > first_block) {
      buffers.push_back({role, index, first_block * detail::block_bytes,
                         (end_block - first_block) * detail::block_bytes});
    }
  };
  const detail::LayoutData& own = layout.own;
  for (const int i : detail::below(own.outputs)) {
    add("output", i, own.output_bounds[i], own.output_bounds[i + 1]);
  }
  for (const int i : detail::below(own.temporaries)) {
    add("temporary", i, own.temporary_bounds[i], own.temporary_bounds[i + 1]);
  }
  add("indices", -1, layout.index_list.start, layout.index_list.start + layout.index_list.blocks);
  const char* const roles[][detail::Area::first_scratch] = {
      {"loaded input", "intermediate of input", "expanded input", "offset table of input"},
      {"stored output", "", "computed output", "offset table of output"}};
  for (const int operand : detail::below(detail::max_operands)) {
    const detail::LoadData& load = layout.steps[operand];
    for (const int area : detail::below(detail::Area::first_scratch)) {
      const detail::Span span = load.areas[area];
      add(roles[operand / max_inputs][area], operand % max_inputs, span.start,
          span.start + span.blocks * (area == detail::Area::stage ? load.slots : 1));
    }
  }
  if (!buffers.empty()) {
    add("scratch", -1, (buffers.back().start + buffers.back().bytes) / detail::block_bytes,
        own.total_blocks);
  }
  return buffers;
}

BRCTILE_END_NAMESPACE
