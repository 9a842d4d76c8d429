#pragma once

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
};

struct Arrangement {
  Problem problem;
  std::vector<Input> outputs;  ///< The shape and the strides of each.
  /// Empty if an output element has no element of its own in each input.
  std::vector<NaiveOperand> arguments{};
  std::vector<ResultPlace> results{};
  /// For each output, the input whose memory it is, or -1. Empty if none is.
  std::vector<int> in_place{};
};

inline Arrangement by_elements(const Problem& problem, const Roles& roles) {
  Problem dense = problem;
  dense.output_strides = {};
  const NaiveCall call(problem, roles, problem.outputs.size());
  const NaiveCall in_order(dense, roles, problem.outputs.size());
  Arrangement made{problem, call.output_tensors, call.inputs};
  for (std::size_t i = 0; i < call.outputs.size(); ++i) {
    made.results.push_back({call.shape, call.outputs[i], in_order.outputs[i]});
  }
  return made;
}

inline Arrangement by_tensors(const Problem& problem, const std::vector<Input>& outputs) {
  Arrangement made{problem, outputs};
  for (const Input& output : outputs) {
    const auto tensor = static_cast<int>(made.results.size());
    made.results.push_back({{output.shape.begin(), output.shape.end()},
                            {tensor, 0, alone(output)},
                            {tensor, 0, alone({output.shape})}});
  }
  return made;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
