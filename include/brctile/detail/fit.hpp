#pragma once

#include <cstdint>

#include "balance.hpp"
#include "estimate.hpp"
#include "footprint.hpp"
#include "loads.hpp"
#include "reference.hpp"

// A load depends on the tile and its buffers take UB, so the split and the loads are settled
// together.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Two buffers for each tensor, and enough for the temporaries and intermediate results.
constexpr std::int64_t derive_buffer_num(const Plan& plan) {
  const Signature& signature = plan.internal;
  std::int64_t tensors = signature.outputs.size();
  std::int64_t other_bytes = 0;
  for (int i = 0; i < plan.input_count; ++i) {
    tensors += contains(signature.scalars, i) ? 0 : 1;
    other_bytes += size_of(signature.intermediates[i]);
  }
  for (const DType dtype : signature.temporaries) {
    other_bytes += size_of(dtype);
  }
  return 2 * tensors + ceil_div(other_bytes, widest_bytes(plan));
}

/// Shrinks the tile until the kernel's buffers fit. `split(limit)` makes tiles of at most `limit`
/// elements, which is at least `least`. Returns the footprint.
template <class Split>
constexpr Result<std::int64_t> shrink_to_fit(Plan& plan, std::int64_t limit, std::int64_t least,
                                             Split split) {
  const std::int64_t budget = kernel_budget(plan);
  for (std::int64_t attempt = 0;; ++attempt) {
    limit = larger(limit, least);
    split(limit);
    choose_loads(plan);
    const std::int64_t needed = footprint(plan);
    if (needed <= budget) {
      return needed;
    }
    if (limit == least) {
      return refuse(Errc::ub_too_small, budget, needed);
    }
    // Fixed costs make a proportional step too short, so each step is bolder than the last.
    const std::int64_t in_proportion = tile_elems(plan) * budget / needed;
    limit = in_proportion - in_proportion * smaller(2 * attempt + 1, 32) / 64;
  }
}

constexpr Error too_small_for_buffers(const Plan& plan) {
  return refuse(Errc::ub_too_small, plan.soc.ub_bytes - plan.extra_size,
                saturating_mul(plan.buffer_num, capacity_granule(plan) * widest_bytes(plan)));
}

/// What the loads need beyond `buffer_num` buffers is reported in `extra_size`, so that CANN's
/// formulas give the same split from the two.
constexpr Error fit_reference(Plan& plan) {
  const std::int64_t capacity = buffer_capacity(plan);
  const std::int64_t granule = capacity_granule(plan);
  if (capacity == 0) {
    return too_small_for_buffers(plan);
  }
  const auto split = [&plan, capacity, granule](std::int64_t limit) {
    const std::int64_t aligned = align_down(limit, granule);
    if (aligned < capacity) {
      plan.extra_size = plan.soc.ub_bytes - aligned * widest_bytes(plan) * plan.buffer_num;
    }
    split_reference(plan, aligned);
  };
  return shrink_to_fit(plan, capacity, granule, split).error();
}

/// Each buffer is as large as what it holds. `buffer_num` and `extra_size` restate the total.
constexpr Error fit_balanced(Plan& plan) {
  const Result<std::int64_t> needed =
      shrink_to_fit(plan, guess_tile_elems(plan), piece_bytes / widest_bytes(plan),
                    [&plan](std::int64_t limit) { split_balanced(plan, limit, Cut{}); });
  if (needed) {
    plan.max_elem_num = tile_elems(plan);
    const std::int64_t buffer_bytes = plan.max_elem_num * widest_bytes(plan);
    plan.buffer_num = larger(1, smaller(plan.buffer_num, *needed / buffer_bytes));
    plan.extra_size += larger(0, *needed - plan.buffer_num * buffer_bytes);
  }
  return needed.error();
}

constexpr Error fit_given_buffers(Plan& plan) {
  const std::int64_t capacity = buffer_capacity(plan);
  if (capacity == 0) {
    return too_small_for_buffers(plan);
  }
  split_reference(plan, capacity);
  if (plan.options.policy == Policy::balanced) {
    const bool large = worthwhile_cores(plan) == plan.soc.cores;
    plan.max_elem_num = larger(plan.max_elem_num, capacity);
    split_balanced(plan, plan.max_elem_num, large ? current_cut(plan) : Cut{});
  }
  choose_loads(plan);
  return {};
}

/// Settles the split and the loads of an output that is not empty.
constexpr Error fit_tiles(Plan& plan) {
  if (plan.options.buffer_num != 0) {
    return fit_given_buffers(plan);
  }
  return plan.options.policy == Policy::balanced ? fit_balanced(plan) : fit_reference(plan);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
