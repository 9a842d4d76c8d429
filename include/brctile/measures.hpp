#pragma once

#include <cstdint>

#include "detail/balance.hpp"
#include "detail/footprint.hpp"
#include "detail/order.hpp"
#include "plan.hpp"

BRCTILE_BEGIN_NAMESPACE

/// Counts that compare two plans for one problem. None of them is a time.
struct Measures {
  /// The busiest core's sum of (elements x widest type + tile cost), in the published tile order.
  std::int64_t load_bytes = 0;
  /// In the order in which the kernel really takes the tiles.
  std::int64_t busiest_core_elems = 0;
  /// That over a fair share of all the chip's cores; 1 is ideal.
  double imbalance = 1;
  /// What brctile's kernel needs. With a given `buffer_num` it may exceed UB.
  std::int64_t ub_bytes = 0;
};

namespace detail {

/// Elements in the first `tiles` tiles of the loop.
constexpr std::int64_t elems_in_first(const Plan& plan, std::int64_t tiles) {
  std::int64_t per_piece = 1;  // Tiles in a row that share their piece of the split axis.
  for (int position = 0; loop_axis(plan, position) != plan.ub_split_axis; ++position) {
    per_piece *= plan.dims[loop_axis(plan, position)];
  }
  return indices_in_first(tiles, plan.dims[plan.ub_split_axis], tile_rows(plan), per_piece) *
         elems_after(plan.dims, plan.ub_split_axis);
}

}  // namespace detail

constexpr Measures measure(const Plan& plan) {
  Measures measures;
  if (!detail::is_complete(plan) || plan.fused_product == 0) {
    return measures;
  }
  measures.load_bytes = detail::current_cut(plan).load;
  measures.busiest_core_elems = detail::elems_in_first(plan, plan.block_former);
  measures.imbalance = static_cast<double>(measures.busiest_core_elems) *
                       static_cast<double>(plan.soc.cores) / static_cast<double>(plan.elems);
  measures.ub_bytes = detail::footprint(plan);
  return measures;
}

BRCTILE_END_NAMESPACE
