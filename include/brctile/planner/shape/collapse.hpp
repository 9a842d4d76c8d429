#pragma once

#include <cstdint>

#include "broadcast.hpp"
#include "order.hpp"
#include "views.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Elements in one index of `axis`.
template <class Extents>
constexpr std::int64_t elems_after(const Extents& extents, int axis) {
  Count elems = 1;
  for (const int later : starting_at(axis + 1U, extents.size())) {
    elems *= extents[later];
  }
  return static_cast<std::int64_t>(elems);
}

/// An operand's stride along an output axis on which its extent is not 1.
constexpr std::int64_t view_stride(const Problem& problem, int operand, const Broadcast& shapes,
                                   int axis) {
  const Shape& output = shapes.output;
  const bool is_input = operand < max_inputs;
  const Shape& shape = is_input ? problem.inputs[operand].shape : output;
  const Shape& strides =
      is_input ? problem.inputs[operand].strides : problem.output_strides[operand - max_inputs];
  const int own_axis =
      is_input ? axis - start_axis(problem.inputs[operand].first_axis, shape.size(), output.size())
               : axis;
  if (!strides.empty()) {
    return strides[own_axis];
  }
  return elems_after(shape, own_axis) / (contains(shapes.per_row, operand) ? output.back() : 1);
}

/// The inputs that do not vary along an output axis. A view with stride 0 is one of them.
constexpr BitSet broadcast_along(const Problem& problem, const Broadcast& shapes, int axis) {
  BitSet varying = shapes.present[axis];
  for (const int i : Members(varying & shapes.views)) {
    if (view_stride(problem, i, shapes, axis) == 0) {
      varying &= ~only(i);
    }
  }
  return first_bits(problem.inputs.size()) & ~varying;
}

/// Whether each of `views` steps from axis `outer` into axis `inner` without a gap.
constexpr bool views_continue(const Problem& problem, const Broadcast& shapes, BitSet views,
                              int outer, int inner) {
  for (const int i : Members(views)) {
    if (view_stride(problem, i, shapes, outer) !=
        view_stride(problem, i, shapes, inner) * shapes.output[inner]) {
      return false;
    }
  }
  return true;
}

/// Whole rows need an axis for the row and one outside it, even if either has extent 1. No input
/// varies along such an axis. An output gets the stride 1, unless it is one of `lacking`.
constexpr void add_axis_of_one(Collapsed& merged, BitSet views, BitSet lacking) {
  merged.dims.push_back(1);
  const int axis = merged.dims.size() - 1;
  merged.pattern.broadcast_on[axis] = first_bits(merged.input_count) | lacking;
  for (const int output : Members(views & all_outputs & ~lacking)) {
    merged.all_strides.of[output][axis] = 1;
  }
}

/// Drops the axes of extent 1, and merges neighbours along which the same inputs vary. An output of
/// no or one element has the single axis 0 or 1.
///
/// Law: for every output element, the collapsed strides give each operand the offset that
/// naive broadcasting gives.
constexpr Error merge_axes(Collapsed& merged, const Problem& problem, const Broadcast& shapes) {
  merged.output = shapes.output;
  merged.elems = shapes.elems;
  Dims& dims = merged.dims;
  Pattern& pattern = merged.pattern;
  pattern.views = shapes.views;
  if (shapes.elems == 0 || (shapes.elems == 1 && !shapes.keeps_rows)) {
    dims.push_back(shapes.elems);
    return {};
  }
  const int row_axis = shapes.keeps_rows ? shapes.output.size() - 1 : -1;
  const std::int64_t row_length = row_axis < 0 ? 1 : shapes.output[row_axis];
  if (shapes.keeps_rows && row_length == shapes.elems) {
    add_axis_of_one(merged, shapes.views, 0);
  }
  int last = -1;
  int previous = 0;  // The last output axis whose extent is not 1.
  for (const int position : below(shapes.output.size())) {
    const int axis = merged.sorted.at(position);
    const std::int64_t extent = shapes.output[axis];
    if (extent != 1) {
      const BitSet broadcast =
          broadcast_along(problem, shapes, axis) | (axis == row_axis ? shapes.per_row : 0);
      if (last >= 0 && axis != row_axis && broadcast == pattern.broadcast_on[last] &&
          views_continue(problem, shapes, shapes.views & ~broadcast, previous, axis)) {
        dims[last] *= extent;
      } else {
        dims.push_back(extent);
        last = static_cast<int>(dims.size() - 1U);
        pattern.broadcast_on[last] = broadcast;
        pattern.stretched |= broadcast & ~all_outputs;
      }
      previous = axis;
      for (const int i : Members(shapes.views & ~broadcast)) {
        merged.all_strides.of[i][last] = view_stride(problem, i, shapes, axis);
      }
    }
  }
  if (shapes.keeps_rows && row_length == 1) {
    add_axis_of_one(merged, shapes.views, shapes.per_row);
  }
  if (dims.requested_size() > max_collapsed_rank) {
    return refuse(Errc::collapsed_rank, dims.requested_size(), max_collapsed_rank);
  }
  return {};
}

