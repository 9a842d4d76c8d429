#pragma once

#include <cstdint>

#include "../plan.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// CANN's list. It leaves out bool and the 8-bit floats.
constexpr bool is_narrow(DType dtype) { return dtype >= DType::int8 && dtype <= DType::bfloat16; }

constexpr std::int64_t last_axis_bytes(const Plan& plan, int input) {
  return plan.dims.back() * size_of(plan.internal.inputs[input]);
}

/// The first input that is broadcast on an outer axis only and has long rows, or -1.
constexpr int long_row_input(const Plan& plan) {
  const InputSet candidates =
      plan.pattern.stretched & ~plan.pattern.broadcast_on[plan.dims.size() - 1];
  for (int i = 0; candidates >> i != 0; ++i) {
    if (contains(candidates, i) && last_axis_bytes(plan, i) >= plan.soc.nddma_cache_bytes / 2) {
      return i;
    }
  }
  return -1;
}

constexpr int first_of(InputSet set) {
  for (int i = 0; set >> i != 0; ++i) {
    if (contains(set, i)) {
      return i;
    }
  }
  return -1;
}

/// The first rule that applies.
constexpr Reason find_reason(const Plan& plan) {
  const Signature& signature = plan.internal;
  if (plan.dims.size() == 1) {
    return plan.elems == 0 ? Reason::empty_output : Reason::one_axis;
  }
  if (plan.soc.arch == Arch::dav_2201) {
    return Reason::no_nddma;
  }
  if ((signature.prepared & plan.pattern.stretched) != 0) {
    return Reason::intermediate;
  }
  if (plan.options.force != Force::automatic) {
    return Reason::forced;
  }
  if (long_row_input(plan) >= 0) {
    return Reason::long_last_axis;
  }
  const int first = first_of(plan.pattern.stretched);
  if (first >= 0 && is_narrow(signature.inputs[first]) &&
      last_axis_bytes(plan, first) % block_bytes == 0) {
    return Reason::narrow_aligned;
  }
  return Reason::otherwise;
}

constexpr Branch branch_for(Reason reason, Force force) {
  if (reason == Reason::empty_output || reason == Reason::one_axis) {
    return Branch::one_dim;
  }
  const bool nddma =
      reason == Reason::otherwise || (reason == Reason::forced && force == Force::nddma);
  return nddma ? Branch::nddma : Branch::ub_broadcast;
}

/// CANN numbers a schedule by the axes inside a tile, before FuseAxis.
constexpr int schedule_mode(const Plan& plan) {
  const int tile_rank = plan.dims.size() - plan.ub_split_axis;
  if (plan.branch == Branch::one_dim) {
    return plan.options.one_dim_align == 512 ? 202 : 201;
  }
  if (plan.branch == Branch::nddma) {
    return tile_rank <= nddma_rank ? 1 : 2;
  }
  return tile_rank <= 4 ? 100 + tile_rank : 109;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
