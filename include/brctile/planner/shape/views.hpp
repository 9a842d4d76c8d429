#pragma once

#include <cstdint>

#include "../../plan.hpp"
#include "broadcast.hpp"
#include "overlap.hpp"

// Tensors that come with strides.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The reach of one NDDMA call.
inline constexpr std::int64_t max_view_bytes = std::int64_t{1} << 40;

/// Whether the strides are those of a row-major tensor. The tensor is not empty.
constexpr bool has_dense_strides(const Shape& shape, const Shape& strides) {
  std::int64_t dense = 1;
  for (const int axis : down_from(shape.size())) {
    if (shape[axis] != 1 && strides[axis] != dense) {
      return false;
    }
    dense = saturating_mul(dense, shape[axis]);
  }
  return true;
}

/// `input` is for the error.
constexpr Error check_view(const Shape& shape, const Shape& strides, DType dtype, int input) {
  std::int64_t reach = 1;
  for (const int axis : below(shape.size())) {
    const std::int64_t stride = shape[axis] == 1 ? 0 : strides[axis];
    if (stride < 0) {
      return Error{Errc::negative_stride, input, axis, stride};
    }
    reach = saturating_add(reach, saturating_mul(stride, shape[axis] - 1));
    if (reach >= max_view_bytes / size_of(dtype)) {
      return Error{Errc::view_too_wide, input, axis, stride, max_view_bytes};
    }
  }
  return {};
}

/// Checks strides that are not empty, and says whether they make a view. If the output is empty
/// then nothing is addressed, so no strides do.
constexpr Result<bool> is_view(const Shape& shape, const Shape& strides, DType dtype, bool empty,
                               int input) {
  if (strides.requested_size() != shape.size()) {
    return Error{Errc::stride_count, input, -1, strides.requested_size(), shape.size()};
  }
  Result<bool> view = !empty && !has_dense_strides(shape, strides);
  view.error() = *view ? check_view(shape, strides, dtype, input) : Error{};
  return view;
}

/// The inputs whose strides are not dense.
constexpr Result<BitSet> find_input_views(const Problem& problem, bool empty) {
  BitSet views = 0;
  for (const int i : below(problem.inputs.size())) {
    const Input& input = problem.inputs[i];
    if (!input.strides.empty()) {
      const Result<bool> view = is_view(input.shape, input.strides, input.dtype, empty, i);
      if (!view.ok()) {
        return view.error();
      }
      views |= *view ? only(i) : 0;
    }
  }
  return views;
}

constexpr Error check_no_overlap(const Shape& shape, const Shape& strides) {
  OverlapSearch search(shape, strides);
  const int axis = search.overlapping_axis();
  const Errc code = search.gave_up() ? Errc::output_may_overlap : Errc::output_overlap;
  return axis < 0 ? Error{} : Error{code, -1, axis, strides[axis]};
}

/// The outputs whose strides are not dense, as operands. `problem.output_strides` is not empty.
constexpr Result<BitSet> find_output_views(const Problem& problem, const Shape& whole,
                                           const FixedList<DType, max_outputs>& types,
                                           const Roles& roles, bool empty) {
  if (problem.output_strides.requested_size() != types.size()) {
    return refuse(Errc::output_stride_lists, problem.output_strides.requested_size(), types.size());
  }
  BitSet views = 0;
  for (const int i : below(types.size())) {
    const Shape shape =
        contains(roles.per_row, output_operand(i)) ? one_for_each_row(whole) : whole;
    const Shape& strides = problem.output_strides[i];
    const Result<bool> view = strides.empty() ? false : is_view(shape, strides, types[i], empty, i);
    if (!view.ok()) {
      return in_output(view.error(), i);
    }
    // A table has been checked as a whole. Here it is one entry, and seems to overlap itself.
    const bool may_overlap = *view && !contains(roles.tables, output_operand(i));
    if (const Error error = may_overlap ? check_no_overlap(shape, strides) : Error{}; !error.ok()) {
      return in_output(error, i);
    }
    views |= *view ? only(output_operand(i)) : 0;
  }
  return views;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
