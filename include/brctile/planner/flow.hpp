#pragma once

#include <cstdint>

#include "fit.hpp"
#include "shape/parts.hpp"

// validate -> collapse -> branch -> split and loads. Each stage takes values and returns one, and
// the plan is assembled at the end.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

constexpr Error check_chip_can(const Task& task) {
  if (task.reason == Reason::no_nddma && task.options.force == Force::nddma) {
    return refuse(Errc::nddma_unavailable, static_cast<int>(task.soc.arch),
                  static_cast<int>(Arch::dav_3510));
  }
  return {};
}

/// Smaller launches keep the cache, since their inputs may already be in it.
constexpr bool bypasses_l2(const Task& task) {
  if (task.options.l2_bypass != L2Bypass::automatic || !task.strategy.spares_l2 ||
      task.soc.l2_bytes == 0) {
    return task.options.l2_bypass == L2Bypass::on;
  }
  return tensor_bytes(task) > static_cast<double>(task.soc.l2_bytes);
}

/// CANN's formulas give every buffer the widest type, so they may refuse what would fit.
constexpr Error with_policy_hint(Error error, const Task& task) {
  if (error.code == Errc::ub_too_small && task.strategy.fits_layout && !task.strategy.searches) {
    Options balanced = task.options;
    balanced.policy = Policy::balanced;
    const Task other =
        make_task(task.shape, task.signature, task.soc, balanced, Attempt::saving_ub);
    if (fit_tiles(other).ok()) {
      error.hint.kind = Hint::Kind::balanced_fits;
    }
  }
  return error;
}

constexpr Result<Plan> assemble(const Task& task, const Tiling& tiling) {
  const TileShape& tile = tiling.tile;
  const int tile_rank = task.shape.dims.size() - tile.ub_split_axis;
  Result<Plan> plan;
  plan->output = task.shape.output;
  plan->elems = task.shape.elems;
  plan->input_count = task.shape.input_count;
  plan->dims = task.shape.dims;
  plan->pattern = task.shape.pattern;
  // The table of strides is large, and only the views have an entry.
  for (const int i : Members(task.shape.pattern.views)) {
    plan->view_strides.of[i] = task.shape.view_strides.of[i];
  }
  static_cast<UbSplit&>(*plan) = tile;
  static_cast<CoreSplit&>(*plan) = tile;
  plan->branch = task.branch;
  plan->reason = task.reason;
  plan->sch_mode = schedule_mode(task.branch, tile_rank, task.options.one_dim_align);
  plan->loads = tiling.loads;
  plan->max_elem_num = tiling.max_elem_num;
  plan->buffer_num = tiling.buffers.count;
  plan->extra_size = tiling.buffers.extra_size;
  plan->max_dtype_bits = task.widest_bytes << 3;
  plan->min_dtype_bits = task.narrowest_bytes << 3;
  plan->soc = task.soc;
  plan->options = task.options;
  plan->bypasses_l2 = bypasses_l2(task);
  plan->internal.signature = task.signature;
  plan->internal.order = tile.order;
  plan->internal.attempt = task.attempt;
  plan->internal.complete = true;
  return plan;
}

/// The stages after the branch. Hoisting saves calls but takes UB, so both ways are priced. If no
/// tile fits, the search may have stepped over the only ones that do, or have given a small tile a
/// load that needs much UB.
constexpr Result<Plan> plan_task(const Task& task) {
  const Result<Tiling> tiling = fit_tiles(task);
  if (tiling.ok() && task.attempt == Attempt::plain && task.hoistable() != 0) {
    const Task hoisting = attempting(task, Attempt::hoisting);
    if (const Result<Tiling> other = fit_tiles(hoisting);
        other.ok() && other->cost < tiling->cost) {
      return assemble(hoisting, *other);
    }
  }
  if (tiling.ok()) {
    return assemble(task, *tiling);
  }
  return task.strategy.fits_layout && !task.strategy.saves_ub
             ? plan_task(attempting(task, Attempt::saving_ub))
             : with_policy_hint(tiling.error(), task);
}

/// The same call with no intermediate results of a formula, on no more cores than `plan` launches.
constexpr Result<Plan> without_hoisting(const Plan& plan) {
  SocSpec soc = plan.soc;
  soc.cores = plan.used_cores();
  Signature signature = plan.internal.signature;
  signature.work.hoistable = 0;
  return plan_task(make_task(plan, signature, soc, plan.options));
}

/// `signature` is that of the problem, or what a formula made of it.
constexpr Result<Plan> run_stages(const Problem& problem, const Result<Signature>& signature,
                                  const SocSpec& soc, const Options& options) {
  if (const Error error = check_soc(soc); !error.ok()) {
    return error;
  }
  if (const Error error = check_options(options, soc.ub_bytes); !error.ok()) {
    return error;
  }
  if (!signature.ok()) {
    return signature.error();
  }
  const Result<Collapsed> shape = collapse_shapes(problem, *signature);
  if (!shape.ok()) {
    return shape.error();
  }
  const Task task = make_task(*shape, *signature, soc, options);
  const Error error = check_chip_can(task);
  return error.ok() ? plan_task(task) : error;
}

/// `run_stages` for a formula with parts or indices. `sign(problem)` gives the formula's signature.
template <class Sign>
constexpr Result<Plan> plan_operands(const Operands& operands, const Roles& roles,
                                     const SocSpec& soc, const Options& options, Sign sign) {
  Result<Signature> signature = sign(operands.problem);
  signature->roles = roles;
  for (const int odd : Members(roles.odd_elements)) {
    signature->adjacent_pairs |= operands.starts.of[odd] == 1 ? only(odd - 1) : 0;
  }
  Result<Plan> plan = run_stages(operands.problem, signature, soc, options);
  plan.error() = for_tensors(plan.error(), roles);
  plan->output = whole_output(plan->output, roles);
  plan->internal.starts = operands.starts;
  return plan;
}

/// The same, from the caller's tensors.
template <class Sign>
constexpr Result<Plan> plan_tensors(const Problem& tensors, const Outline& outline,
                                    const SocSpec& soc, const Options& options, Sign sign) {
  const Result<Signature> types = signature_of(tensors);
  const Result<Operands> operands = types.ok() ? take_apart(tensors, outline) : types.error();
  return operands.ok() ? plan_operands(*operands, outline, soc, options, sign) : operands.error();
}

}  // namespace detail
BRCTILE_END_NAMESPACE
