#pragma once

#include <cstdint>

#include "collapse.hpp"
#include "validate.hpp"

// From the tensors of a call to the operands of a formula. A part becomes a view of its tensor, and
// an index becomes an input of one axis. The later stages plan those like any other.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// A problem with an input or an output for each operand.
struct Operands {
  Problem problem{};
  Starts starts{};
};

/// Names the tensor behind an operand in an error.
constexpr Error in_tensor_of(Error error, const Roles& roles, int operand) {
  error.input = contains(roles.indices, operand) ? -1 : roles.tensor_of(operand);
  return operand < max_inputs ? error : in_output(error, error.input);
}

/// An error about operands, in terms of the caller's tensors.
constexpr Error for_tensors(Error error, const Roles& roles) {
  if (error.hint.kind == Hint::Kind::first_axis) {
    error.hint.input = static_cast<std::uint8_t>(roles.tensor_of(error.hint.input));
  }
  const int operand = error.output >= 0 ? output_operand(error.output) : error.input;
  return operand < 0 ? error : in_tensor_of(error, roles, operand);
}

/// The same for an error in broadcasting `operands`. If it is on a last axis, it says that parts
/// have half of that.
constexpr Error broadcast_error(Error error, const Problem& operands, const Roles& roles) {
  const bool is_mismatch =
      error.code == Errc::shape_mismatch || error.code == Errc::output_mismatch;
  if (is_mismatch && roles.parts() != 0 &&
      error.axis == operands.inputs[error.input].shape.size() - 1) {
    error.operation =
        roles.type_name(contains(roles.parts(), error.input) ? error.input : lowest(roles.parts()));
  }
  return for_tensors(error, roles);
}

/// The shape of a part. A negative extent is left for a later check.
constexpr Result<Shape> halved(Shape shape, const Roles& roles, int operand) {
  const std::int64_t extent = shape.empty() ? 1 : shape.back();
  if (extent > 0 && extent % 2 != 0 && shape.requested_size() <= max_rank) {
    Error error{Errc::odd_extent, -1, shape.size() - 1, extent};
    error.operation = roles.type_name(operand);
    return in_tensor_of(error, roles, operand);
  }
  shape[shape.size() - 1] = extent > 0 ? extent / 2 : extent;
  return shape;
}

/// The shape of an output whose parts have `shape`. A scalar counts as one element on one axis,
/// and an unknown extent stays unknown.
constexpr Shape doubled(Shape shape) {
  if (shape.empty()) {
    shape.push_back(1);
  }
  shape[shape.size() - 1] = shape.back() < 0 ? shape.back() : saturating_mul(shape.back(), 2);
  return shape;
}

struct PartView {
  Shape strides{};
  std::int64_t start = 0;
};

/// Where a part lies in a tensor whose shape and strides have been checked.
constexpr PartView part_view(const Shape& shape, const Shape& strides, const Roles& roles,
                             int operand) {
  PartView part{shape};
  std::int64_t elems = 1;
  for (const int axis : down_from(shape.size())) {
    part.strides[axis] = strides.empty() ? elems : strides[axis];
    elems = saturating_mul(elems, shape[axis]);
  }
  const std::int64_t step = elems == 0 ? 0 : part.strides.back();
  part.strides[shape.size() - 1] = roles.is_in_pairs(operand) ? 2 * step : step;
  part.start = contains(roles.odd_elements, operand)    ? step
               : contains(roles.second_halves, operand) ? step * (shape.back() / 2)
                                                        : 0;
  return part;
}

/// The operands' shapes and types. An index is a scalar so far, and no strides are set.
constexpr Result<Problem> operand_shapes(const Problem& tensors, const Outline& outline) {
  Result<Problem> problem =
      check_counts(tensors, outline.input_tensors(), outline.output_tensors());
  if (!problem.ok()) {
    return problem;
  }
  problem->output_shape = tensors.output_shape;
  for (const int operand : Members(outline.operands())) {
    const int tensor = outline.tensor_of(operand);
    const bool is_part = contains(outline.parts(), operand);
    if (operand < max_inputs) {
      Input input =
          contains(outline.indices, operand) ? Input{{}, DType::int32} : tensors.inputs[tensor];
      const Result<Shape> shape = is_part ? halved(input.shape, outline, operand) : input.shape;
      if (!shape.ok()) {
        return shape.error();
      }
      input.shape = *shape;
      problem->inputs.push_back(input);
    } else if (!tensors.outputs.empty()) {
      problem->outputs.push_back(tensors.outputs[tensor]);
    }
  }
  if (tensors.output_shape && contains(outline.parts(), output_operand(0))) {
    const Result<Shape> shape = halved(*tensors.output_shape, outline, output_operand(0));
    problem.error() = shape.error();
    problem->output_shape = *shape;
  }
  return problem;
}

