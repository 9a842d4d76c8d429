#pragma once

#include <cstdint>

#include "fit.hpp"
#include "shape/tables.hpp"

// validate -> collapse -> branch -> split and loads. A `Plan` is large, so it is made once, and
// the stages' results are stored in it.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Smaller launches keep the cache, since their inputs may already be in it.
constexpr bool bypasses_l2(const Task& task) {
  if (task.attempt == Attempt::in_pieces) {  // The next pass reads the row again.
    return false;
  }
  if (task.options.l2_bypass != L2Bypass::automatic || !task.strategy.balanced ||
      task.soc.l2_bytes == 0) {
    return task.options.l2_bypass == L2Bypass::on;
  }
  return tensor_bytes(task) > static_cast<double>(task.soc.l2_bytes);
}

/// CANN's formulas give every buffer the widest type, so they may refuse what would fit.
constexpr Error with_policy_hint(Error error, const Task& task) {
  if (error.code == Errc::ub_too_small && task.strategy.derived && !task.strategy.balanced) {
    Options balanced = task.options;
    balanced.policy = Policy::balanced;
    const Task other =
        make_task(task.shape, task.signature, task.soc, balanced, Attempt::saving_ub);
    if (Layout layout; fit_tiles(layout, other).ok()) {
      error.hint.kind = Hint::Kind::balanced_fits;
    }
  }
  return error;
}

constexpr void store_tiling(Plan& plan, const Task& task, const Tiling& tiling) {
  const TileShape& tile = tiling.tile;
  const int tile_rank = plan.dims.size() - tile.ub_split_axis;
  static_cast<UbSplit&>(plan) = tile;
  static_cast<CoreSplit&>(plan) = tile;
  plan.branch = task.branch;
  plan.reason = task.reason;
  plan.sch_mode = schedule_mode(task.branch, tile_rank, task.options.one_dim_align);
  plan.loads.resize(plan.input_count);
  for (const int i : below(plan.input_count)) {
    plan.loads[i] = plan.internal.layout.steps[i].load;
  }
  plan.max_elem_num = tiling.max_elem_num;
  plan.row_pitch = task.row_pitch();
  plan.passes = task.attempt == Attempt::in_pieces ? task.signature.work.long_rows.passes : 1;
  plan.buffer_num = tiling.buffers.count;
  plan.extra_size = tiling.buffers.extra_size;
  plan.max_dtype_bits = task.widest_bytes << 3;
  plan.min_dtype_bits = task.narrowest_bytes << 3;
  plan.bypasses_l2 = bypasses_l2(task);
  plan.internal.order = tile.order;
  plan.internal.stack = tile.stack;
  plan.internal.layout.own.bypasses_l2 = plan.bypasses_l2 ? 1 : 0;
  plan.internal.attempt = task.attempt;
  plan.internal.complete = true;
}

/// Replaces the plan's tiles with those of `task`, if these fit UB and cost less than `to_beat`.
/// Gives the cost of the tiles that the plan then has.
constexpr double try_instead(Plan& plan, const Task& task, double to_beat) {
  Layout layout;
  const Result<Tiling> tiling = fit_tiles(layout, task);
  if (tiling.ok() && layout.fits() && tiling->cost < to_beat) {
    plan.internal.layout = layout;
    store_tiling(plan, task, *tiling);
    return tiling->cost;
  }
  return to_beat;
}

/// A tile on two axes has loads of its own, so it is left out where the caller has forced a branch.
constexpr bool may_stack(const Task& task) {
  return task.shape.pattern.views != 0 && !task.stacks &&
         may_reorder(task.options, task.signature) && task.options.force == Force::automatic &&
         rival_of(task) >= 0;
}

/// For a row that does not fit UB. A formula takes it in pieces, and a hand-written step cannot.
constexpr Error split_long_rows(Plan& plan, const Task& task) {
  Layout& layout = plan.internal.layout;
  if (task.signature.formula_hash == 0) {
    const std::int64_t longest = longest_row(layout, attempting(task, Attempt::saving_ub));
    return longest == 0
               ? refuse(Errc::ub_too_small, task.usable_bytes, layout.needed_bytes)
               : Error{Errc::row_too_long, -1, plan.output.size() - 1, plan.dims.back(), longest};
  }
  const Task in_pieces = attempting(task, Attempt::in_pieces);
  const Result<Tiling> tiling = fit_tiles(layout, in_pieces);
  if (!tiling.ok()) {
    return tiling.error();
  }
  store_tiling(plan, in_pieces, *tiling);
  return {};
}

/// The stages after collapse, for a plan that has its shapes, its signature, its chip and its
/// options.
constexpr Error split_and_load(Plan& plan) {
  plan.internal.complete = false;
  const Task task = make_task(plan, plan.internal.signature, plan.soc, plan.options);
  if (task.reason == Reason::no_nddma && task.options.force == Force::nddma) {
    return refuse(Errc::nddma_unavailable, static_cast<int>(task.soc.arch),
                  static_cast<int>(Arch::dav_3510));
  }
  Layout& layout = plan.internal.layout;
  const Result<Tiling> tiling = fit_tiles(layout, task);
  if (!tiling.ok()) {
    // The search may have stepped over the only tiles that fit, or have chosen loads that need much
    // UB.
    const Task saving = attempting(task, Attempt::saving_ub);
    const Result<Tiling> least = fit_tiles(layout, saving);
    if (!least.ok()) {
      return task.signature.roles.whole_rows ? split_long_rows(plan, task)
                                             : with_policy_hint(least.error(), task);
    }
    store_tiling(plan, saving, *least);
    return {};
  }
  store_tiling(plan, task, *tiling);
  double cost = tiling->cost;
  if (may_stack(task)) {
    cost = try_instead(plan, attempting(task, Attempt::plain, true), cost);
  }
  if (task.hoistable() != 0) {
    // Hoisting saves calls but takes UB, so both ways are priced.
    try_instead(plan, attempting(task, Attempt::hoisting, plan.internal.stack.exists()), cost);
  } else if (!layout.fits() && tiling->tile.elems <= max_tile_elems(task)) {
    // A given `buffer_num` fixes the tile, but other loads may leave room for brctile's kernel.
    try_instead(plan, attempting(task, Attempt::saving_ub), no_score);
  }
  return {};
}

