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
constexpr std::int64_t view_stride(const Problem& problem, int operand, const Shape& output,
                                   int axis) {
  const bool is_input = operand < max_inputs;
  const Shape& shape = is_input ? problem.inputs[operand].shape : output;
  const Shape& strides =
      is_input ? problem.inputs[operand].strides : problem.output_strides[operand - max_inputs];
  const int own_axis =
      is_input ? axis - start_axis(problem.inputs[operand].first_axis, shape.size(), output.size())
               : axis;
  return strides.empty() ? elems_after(shape, own_axis) : strides[own_axis];
}

/// The inputs that do not vary along an output axis. A view with stride 0 is one of them.
constexpr BitSet broadcast_along(const Problem& problem, const Broadcast& shapes, int axis) {
  BitSet varying = shapes.present[axis];
  for (const int i : Members(varying & shapes.views)) {
    if (view_stride(problem, i, shapes.output, axis) == 0) {
      varying &= ~only(i);
    }
  }
  return first_bits(problem.inputs.size()) & ~varying;
}

/// Whether each of `views` steps from axis `outer` into axis `inner` without a gap.
constexpr bool views_continue(const Problem& problem, const Shape& output, BitSet views, int outer,
                              int inner) {
  for (const int i : Members(views)) {
    if (view_stride(problem, i, output, outer) !=
        view_stride(problem, i, output, inner) * output[inner]) {
      return false;
    }
  }
  return true;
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
  if (shapes.elems <= 1) {
    dims.push_back(shapes.elems);
    return {};
  }
  int last = -1;
  int previous = 0;  // The last output axis whose extent is not 1.
  for (const int position : below(shapes.output.size())) {
    const int axis = merged.sorted.at(position);
    const std::int64_t extent = shapes.output[axis];
    if (extent != 1) {
      const BitSet broadcast = broadcast_along(problem, shapes, axis);
      if (last >= 0 && broadcast == pattern.broadcast_on[last] &&
          views_continue(problem, shapes.output, shapes.views & ~broadcast, previous, axis)) {
        dims[last] *= extent;
      } else {
        dims.push_back(extent);
        last = static_cast<int>(dims.size() - 1U);
        pattern.broadcast_on[last] = broadcast;
        pattern.stretched |= broadcast;
      }
      previous = axis;
      for (const int i : Members(shapes.views & ~broadcast)) {
        merged.all_strides.of[i][last] = view_stride(problem, i, shapes.output, axis);
      }
    }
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
        find_output_views(problem, shapes->output, signature.outputs, *elems == 0);
    if (!written.ok()) {
      return written.error();
    }
    if (*written != 0 && problem.dense_outputs_only && signature.formula_hash == 0) {
      return refuse(Errc::dense_outputs_only, lowest(*written) - max_inputs);
    }
    shapes->views |= *written;
    if (sorts && contains(*written, output_operand(0))) {
      merged.sorted = order_in_memory(shapes->output, problem.output_strides[0]);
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
