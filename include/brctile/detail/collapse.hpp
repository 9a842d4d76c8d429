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
constexpr Error merge_axes(const Problem& problem, const Presence& presence, Collapsed& collapsed) {
  const Shape& output = collapsed.output;
  Dims& dims = collapsed.dims;
  const InputSet all = (1U << collapsed.input_count) - 1;
  int previous = -1;
  for (int axis = next_real_axis(output, 0); axis < output.size();
       axis = next_real_axis(output, axis + 1)) {
    const InputSet present = presence.on_axis[axis];
    const InputSet views = present & collapsed.pattern.views;
    if (previous >= 0 && present == presence.on_axis[previous] &&
        views_continue(problem, output, views, previous, axis)) {
      dims[dims.size() - 1] *= output[axis];
    } else {
      dims.push_back(output[axis]);
      collapsed.pattern.broadcast_on[dims.size() - 1] = all & ~present;
      collapsed.pattern.stretched |= all & ~present;
    }
    for (int i = 0; views >> i != 0; ++i) {
      if (contains(views, i)) {
        collapsed.view_strides.table.of[i][dims.size() - 1] =
            view_stride(problem.inputs[i], output.size(), axis);
      }
    }
    previous = axis;
  }
  if (dims.requested_size() > max_collapsed_rank) {
    return refuse(Errc::collapsed_rank, dims.requested_size(), max_collapsed_rank);
  }
  return {};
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
                              Collapsed& collapsed) {
  Presence presence;
  if (const Error error = broadcast_shapes(problem, collapsed.output, presence)) {
    return error;
  }
  const Result<std::int64_t> elems = count_elems(collapsed.output, widest_bytes, -1);
  if (!elems) {
    return elems.error();
  }
  collapsed.elems = *elems;
  if (const Error error = find_views(problem, collapsed, presence, collapsed.pattern.views)) {
    return error;
  }
  if (collapsed.elems <= 1) {
    collapsed.dims.push_back(collapsed.elems);
    return check_input_sizes(problem);
  }
  if (collapsed.pattern.views != 0) {
    collapsed.view_strides = ViewStrides(StrideTable{});
  }
  return merge_axes(problem, presence, collapsed);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
