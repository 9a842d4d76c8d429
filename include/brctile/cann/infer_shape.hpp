#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "../brctile.hpp"
#include "types.hpp"

// Shape inference, in which an extent or a whole rank may be unknown.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

inline constexpr std::int64_t cann_unknown_extent = -1;
inline constexpr std::int64_t cann_unknown_rank = -2;

/// Broadcasts `shape` into `output`, from axis `start` on. An unknown extent gives way to any known
/// one but 1.
constexpr Error widen_inferred(Shape& output, const Shape& shape, int start, int input) {
  for (const int axis : down_from(shape.size())) {
    const std::int64_t extent = shape[axis];
    std::int64_t& wanted = output[start + axis];
    if (extent < cann_unknown_extent) {
      return Error{Errc::negative_extent, input, axis, extent};
    }
    if (wanted == 1 || (wanted == cann_unknown_extent && extent != 1)) {
      wanted = extent;
    } else if (extent != 1 && extent != cann_unknown_extent && extent != wanted) {
      return Error{Errc::shape_mismatch, input, axis, extent, wanted};
    }
  }
  return {};
}

/// Only the inputs' shapes and first axes matter.
constexpr Result<Shape> infer_output(const Problem& problem) {
  const Result<int> rank = inferred_rank(problem);
  Result<Shape> output = rank.error();
  for (int axis = 0; axis < *rank; ++axis) {
    output->push_back(1);
  }
  bool unknown_rank = false;
  for (int i = 0; output.ok() && i < problem.inputs.size(); ++i) {
    const Input& input = problem.inputs[i];
    if (input.shape == Shape{cann_unknown_rank}) {
      unknown_rank = true;
    } else {
      output.error() = widen_inferred(*output, input.shape,
                                      start_axis(input.first_axis, input.shape.size(), *rank), i);
    }
  }
  output.error() = with_axis_hint(output.error(), problem);
  return unknown_rank && output.ok() ? Shape{cann_unknown_rank} : output;
}

/// The same for a formula's operands. `tensors` has one entry in place of each table.
constexpr Result<Shape> infer_from_entries(const Problem& tensors, const Outline& outline) {
  const Result<Problem> operands = operand_shapes(tensors, outline);
  if (!operands.ok()) {
    return operands.error();
  }
  const Result<Shape> shape = infer_output(*operands);
  if (!shape.ok()) {
    return broadcast_error(shape.error(), *operands, outline);
  }
  if (*shape == Shape{cann_unknown_rank}) {
    return shape;
  }
  for (const int index : Members(outline.indices)) {
    if (const Error error = index_input(outline.axes[index], *shape).error(); !error.ok()) {
      return error;
    }
  }
  const Shape whole = whole_output(*shape, outline);
  if (whole != *shape && whole.back() == int64_max) {
    return Error{Errc::size_overflow, -1, whole.size() - 1, shape->back(), int64_max / 2};
  }
  return whole;
}

/// The same for the inputs of a formula's operator.
constexpr Result<Shape> infer_output(Problem tensors, const Outline& outline) {
  const int count = outline.input_tensors();
  Shape written;
  if (outline.writes_table()) {
    if (tensors.inputs.size() != count + 1) {
      return refuse(Errc::table_argument, tensors.inputs.size(), count + 1);
    }
    written = tensors.inputs[count].shape;
    tensors.inputs.resize(count);
  }
  if (const Error error = check_counts(tensors, count, outline.output_tensors()); !error.ok()) {
    return error;
  }
  for (const int operand : Members(table_tensors(outline))) {
    const Shape& table =
        operand < max_inputs ? tensors.inputs[outline.tensor_of(operand)].shape : written;
    const Error error = check_table_rank(table, outline, operand);
    if (!error.ok() && table != Shape{cann_unknown_rank}) {
      return error;
    }
  }
  Problem entries = with_one_entry(tensors, outline);
  for (const int i : below(count)) {
    if (tensors.inputs[i].shape == Shape{cann_unknown_rank}) {
      entries.inputs[i].shape = {cann_unknown_rank};
    }
  }
  const Result<Shape> shape = infer_from_entries(entries, outline);
  if (!shape.ok()) {
    return for_tables(shape.error(), outline);
  }
  return outline.writes_table() ? written : *shape;
}

template <class Context>
Result<Problem> read_input_shapes(Context& context, std::initializer_list<int> first_axes) {
  const std::size_t count = context.GetComputeNodeInputNum();
  if (count > max_inputs) {
    return refuse(Errc::input_count, static_cast<std::int64_t>(count), max_inputs);
  }
  Problem problem;
  problem.inputs.resize(static_cast<int>(count));
  for (std::size_t i = 0; i < count; ++i) {
    const auto* given = context.GetInputShape(i);
    if (given == nullptr) {
      return Error{Errc::missing_tensor, static_cast<int>(i), -1, static_cast<std::int64_t>(i)};
    }
    Input& input = problem.inputs[static_cast<int>(i)];
    read_shape(input.shape, *given);
    input.first_axis = i < first_axes.size() ? first_axes.begin()[i] : -1;
  }
  return problem;
}

/// `per_row` is as in `Roles`.
template <class Context>
Error write_output_shapes(Context& context, const Result<Shape>& inferred, BitSet per_row = 0) {
  for (std::size_t i = 0; inferred.ok() && i < context.GetComputeNodeOutputNum(); ++i) {
    auto* output = context.GetOutputShape(i);
    if (output == nullptr) {
      return refuse(Errc::missing_tensor, static_cast<std::int64_t>(i));
    }
    output->SetDimNum(0);
    const bool is_per_row = i < max_outputs &&
                            contains(per_row, output_operand(static_cast<int>(i))) &&
                            *inferred != Shape{cann_unknown_rank};
    for (const std::int64_t extent : is_per_row ? one_for_each_row(*inferred) : *inferred) {
      output->AppendDim(extent);
    }
  }
  return inferred.error();
}

}  // namespace detail
BRCTILE_END_NAMESPACE
