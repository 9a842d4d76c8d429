#pragma once

#include <string>

#include "../../brctile.hpp"

// The naive oracle trusts its shapes, so the checks test them first.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The planner's own rules say which shapes are valid.
inline std::string shape_mistake(const Problem& problem, const Outline& outline = {}) {
  Result<Operands> operands = outline.any() ? operands_in(problem, outline) : Operands{problem};
  if (outline.writes_table()) {  // Without its indices, the output would seem to overlap itself.
    operands->problem.output_strides = {};
  }
  const Error error = operands.ok()
                          ? for_tensors(brctile::collapse(operands->problem).error(), outline)
                          : operands.error();
  // Too many axes after collapse are no mistake here. A plan that sorts the axes first may be able
  // to merge more of them.
  return error.ok() || error.code == Errc::collapsed_rank ? "" : ErrorText(error).c_str();
}

/// The strides of an output that is per row would overlap in the broadcast shape.
inline Problem with_dense_outputs(Problem problem, BitSet outputs) {
  for (const int output : Members(problem.output_strides.empty() ? 0 : outputs)) {
    problem.output_strides[output - max_inputs] = {};
  }
  return problem;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
