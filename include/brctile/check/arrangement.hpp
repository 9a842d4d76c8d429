#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "../problem.hpp"
#include "verify/naive.hpp"

// The tensors of one call, and where each element that a check compares lies in them.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

using Extents = std::vector<std::int64_t>;

template <class Range>
std::int64_t elems_in(const Range& extents) {
  return std::accumulate(extents.begin(), extents.end(), std::int64_t{1}, std::multiplies<>());
}

inline std::int64_t rows_in(const Shape& shape) {
  return shape.empty() ? 1 : elems_in(Extents(shape.begin(), shape.end() - 1));
}

inline std::int64_t most_rows_in(const Problem& problem) {
  std::int64_t most = 0;
  for (const Input& input : problem.inputs) {
    most = std::max(most, rows_in(input.shape));
  }
  return most;
}

/// False for an input whose rows serve several rows of another input, as a gain's one row does.
inline bool has_own_rows(const Problem& problem, int input) {
  return rows_in(problem.inputs[input].shape) == most_rows_in(problem);
}

template <class Range>
std::string shape_text(const Range& extents) {
  std::string text;
  for (const std::int64_t extent : extents) {
    text += (text.empty() ? "" : "x") + std::to_string(extent);
  }
  return text.empty() ? "scalar" : text;
}

inline std::string shapes_text(const Problem& problem) {
  std::string text = "shapes";
  for (const Input& input : problem.inputs) {
    text += " " + shape_text(input.shape);
  }
  return text;
}

/// An output, or a part of one.
struct ResultPlace {
  Extents shape;
  NaiveOperand in_memory;
  NaiveOperand in_order;  ///< In the whole output, as a reference lists that.
  bool is_per_row = false;
};

inline ResultPlace place_of_whole(int tensor, const Input& output, bool is_per_row = false) {
  return {{output.shape.begin(), output.shape.end()},
          {tensor, 0, alone(output)},
          {tensor, 0, alone({output.shape})},
          is_per_row};
}

struct Arrangement {
  Problem problem;
  std::vector<Input> outputs;  ///< The shape and the strides of each.
  /// Empty if an output element has no element of its own in each input.
  std::vector<NaiveOperand> arguments{};
  /// The elements that the arguments broadcast to. Without arguments, those of the first output.
  std::int64_t elems = 0;
  /// So many elements in a run are evaluated together. It is 1 unless whole rows are needed.
  std::int64_t row_length = 1;
  std::vector<ResultPlace> results{};
  /// For each output, the input whose memory it is, or -1. Empty if none is.
  std::vector<int> in_place{};
};

inline Arrangement by_elements(const Problem& problem, const Roles& roles) {
  Problem dense = problem;
  dense.output_strides = {};
  const NaiveCall call(problem, roles, problem.outputs.size());
  const NaiveCall in_order(dense, roles, problem.outputs.size());
  Arrangement made{problem, call.output_tensors, call.inputs, elems_in(call.shape)};
  if (roles.whole_rows && !call.shape.empty()) {
    made.row_length = std::max<std::int64_t>(call.shape.back(), 1);
  }
  for (const int i : below(static_cast<int>(call.outputs.size()))) {
    if (contains(roles.per_row, output_operand(i))) {
      Shape& shape = made.outputs[i].shape;
      if (!shape.empty()) {
        shape[shape.size() - 1] = 1;
      }
      made.results.push_back(place_of_whole(i, made.outputs[i], true));
    } else {
      made.results.push_back({call.shape, call.outputs[i], in_order.outputs[i]});
    }
  }
  return made;
}

inline Arrangement by_tensors(const Problem& problem, const std::vector<Input>& outputs) {
  Arrangement made{problem, outputs, {}, elems_in(outputs[0].shape)};
  for (const Input& output : outputs) {
    made.results.push_back(place_of_whole(static_cast<int>(made.results.size()), output));
  }
  return made;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
