#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "../problem.hpp"
#include "verify/indices.hpp"

// The tensors of one call, and where each element that a check compares lies in them.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

using Extents = std::vector<std::int64_t>;

inline std::int64_t rows_in(const Shape& shape) {
  return shape.empty() ? 1 : elems_in(Extents(shape.begin(), shape.end() - 1));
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
  std::map<int, IndexRange> index_ranges{};  ///< By the input tensor of each `RowIndex`.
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
  const NaiveCall column = call.first_column();
  const NaiveCall column_in_order = in_order.first_column();
  for (const int i : below(static_cast<int>(call.outputs.size()))) {
    made.results.push_back(
        contains(roles.per_row, output_operand(i))
            ? ResultPlace{column.shape, column.outputs[i], column_in_order.outputs[i], true}
            : ResultPlace{call.shape, call.outputs[i], in_order.outputs[i]});
  }
  for (const int index : Members(roles.row_indices)) {
    made.index_ranges.emplace(roles.tensor_of(index), IndexRange(call, roles.tensor_of(index)));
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
