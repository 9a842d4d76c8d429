#pragma once

#include <cstdint>

#include "../../base/arithmetic.hpp"
#include "../../plan.hpp"

// The output's shape, by NumPy's rule: each extent of an input is 1 or the output's.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The output axis that an input's axis 0 lies on.
constexpr int start_axis(int first_axis, int rank, int output_rank) {
  return first_axis >= 0 ? first_axis : static_cast<int>(static_cast<Count>(output_rank) - rank);
}

struct Broadcast {
  Shape output{};
  /// For each output axis, the inputs whose extent there is not 1.
  std::uint16_t present[max_rank]{};
  // `collapse_shapes` adds these.
  std::int64_t elems = 0;
  BitSet views = 0;
  bool keeps_rows = false;  ///< The last axis is neither dropped nor merged.
  BitSet per_row = 0;       ///< As in `Roles`.
};

/// The shape of an output that has one element for each row of `shape`.
constexpr Shape one_for_each_row(Shape shape) {
  if (!shape.empty()) {
    shape[shape.size() - 1] = 1;
  }
  return shape;
}

/// The rank of the output if none is declared.
constexpr Result<int> inferred_rank(const Problem& problem) {
  int rank = 0;
  for (const int i : below(problem.inputs.size())) {
    const Shape& shape = problem.inputs[i].shape;
    const int first = problem.inputs[i].first_axis;
    if (shape.requested_size() > max_rank) {
      return Error{Errc::rank_too_high, i, -1, shape.requested_size(), max_rank};
    }
    int end = shape.size();
    if (first != -1) {
      const int output_rank = problem.output_shape ? (*problem.output_shape).size() : max_rank;
      if (first < 0 || first > output_rank - shape.size()) {
        return Error{Errc::first_axis, i, -1, first, output_rank - shape.size()};
      }
      end += first;
    }
    if (end > rank) {
      rank = end;
    }
  }
  return rank;
}

constexpr Error check_declared(const Shape& declared) {
  if (declared.requested_size() > max_rank) {
    return refuse(Errc::rank_too_high, declared.requested_size(), max_rank);
  }
  for (const int axis : below(declared.size())) {
    if (declared[axis] < 0) {
      return Error{Errc::negative_extent, -1, axis, declared[axis]};
    }
  }
  return {};
}

constexpr Error extent_error(const Problem& problem, int input, int axis, std::int64_t wanted) {
  const std::int64_t extent = problem.inputs[input].shape[axis];
  if (extent < 0) {
    return Error{Errc::negative_extent, input, axis, extent};
  }
  return Error{problem.output_shape ? Errc::output_mismatch : Errc::shape_mismatch, input, axis,
               extent, wanted};
}

constexpr Result<Broadcast> broadcast_shapes(const Problem& problem) {
  const Result<int> rank = inferred_rank(problem);
  Result<Broadcast> result = rank.ok() ? check_declared(*problem.output_shape) : rank.error();
  if (!result.ok()) {
    return result;
  }
  Shape& output = result->output;
  if (problem.output_shape) {
    output = *problem.output_shape;
  } else {
    while (output.size() < *rank) {
      output.push_back(1);
    }
  }
  for (const int i : below(problem.inputs.size())) {
    const Shape& shape = problem.inputs[i].shape;
    if (shape.size() > output.size()) {
      result.error() = Error{Errc::output_rank, i, -1, shape.size(), output.size()};
      return result;
    }
    const int start = start_axis(problem.inputs[i].first_axis, shape.size(), output.size());
    for (const int axis : below(shape.size())) {
      const std::int64_t extent = shape[axis];
      const auto at = static_cast<int>(static_cast<unsigned>(start) + axis);
      if (extent != 1) {
        const bool may_widen = output[at] == 1 && extent >= 0 && !problem.output_shape;
        if (extent != output[at] && !may_widen) {
          result.error() = extent_error(problem, i, axis, output[at]);
          return result;
        }
        output[at] = extent;
        result->present[at] |= static_cast<std::uint16_t>(only(i));
      }
    }
  }
  return result;
}

/// Adds a hint if the shapes would broadcast with one input on another axis. It tries the input at
/// fault, and the shortest of the inputs before it.
constexpr Error with_axis_hint(Error error, const Problem& problem) {
  if (error.code != Errc::shape_mismatch && error.code != Errc::output_mismatch) {
    return error;
  }
  const int output_rank =
      problem.output_shape ? (*problem.output_shape).size() : *inferred_rank(problem);
  int shortest = error.input;
  for (const int i : below(error.input)) {
    const int rank = problem.inputs[i].shape.size();
    if (rank != 0 && rank < problem.inputs[shortest].shape.size()) {
      shortest = i;
    }
  }
  for (const int input : {error.input, shortest}) {
    Problem moved = problem;
    for (int axis = 0; axis + problem.inputs[input].shape.size() <= output_rank; ++axis) {
      moved.inputs[input].first_axis = axis;
      if (broadcast_shapes(moved).ok()) {
        error.hint = Hint{Hint::Kind::first_axis, static_cast<std::uint8_t>(input),
                          static_cast<std::uint8_t>(axis)};
        return error;
      }
    }
  }
  return error;
}

/// The element count, if that many elements of `width` bytes fit int64. `input` is for the error.
template <class Extents>
constexpr Result<std::int64_t> count_elems(const Extents& shape, std::int64_t width, int input) {
  Count product = width;
  for (const int axis : below(shape.size())) {
    const auto bytes = static_cast<std::int64_t>(product);
    if (product_overflows(bytes, shape[axis])) {
      for (const std::int64_t extent : shape) {
        if (extent == 0) {
          return 0;
        }
      }
      return Error{Errc::size_overflow, input, axis, shape[axis], int64_max / bytes};
    }
    product *= shape[axis];
  }
  return static_cast<std::int64_t>(product / width);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