/// `sign(signature)` completes the signature of `problem`, or gives an error.
template <class Sign>
constexpr Error run_stages(Plan& plan, const Problem& problem, const SocSpec& soc,
                           const Options& options, Sign sign) {
  if (const Error error = check_soc(soc); !error.ok()) {
    return error;
  }
  if (const Error error = check_options(options, soc.ub_bytes); !error.ok()) {
    return error;
  }
  plan.soc = soc;
  plan.options = options;
  Signature& signature = plan.internal.signature;
  if (const Error error = record_types(signature, problem); !error.ok()) {
    return error;
  }
  if (const Error error = sign(signature); !error.ok()) {
    return error;
  }
  if (signature.roles.whole_rows && options.buffer_num != 0) {
    return refuse(Errc::rows_with_buffers, options.buffer_num);
  }
  signature.widths = widths_of(signature, problem.inputs.size());
  if (const Error error =
          collapse_shapes(plan, problem, signature, may_reorder(options, signature));
      !error.ok()) {
    return error;
  }
  if (signature.roles.tables != 0 && plan.elems != 0) {
    if (const Error error = number_entries(plan, signature.roles); !error.ok()) {
      return error;
    }
  }
  return split_and_load(plan);
}

/// For a hand-written compute step.
constexpr Result<Plan> plan_problem(const Problem& problem, const SocSpec& soc,
                                    const Options& options) {
  Result<Plan> plan;
  plan.error() = run_stages(*plan, problem, soc, options, [](Signature&) { return Error{}; });
  return plan;
}

/// The types of a problem that has an input for each operand.
constexpr Result<CallTypes> call_types(const Problem& operands, Arch arch) {
  Result<CallTypes> types;
  types->arch = arch;
  for (const int i : below(operands.inputs.size())) {
    const Input& input = operands.inputs[i];
    if (input.intermediate != DType::none) {
      return Error{Errc::formula_dtype, i, -1, static_cast<int>(input.dtype)};
    }
    types->inputs[i] = input.dtype;
    types->of_rank_0 |= static_cast<std::uint16_t>(input.shape.empty() ? only(i) : 0);
  }
  for (const int i : below(operands.outputs.size())) {
    types->outputs[i] = operands.outputs[i];
  }
  return types;
}

/// A caller may take `Problem::output_shape` for the shape of an output that is per row.
constexpr Error with_row_hint(Error error, const Roles& roles) {
  if (error.code == Errc::output_mismatch && error.expected == 1 && roles.per_row != 0) {
    error.hint = Hint{Hint::Kind::broadcast_shape};
  }
  return error;
}

/// For a formula. `find_needs(CallTypes)` gives its `Result<StepNeeds>`.
template <class FindNeeds>
constexpr Result<Plan> plan_operands(const Problem& operands, const Starts& starts,
                                     const Outline& outline, const SocSpec& soc,
                                     const Options& options, FindNeeds find_needs) {
  const auto sign = [&](Signature& signature) -> Error {
    if (const Error error = check_counts(operands, outline.inputs, outline.outputs); !error.ok()) {
      return error;
    }
    if (const Error error = check_index_types(operands, outline); !error.ok()) {
      return error;
    }
    const Result<CallTypes> types = call_types(operands, soc.arch);
    const Result<StepNeeds> needs = types.ok() ? find_needs(*types) : types.error();
    static_cast<StepNeeds&>(signature) = *needs;
    signature.with_one_element |= needs->declared_scalars;
    signature.roles = outline;
    signature.any_order = true;
    for (const int odd : Members(outline.odd_elements)) {
      signature.adjacent_pairs |= starts.of[odd] == 1 ? only(odd - 1) : 0;
    }
    return needs.error();
  };
  Result<Plan> plan;
  plan.error() = run_stages(*plan, operands, soc, options, sign);
  if (!plan.ok()) {
    plan.error() = for_tensors(with_row_hint(plan.error(), outline), outline);
  } else if (outline.any()) {
    plan->output = whole_output(plan->output, outline);
    plan->internal.starts = starts;
  }
  return plan;
}

inline constexpr Starts no_starts{};

/// The same, from the caller's tensors.
template <class FindNeeds>
constexpr Result<Plan> plan_tensors(const Problem& tensors, const Outline& outline,
                                    const SocSpec& soc, const Options& options,
                                    FindNeeds find_needs) {
  if (!outline.any()) {
    return plan_operands(tensors, no_starts, outline, soc, options, find_needs);
  }
  const Result<Operands> operands = operands_in(tensors, outline);
  if (!operands.ok()) {
    return with_row_hint(operands.error(), outline);
  }
  return plan_operands(operands->problem, operands->starts, outline, soc, options, find_needs);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