constexpr BitSet operands_of(const Collapsed& shape, const Signature& signature) {
  return first_bits(shape.input_count) | first_bits(signature.outputs.size()) << max_inputs;
}

constexpr void add_dense_strides(Collapsed& merged, BitSet operands) {
  for (const int i : Members(operands)) {
    Count dense = 1;
    for (const int axis : down_from(merged.dims.size())) {
      if (!contains(merged.pattern.broadcast_on[axis], i)) {
        merged.all_strides.of[i][axis] = static_cast<std::int64_t>(dense);
        dense *= static_cast<Count>(merged.dims[axis]);
      }
    }
  }
}

/// Those of `operands` whose strides are not the dense ones.
constexpr BitSet views_among(const Collapsed& merged, BitSet operands) {
  BitSet views = 0;
  for (const int i : Members(operands)) {
    Shape own_dims(merged.dims);
    for (const int axis : below(own_dims.size())) {
      if (contains(merged.pattern.broadcast_on[axis], i)) {
        own_dims[axis] = 1;
      }
    }
    views |= has_dense_strides(own_dims, Shape(merged.strides(i))) ? 0 : only(i);
  }
  return views;
}

/// An empty output bounds no input, so then each is counted by itself. A scalar has one element.
constexpr Error check_input_sizes(const Problem& problem, BitSet inputs, BitSet scalars) {
  for (const int i : Members(inputs)) {
    const Input& input = problem.inputs[i];
    const Result<std::int64_t> elems = count_elems(input.shape, size_of(input.dtype), i);
    if (!elems.ok()) {
      return elems.error();
    }
    if (contains(scalars, i) && *elems != 1) {
      return Error{Errc::not_a_scalar, i, -1, *elems, 1};
    }
  }
  return {};
}

/// Without any row, there is nothing to reduce, and the call is simply empty.
constexpr Error check_row_length(const Shape& output) {
  if (output.empty() || output.back() != 0) {
    return {};
  }
  for (const int axis : below(output.size() - 1)) {
    if (output[axis] == 0) {
      return {};
    }
  }
  return Error{Errc::empty_row, -1, output.size() - 1, 0, 1};
}

/// Checks the shapes, and merges their axes into `merged`, which is empty. With `sorts`, the axes
/// are taken in the order in which the first output lies in memory.
constexpr Error collapse_shapes(Collapsed& merged, const Problem& problem,
                                const Signature& signature, bool sorts) {
  Result<Broadcast> shapes = broadcast_shapes(problem);
  if (!shapes.ok()) {
    return with_axis_hint(shapes.error(), problem);
  }
  const Result<std::int64_t> elems = count_elems(shapes->output, signature.widths.widest(), -1);
  if (!elems.ok()) {
    return elems.error();
  }
  const Roles& roles = signature.roles;
  if (roles.whole_rows) {
    if (const Error error = check_row_length(shapes->output); !error.ok()) {
      return error;
    }
    shapes->keeps_rows = true;
    shapes->per_row = roles.per_row;
  }
  const Result<BitSet> views = find_input_views(problem, *elems == 0);
  const BitSet unbounded =
      *elems == 0 ? first_bits(problem.inputs.size()) : signature.with_one_element;
  if (const Error error = views.ok()
                              ? check_input_sizes(problem, unbounded, signature.with_one_element)
                              : views.error();
      !error.ok()) {
    return error;
  }
  shapes->elems = *elems;
  shapes->views = *views;
  if (!problem.output_strides.empty()) {
    const Result<BitSet> written =
        find_output_views(problem, shapes->output, signature.outputs, roles, *elems == 0);
    if (!written.ok()) {
      return written.error();
    }
    if (*written != 0 && problem.dense_outputs_only && signature.formula_hash == 0) {
      return refuse(Errc::dense_outputs_only, lowest(*written) - max_inputs);
    }
    shapes->views |= *written;
    if (sorts && contains(*written, output_operand(0))) {
      // An axis of extent 1 keeps its place, and so must a row.
      merged.sorted =
          order_in_memory(roles.whole_rows ? one_for_each_row(shapes->output) : shapes->output,
                          problem.output_strides[0]);
    }
  }
  merged.input_count = problem.inputs.size();
  const BitSet operands = operands_of(merged, signature);
  if (!merged.sorted.is_changed) {
    const Error error = merge_axes(merged, problem, *shapes);
    add_dense_strides(merged, operands & ~shapes->views);
    return error;
  }
  // In another order, a dense tensor may become a view, and a view may become dense.
  shapes->views = operands;
  const Error error = merge_axes(merged, problem, *shapes);
  merged.pattern.views = views_among(merged, operands);
  return error;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
