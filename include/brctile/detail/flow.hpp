#pragma once

#include <cstdint>

#include "branch.hpp"
#include "collapse.hpp"
#include "fit.hpp"
#include "order.hpp"
#include "validate.hpp"

// validate -> collapse -> branch -> split and loads. A plan is large next to the work of making
// it, so the stages fill one in place.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// A width that the caller gives bounds the one that is derived.
constexpr void resolve_widths(Plan& plan, const Widths& widths) {
  const Options& options = plan.options;
  plan.max_dtype_bits = options.max_dtype_bits != 0
                            ? options.max_dtype_bits
                            : larger(std::int64_t{8} * widths.widest(), options.min_dtype_bits);
  plan.min_dtype_bits = options.min_dtype_bits != 0
                            ? options.min_dtype_bits
                            : smaller(std::int64_t{8} * widths.narrowest(), plan.max_dtype_bits);
}

/// The stages after the branch. They read only the plan, so they can be run again on a copy.
constexpr Error split_and_load(Plan& plan) {
  plan.buffer_num =
      plan.options.buffer_num != 0 ? plan.options.buffer_num : derive_buffer_num(plan);
  plan.extra_size = plan.options.extra_size;
  plan.internal.reordered = false;
  plan.sch_mode = 0;
  if (plan.elems != 0) {
    if (const Error error = fit_tiles(plan)) {
      return error;
    }
    if (plan.options.policy == Policy::balanced) {
      order_loop(plan);
    }
  }
  plan.sch_mode = schedule_mode(plan);
  return {};
}

constexpr Error choose_branch(Plan& plan) {
  Signature& signature = plan.internal;
  plan.reason = find_reason(plan);
  if (plan.reason == Reason::no_nddma && plan.options.force == Force::nddma) {
    return refuse(Errc::nddma_unavailable, static_cast<int>(Arch::dav_2201),
                  static_cast<int>(Arch::dav_3510));
  }
  plan.branch = branch_for(plan.reason, plan.options.force);
  if (plan.branch == Branch::one_dim && !signature.expand_scalars) {
    signature.scalars = plan.pattern.stretched & ~signature.prepared;
  }
  return {};
}

constexpr Error plan_into(const Problem& problem, const SocSpec& spec, const Options& options,
                          Plan& plan) {
  if (const Error error = check_soc(spec)) {
    return error;
  }
  if (const Error error = check_options(options, spec.ub_bytes)) {
    return error;
  }
  plan.soc = spec;
  plan.options = options;
  Widths widths;
  if (const Error error = read_signature(problem, plan.internal, widths)) {
    return error;
  }
  resolve_widths(plan, widths);
  if (const Error error = collapse_into(problem, widths.widest(), plan)) {
    return error;
  }
  if (const Error error =
          check_last_axes(problem, spec.arch == Arch::dav_2201 ? plan.pattern.views : 0)) {
    return error;
  }
  if (const Error error = choose_branch(plan)) {
    return error;
  }
  plan.loads.resize(plan.input_count);
  return split_and_load(plan);
}

/// The same problem under another policy.
constexpr Result<Plan> replan(const Plan& plan, Policy policy) {
  Result<Plan> other = plan;
  other->options.policy = policy;
  other.error() = split_and_load(*other);
  return other;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