/// An index is like a tensor that counts along one axis, so that axis survives the collapse.
constexpr Result<Input> index_input(int written_axis, const Shape& shape) {
  const int axis = written_axis < 0 ? shape.size() + written_axis : written_axis;
  if (axis < 0 || axis >= shape.size()) {
    return refuse(Errc::index_axis, written_axis, shape.size());
  }
  if (shape[axis] > INT32_MAX) {
    return Error{Errc::index_extent, -1, axis, shape[axis], INT32_MAX};
  }
  Input input{{shape[axis]}, DType::int32};
  input.first_axis = axis;
  return input;
}

/// The shape of each output tensor, if the operands broadcast to `shape`.
constexpr Shape whole_output(const Shape& shape, const Roles& roles) {
  return contains(roles.parts(), output_operand(0)) ? doubled(shape) : shape;
}

/// Checks the tensors as the caller gave them, so that an error has the caller's values, and so
/// that an overlap between two parts is found. The outputs' types may not be known yet, so the
/// widest stands for them.
constexpr Error check_whole_tensors(const Problem& tensors, const Outline& outline,
                                    const Shape& output) {
  const Result<std::int64_t> elems = count_elems(output, size_of(DType::uint64), -1);
  if (!elems.ok()) {
    return elems.error();
  }
  Error error = check_input_sizes(tensors, first_bits(tensors.inputs.size()), 0);
  error = error.ok() ? find_input_views(tensors, *elems == 0).error() : error;
  if (!error.ok() || tensors.output_strides.empty()) {
    return error;
  }
  FixedList<DType, max_outputs> types = tensors.outputs;
  while (types.size() < outline.output_tensors()) {
    types.push_back(DType::uint64);
  }
  return find_output_views(tensors, output, types, outline, *elems == 0).error();
}

/// Gives each operand that is a tensor, or a part of one, its strides and its start. `output` is
/// the shape of a whole output.
constexpr void add_views(Operands& operands, const Problem& tensors, const Outline& outline,
                         const Shape& output) {
  // The strides of an empty call were not checked, and are not needed.
  const bool empty = *count_elems(output, 1, -1) == 0;
  for (const int operand : Members(outline.operands() & ~outline.indices)) {
    const int tensor = outline.tensor_of(operand);
    const bool is_input = operand < max_inputs;
    PartView view;
    if (is_input) {
      view.strides = tensors.inputs[tensor].strides;
    } else if (!tensors.output_strides.empty()) {
      view.strides = tensors.output_strides[tensor];
    }
    if (contains(outline.parts(), operand) && !empty) {
      const Shape& whole = is_input ? tensors.inputs[tensor].shape : output;
      view = part_view(whole, view.strides, outline, operand);
    }
    operands.starts.of[operand] = view.start;
    if (is_input) {
      operands.problem.inputs[operand].strides = view.strides;
    } else {
      operands.problem.output_strides.push_back(view.strides);
    }
  }
}

/// `shapes` is what `operand_shapes` gives.
constexpr Result<Shape> broadcast_operands(const Problem& shapes, const Roles& roles) {
  const Result<Broadcast> broadcast = broadcast_shapes(shapes);
  if (!broadcast.ok()) {
    return broadcast_error(with_axis_hint(broadcast.error(), shapes), shapes, roles);
  }
  return broadcast->output;
}

/// `starts` has the entries of the tables, if there are any.
constexpr Result<Operands> take_apart(const Problem& tensors, const Outline& outline,
                                      const Starts& starts) {
  Signature types;
  if (const Error error = record_types(types, tensors); !error.ok()) {
    return error;
  }
  const Result<Problem> shapes = operand_shapes(tensors, outline);
  if (!shapes.ok()) {
    return shapes.error();
  }
  const Result<Shape> broadcast = broadcast_operands(*shapes, outline);
  if (!broadcast.ok()) {
    return broadcast.error();
  }
  const Shape output = whole_output(*broadcast, outline);
  if (const Error error = check_whole_tensors(tensors, outline, output); !error.ok()) {
    return error;
  }
  Operands operands{*shapes, starts};
  Problem& problem = operands.problem;
  problem.output_shape = output.size() == broadcast->size() ? *broadcast : Shape{1};
  for (const int operand : Members(outline.indices)) {
    const Result<Input> index = index_input(outline.axes[operand], *broadcast);
    if (!index.ok()) {
      return index.error();
    }
    problem.inputs[operand] = *index;
  }
  add_views(operands, tensors, outline, output);
  return operands;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
