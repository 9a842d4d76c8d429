#pragma once

#include <cstdint>

#include "../plan.hpp"
#include "arithmetic.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The reach of one NDDMA call.
inline constexpr std::int64_t max_view_bytes = std::int64_t{1} << 40;

/// For each output axis, the inputs that really vary along it.
struct Presence {
  std::uint16_t on_axis[max_rank]{};
};

/// Starts the output as the declared shape, or as 1s of the highest rank.
constexpr Error start_output(const Problem& problem, Shape& output) {
  if (!problem.output_shape) {
    for (const Input& input : problem.inputs) {
      output.resize(input.shape.size() > output.size() ? input.shape.size() : output.size());
    }
    for (std::int64_t& extent : output) {
      extent = 1;
    }
    return {};
  }
  const Shape& declared = *problem.output_shape;
  if (declared.requested_size() > max_rank) {
    return refuse(Errc::rank_too_high, declared.requested_size(), max_rank);
  }
  output.resize(declared.size());
  for (int axis = 0; axis < declared.size(); ++axis) {
    if (declared[axis] < 0) {
      return Error{Errc::negative_extent, -1, axis, declared[axis]};
    }
    output[axis] = declared[axis];
  }
  return {};
}

constexpr Error extent_error(const Problem& problem, int input, int axis, std::int64_t wanted) {
  const std::int64_t extent = problem.inputs[input].shape[axis];
  if (extent < 0) {
    return Error{Errc::negative_extent, input, axis, extent};
  }
  const Errc code = problem.output_shape ? Errc::output_mismatch : Errc::shape_mismatch;
  return Error{code, input, axis, extent, wanted};
}

/// NumPy's rule: aligned at the last axis, each extent is 1 or the output's.
constexpr Error broadcast_shapes(const Problem& problem, Shape& output, Presence& presence) {
  if (const Error error = start_output(problem, output)) {
    return error;
  }
  for (int i = 0; i < problem.inputs.size(); ++i) {
    const Shape& shape = problem.inputs[i].shape;
    const int padding = output.size() - shape.size();
    if (shape.requested_size() > max_rank) {
      return Error{Errc::rank_too_high, i, -1, shape.requested_size(), max_rank};
    }
    if (padding < 0) {
      return Error{Errc::output_rank, i, -1, shape.size(), output.size()};
    }
    for (int axis = 0; axis < shape.size(); ++axis) {
      const std::int64_t extent = shape[axis];
      if (extent != 1) {
        std::int64_t& wanted = output[padding + axis];
        if (extent != wanted && (wanted != 1 || extent < 0 || problem.output_shape)) {
          return extent_error(problem, i, axis, wanted);
        }
        wanted = extent;
        presence.on_axis[padding + axis] |= static_cast<std::uint16_t>(1U << i);
      }
    }
  }
  return {};
}

/// The element count, if that many elements of `width` bytes fit int64. `input` is for the error.
template <class Extents>
constexpr Result<std::int64_t> count_elems(const Extents& shape, std::int64_t width, int input) {
  std::int64_t bytes = width;
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (product_overflows(bytes, shape[axis])) {
      for (const std::int64_t extent : shape) {
        if (extent == 0) {
          return 0;
        }
      }
      return Error{Errc::size_overflow, input, axis, shape[axis], int64_max / bytes};
    }
    bytes *= shape[axis];
  }
  return bytes / width;
}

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
  for (int axis = 0; axis < input.shape.size(); ++axis) {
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

/// Notes an input with strides as a view, unless they are dense. Stride 0 counts as broadcast.
constexpr Error read_strides(const Input& input, int index, const Collapsed& collapsed,
                             Presence& presence, InputSet& views) {
  if (input.strides.requested_size() != input.shape.size()) {
    return Error{Errc::stride_count, index, -1, input.strides.requested_size(), input.shape.size()};
  }
  if (collapsed.elems == 0 || has_dense_strides(input)) {
    return {};
  }
  views |= 1U << index;
  const int padding = collapsed.output.size() - input.shape.size();
  for (int axis = 0; axis < input.shape.size(); ++axis) {
    if (input.strides[axis] == 0) {
      presence.on_axis[padding + axis] &= static_cast<std::uint16_t>(~(1U << index));
    }
  }
  return check_view(input, index);
}

constexpr Error find_views(const Problem& problem, const Collapsed& collapsed, Presence& presence,
                           InputSet& views) {
  for (int i = 0; i < problem.inputs.size(); ++i) {
    if (!problem.inputs[i].strides.empty()) {
      if (const Error error = read_strides(problem.inputs[i], i, collapsed, presence, views)) {
        return error;
      }
    }
  }
  return {};
}

}  // namespace detail
BRCTILE_END_NAMESPACE
