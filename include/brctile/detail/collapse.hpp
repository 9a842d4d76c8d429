#pragma once

#include <cstdint>

#include "../plan.hpp"
#include "shapes.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// A view's stride along an output axis on which it varies.
constexpr std::int64_t view_stride(const Input& view, int output_rank, int axis) {
  return view.strides[axis - (output_rank - view.shape.size())];
}

/// Whether each of `views` steps from axis `outer` into axis `inner` without a gap.
constexpr bool views_continue(const Problem& problem, const Shape& output, InputSet views,
                              int outer, int inner) {
  for (int i = 0; views >> i != 0; ++i) {
    if (contains(views, i) &&
        view_stride(problem.inputs[i], output.size(), outer) !=
            view_stride(problem.inputs[i], output.size(), inner) * output[inner]) {
      return false;
    }
  }
  return true;
}

/// The first axis from `axis` on whose extent is not 1, or the rank.
constexpr int next_real_axis(const Shape& shape, int axis) {
  while (axis < shape.size() && shape[axis] == 1) {
    ++axis;
  }
  return axis;
}

/// Drops axes of extent 1, and merges neighbours along which the same inputs vary.
constexpr Error merge_axes(const Problem& problem, const Presence& presence, Collapsed& collapsed,
                           Signature& signature) {
  const Shape& output = collapsed.output;
  Dims& dims = collapsed.dims;
  const InputSet all = (1U << collapsed.input_count) - 1;
  int previous = -1;
  for (int axis = next_real_axis(output, 0); axis < output.size();
       axis = next_real_axis(output, axis + 1)) {
    const InputSet present = presence.on_axis[axis];
    const InputSet views = present & signature.views;
    if (previous >= 0 && present == presence.on_axis[previous] &&
        views_continue(problem, output, views, previous, axis)) {
      dims[dims.size() - 1] *= output[axis];
    } else {
      dims.push_back(output[axis]);
      signature.broadcast_on[dims.size() - 1] = all & ~present;
      signature.stretched |= all & ~present;
    }
    for (int i = 0; views >> i != 0; ++i) {
      if (contains(views, i)) {
        collapsed.strides[i][dims.size() - 1] = view_stride(problem.inputs[i], output.size(), axis);
      }
    }
    previous = axis;
  }
  if (dims.requested_size() > max_collapsed_rank) {
    return refuse(Errc::collapsed_rank, dims.requested_size(), max_collapsed_rank);
  }
  return {};
}

constexpr void fill_dense_strides(Collapsed& collapsed, const Signature& signature) {
  for (int i = 0; i < collapsed.input_count; ++i) {
    if (!contains(signature.views, i)) {
      std::int64_t stride = 1;
      for (int axis = collapsed.dims.size() - 1; axis >= 0; --axis) {
        if (!contains(signature.broadcast_on[axis], i)) {
          collapsed.strides[i][axis] = stride;
          stride *= collapsed.dims[axis];
        }
      }
    }
  }
}

/// An empty output bounds no input, so each is counted by itself.
constexpr Error check_input_sizes(const Problem& problem) {
  for (int i = 0; i < problem.inputs.size(); ++i) {
    const Input& input = problem.inputs[i];
    if (const Error error = count_elems(input.shape, size_of(input.dtype), i).error()) {
      return error;
    }
  }
  return {};
}

/// Law: for every output element, the collapsed strides give each input the offset that naive
/// broadcasting gives. An output of no or one element has the single axis 0 or 1.
constexpr Error collapse_into(const Problem& problem, std::int64_t widest_bytes,
                              Collapsed& collapsed, Signature& signature) {
  collapsed.input_count = problem.inputs.size();
  Presence presence;
  if (const Error error = broadcast_shapes(problem, collapsed.output, presence)) {
    return error;
  }
  const Result<std::int64_t> elems = count_elems(collapsed.output, widest_bytes, -1);
  if (!elems) {
    return elems.error();
  }
  collapsed.elems = *elems;
  if (const Error error = find_views(problem, collapsed, presence, signature.views)) {
    return error;
  }
  if (collapsed.elems <= 1) {
    collapsed.dims.push_back(collapsed.elems);
  }
  if (const Error error = collapsed.elems <= 1
                              ? check_input_sizes(problem)
                              : merge_axes(problem, presence, collapsed, signature)) {
    return error;
  }
  fill_dense_strides(collapsed, signature);
  return {};
}

}  // namespace detail
BRCTILE_END_NAMESPACE
