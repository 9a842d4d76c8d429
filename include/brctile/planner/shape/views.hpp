#pragma once

#include <cstdint>

#include "../../plan.hpp"
#include "../arithmetic.hpp"

// Inputs that come with strides.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The reach of one NDDMA call.
inline constexpr std::int64_t max_view_bytes = std::int64_t{1} << 40;

/// Whether the strides are those of a row-major tensor. The input is not empty.
constexpr bool has_dense_strides(const Input& input) {
  std::int64_t dense = 1;
  for (int axis = input.shape.size() - 1; axis >= 0; --axis) {
    if (input.shape[axis] != 1 && input.strides[axis] != dense) {
      return false;
    }
    dense = saturating_mul(dense, input.shape[axis]);
  }
  return true;
}

constexpr Error check_view(const Input& input, int index) {
  std::int64_t reach = 1;
  for (const int axis : below(input.shape.size())) {
    const std::int64_t stride = input.shape[axis] == 1 ? 0 : input.strides[axis];
    if (stride < 0) {
      return Error{Errc::negative_stride, index, axis, stride};
    }
    reach = saturating_add(reach, saturating_mul(stride, input.shape[axis] - 1));
    if (reach >= max_view_bytes / size_of(input.dtype)) {
      return Error{Errc::view_too_wide, index, axis, stride, max_view_bytes};
    }
  }
  return {};
}

/// The inputs whose strides are not dense. An empty output reads nothing, and so has none.
constexpr Result<InputSet> find_views(const Problem& problem, bool empty) {
  InputSet views = 0;
  for (const int i : below(problem.inputs.size())) {
    const Input& input = problem.inputs[i];
    if (!input.strides.empty() && input.strides.requested_size() != input.shape.size()) {
      return Error{Errc::stride_count, i, -1, input.strides.requested_size(), input.shape.size()};
    }
    if (!input.strides.empty() && !empty && !has_dense_strides(input)) {
      if (const Error error = check_view(input, i); !error.ok()) {
        return error;
      }
      views |= only(i);
    }
  }
  return views;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
