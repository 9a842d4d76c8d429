#pragma once

#include "context.hpp"

// The shapes that a context gives to the outputs that have one element for each row.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

inline Error check_per_row_shape(const Shape& given, const Shape& expected) {
  if (given.requested_size() != expected.size()) {
    return refuse(Errc::per_row_shape, given.requested_size(), expected.size());
  }
  for (const int axis : down_from(given.size())) {
    if (given[axis] != expected[axis]) {
      return Error{Errc::per_row_shape, -1, axis, given[axis], expected[axis]};
    }
  }
  return {};
}

/// `problem` was read from `context`. If its other tensors do not fit together, then this finds no
/// fault, and the planner names theirs.
template <class Context>
Error check_per_row_shapes(const Context& context, const Problem& problem, const Outline& outline) {
  if (problem.inputs.size() != outline.input_tensors()) {
    return {};
  }
  const Result<Problem> operands = operand_shapes(with_one_entry(problem, outline), outline);
  const Result<Broadcast> broadcast =
      operands.ok() ? broadcast_shapes(*operands) : Result<Broadcast>(operands.error());
  if (!broadcast.ok()) {
    return {};
  }
  const Shape expected = one_for_each_row(with_an_axis(broadcast->output));
  const bool updates_inputs = context.GetComputeNodeOutputNum() == 0;
  for (const int index : Members(outline.per_row >> max_inputs)) {
    Input output;
    Error error = updates_inputs ? read_tensor<true>(context, index, output)
                                 : read_tensor<false>(context, index, output);
    error = error.ok() ? check_per_row_shape(with_an_axis(output.shape), expected) : error;
    if (!error.ok()) {
      return in_output(error, index);
    }
  }
  return {};
}

}  // namespace detail
BRCTILE_END_NAMESPACE
