#pragma once

#include <cstdint>

#include "broadcast.hpp"
#include "views.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// A view's stride along an output axis on which its extent is not 1.
constexpr std::int64_t view_stride(const Input& view, const Shape& output, int axis) {
  return view.strides[axis - start_axis(view.first_axis, view.shape.size(), output.size())];
}

/// The inputs that vary along an output axis. A view with stride 0 does not.
constexpr InputSet varying_on(const Problem& problem, const Broadcast& broadcast, InputSet views,
                              int axis) {
  InputSet varying = broadcast.present[axis];
  for (const int i : Members(varying & views)) {
    varying &= view_stride(problem.inputs[i], broadcast.output, axis) == 0 ? ~only(i) : varying;
  }
  return varying;
}

/// Whether each of `views` steps from axis `outer` into axis `inner` without a gap.
constexpr bool views_continue(const Problem& problem, const Shape& output, InputSet views,
                              int outer, int inner) {
  for (const int i : Members(views)) {
    if (view_stride(problem.inputs[i], output, outer) !=
        view_stride(problem.inputs[i], output, inner) * output[inner]) {
      return false;
    }
  }
  return true;
}

/// The axes that are left when those of extent 1 are dropped, and neighbours along which the same
/// inputs vary are merged.
struct MergedAxes {
  Dims dims{};
  InputSet varying[max_collapsed_rank]{};
  int innermost[max_collapsed_rank]{};  ///< The last output axis that each one covers.
};

constexpr MergedAxes merge_axes(const Problem& problem, const Broadcast& broadcast,
                                InputSet views) {
  const Shape& output = broadcast.output;
  MergedAxes merged;
  int last = -1;
  for (const int axis : below(output.size())) {
    if (output[axis] != 1) {
      const InputSet varying = varying_on(problem, broadcast, views, axis);
      if (last >= 0 && varying == merged.varying[last] &&
          views_continue(problem, output, varying & views, merged.innermost[last], axis)) {
        merged.dims[last] *= output[axis];
      } else {
        last = merged.dims.size() < max_collapsed_rank ? merged.dims.size() : last;
        merged.dims.push_back(output[axis]);
      }
      merged.varying[last] = varying;
      merged.innermost[last] = axis;
    }
  }
  if (merged.dims.empty()) {
    merged.dims.push_back(1);
    merged.varying[0] = ~InputSet{0};
  }
  return merged;
}

/// The one axis of an empty output.
constexpr MergedAxes no_axes() { return MergedAxes{Dims{0}, {~InputSet{0}}, {}}; }

/// An empty output bounds no input, so then each is counted by itself. A scalar has one element.
constexpr Error check_input_sizes(const Problem& problem, bool empty) {
  for (const int i : below(problem.inputs.size())) {
    const Input& input = problem.inputs[i];
    if (empty || input.scalar) {
      const Result<std::int64_t> elems = count_elems(input.shape, size_of(input.dtype), i);
      if (!elems.ok()) {
        return elems.error();
      }
      if (input.scalar && *elems != 1) {
        return Error{Errc::not_a_scalar, i, -1, *elems, 1};
      }
    }
  }
  return {};
}

/// Everything that has to hold before the axes are merged. Gives the views.
constexpr Result<InputSet> check_shapes(const Problem& problem, const Result<Broadcast>& broadcast,
                                        const Result<std::int64_t>& elems) {
  if (!broadcast.ok()) {
    return with_axis_hint(broadcast.error(), problem);
  }
  if (!elems.ok()) {
    return elems.error();
  }
  const Result<InputSet> views = find_views(problem, *elems == 0);
  const Error error = views.ok() ? check_input_sizes(problem, *elems == 0) : views.error();
  return error.ok() ? views : error;
}

/// Law: for every output element, the collapsed strides give each input the offset that naive
/// broadcasting gives. An output of no or one element has the single axis 0 or 1.
constexpr Result<Collapsed> collapse_shapes(const Problem& problem, std::int64_t widest_bytes) {
  const Result<Broadcast> broadcast = broadcast_shapes(problem, alignment_of(problem));
  const Result<std::int64_t> elems =
      broadcast.ok() ? count_elems(broadcast->output, widest_bytes, -1) : 0;
  const Result<InputSet> views = check_shapes(problem, broadcast, elems);
  Result<Collapsed> result = views.error();
  if (!result.ok()) {
    return result;
  }
  const MergedAxes merged = *elems == 0 ? no_axes() : merge_axes(problem, *broadcast, *views);
  if (merged.dims.requested_size() > max_collapsed_rank) {
    result.error() = refuse(Errc::collapsed_rank, merged.dims.requested_size(), max_collapsed_rank);
    return result;
  }
  result->output = broadcast->output;
  result->elems = *elems;
  result->input_count = problem.inputs.size();
  result->dims = merged.dims;
  Pattern& pattern = result->pattern;
  pattern.views = *views;
  for (const int axis : below(merged.dims.size())) {
    pattern.broadcast_on[axis] = first_inputs(result->input_count) & ~merged.varying[axis];
    pattern.stretched |= pattern.broadcast_on[axis];
  }
  for (const int i : below(result->input_count)) {
    std::int64_t dense = 1;
    for (const int axis : down_from(merged.dims.size())) {
      if (contains(merged.varying[axis], i)) {
        pattern.strides[i][axis] =
            contains(*views, i)
                ? view_stride(problem.inputs[i], result->output, merged.innermost[axis])
                : dense;
        dense = axis == 0 ? dense : dense * merged.dims[axis];
      }
    }
  }
  return result;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
