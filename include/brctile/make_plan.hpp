#pragma once

#include <cstdint>

#include "plan.hpp"
#include "planner/flow.hpp"

BRCTILE_BEGIN_NAMESPACE

/// Plans one call of a broadcast operator. Pure: no heap, exceptions, globals or I/O.
constexpr Result<Plan> make_plan(const Problem& problem, const SocSpec& spec,
                                 const Options& options = {}) {
  return detail::plan_problem(problem, spec, options);
}

/// The same for an operator that is a formula, from formula.hpp. The formula supplies the
/// temporaries and the scalars, and the outputs' types unless the problem has them. The policy is
/// `balanced` by default and with `{}`, and `FormulaOptions` keep it so. `Given` is deduced, so
/// that this function fits the same pointer as the one above.
template <auto Formula, class Given = detail::GivenOptions>
constexpr Result<Plan> make_plan(const Problem& problem, const SocSpec& spec,
                                 const Given& options = {}) {
  using Step = detail::StepOf<Formula>;
  return detail::plan_tensors(problem, Step::outline, spec, options, Step::needs);
}

// Three of its stages alone, for a hand-written tiler.

constexpr Result<Collapsed> collapse(const Problem& problem) {
  detail::Signature signature;
  Result<Collapsed> collapsed = detail::record_types(signature, problem);
  if (collapsed.ok()) {
    signature.widths = detail::widths_of(signature, problem.inputs.size());
    collapsed.error() = detail::collapse_shapes(*collapsed, problem, signature, false);
  }
  return collapsed;
}

/// The largest tiles of at most `max_elem_num` elements. An empty output has none.
constexpr Result<UbSplit> split_ub(const Dims& dims, std::int64_t max_elem_num) {
  if (dims.requested_size() > max_collapsed_rank) {
    return detail::refuse(Errc::collapsed_rank, dims.requested_size(), max_collapsed_rank);
  }
  if (dims.empty() || max_elem_num < 1) {
    return detail::refuse(Errc::not_positive, dims.empty() ? 0 : max_elem_num);
  }
  for (int axis = 0; axis < dims.size(); ++axis) {
    if (dims[axis] < 0) {
      return Error{Errc::negative_extent, -1, axis, dims[axis]};
    }
  }
  const Result<std::int64_t> elems = detail::count_elems(dims, 1, -1);
  if (!elems.ok()) {
    return elems.error();
  }
  return *elems == 0 ? UbSplit{} : detail::split_ub(dims, max_elem_num, dims.back());
}

/// With no tiles, one core is launched and does nothing.
constexpr Result<CoreSplit> split_cores(std::int64_t tiles, std::int64_t cores) {
  if (cores < 1 || cores > detail::max_cores) {
    return detail::refuse(Errc::core_count, cores, detail::max_cores);
  }
  if (tiles < 0) {
    return detail::refuse(Errc::not_positive, tiles);
  }
  return tiles == 0 ? CoreSplit{} : detail::split_cores(tiles, cores);
}

BRCTILE_END_NAMESPACE
