#pragma once

#include <cstddef>
#include <cstdint>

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

}  // namespace detail
BRCTILE_END_NAMESPACE
