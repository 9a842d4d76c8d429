#pragma once

#include <brctile/brctile.hpp>
#include <brctile/formula.hpp>
#include <cstring>
#include <string>
#include <vector>

#include "../support/catch.hpp"
#include "../support/launch_program.hpp"

// Runs a formula with rows or lookups on tensors of doubles, without compiling a kernel for it.

namespace row_tests {

using namespace brctile;
using std::int64_t;
using Written = detail::formula::Written;

template <auto Formula>
inline constexpr const Written& graph_of = detail::formula::Recorded<Formula>::graph;

/// A tensor in memory. It is indexed by row and column of a shape that it broadcasts to.
struct Tensor {
  Shape shape;
  DType dtype;
  Shape strides{};  ///< Empty if it is dense.
  std::vector<std::uint8_t> bytes{};

  [[nodiscard]] int64_t stride(int axis) const {
    int64_t dense = 1;
    for (int later = axis + 1; later < shape.size(); ++later) {
      dense *= shape[later];
    }
    return shape[axis] == 1 ? 0 : strides.empty() ? dense : strides[axis];
  }

  /// Its elements and the gaps between them.
  [[nodiscard]] int64_t reach() const {
    int64_t last = 0;
    for (int axis = 0; axis < shape.size(); ++axis) {
      last += (shape[axis] - 1) * stride(axis);
    }
    return last + 1;
  }

  [[nodiscard]] int64_t start_of_row(const Shape& whole, int64_t row) const {
    int64_t offset = 0;
    for (int axis = shape.size() - 2, at = whole.size() - 2; axis >= 0; --axis, --at) {
      offset += row % whole[at] * stride(axis);
      row /= whole[at];
    }
    return offset;
  }

  [[nodiscard]] double at(int64_t offset) const {
    detail::Bits bits = 0;
    std::memcpy(&bits, &bytes[offset * size_of(dtype)], size_of(dtype));
    return static_cast<double>(detail::element_type_for(dtype)->number_in(bits));
  }

  /// `length` elements of one row.
  [[nodiscard]] std::vector<double> row(const Shape& whole, int64_t row, int64_t length) const {
    const int64_t start = start_of_row(whole, row);
    const int64_t step = shape.empty() ? 0 : stride(shape.size() - 1);
    std::vector<double> values(length);
    for (int64_t i = 0; i < length; ++i) {
      values[i] = at(start + i * step);
    }
    return values;
  }

  /// `value(offset)` gives each element in memory.
  template <class Generate>
  Tensor& fill(Generate value) {
    bytes.resize(reach() * size_of(dtype));
    for (int64_t i = 0, count = reach(); i < count; ++i) {
      detail::element_type_for(dtype)->write(&bytes[i * size_of(dtype)], value(i));
    }
    return *this;
  }
};

inline Tensor tensor_of(const Shape& shape, const std::vector<double>& values,
                        DType dtype = DType::float32) {
  return Tensor{shape, dtype}.fill([&](int64_t i) { return values[i % values.size()]; });
}

struct Call {
  const Written* graph;
  std::vector<Tensor> inputs;
  std::vector<Tensor> outputs;
  SocSpec soc = soc::dav_2201;
  bool with_loops = false;
  bool in_place = false;  ///< The first output is the first input.
  double attribute = 0;
  OptionalShape output_shape{};
  Policy policy = Policy::balanced;

  [[nodiscard]] Result<Plan> plan() const {
    Problem problem;
    problem.output_shape = output_shape;
    for (const Tensor& input : inputs) {
      problem.inputs.push_back({input.shape, input.dtype, input.strides});
    }
    for (const Tensor& output : outputs) {
      problem.outputs.push_back(output.dtype);
      problem.output_strides.push_back(output.strides);
    }
    return detail::plan_tensors(
        problem, graph->outline, soc, Options{policy},
        [&](const detail::CallTypes& types) { return needs_for(*graph, types); });
  }

  /// The outputs start as bytes of 0x7B.
  sim::Report launch(const Plan& planned) {
    sim::Device chip(soc.arch, soc.ub_bytes);
    test::ProgramLaunch addresses{planned.used_cores(), with_loops};
    addresses.attributes[0] = attribute;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      Tensor& output = outputs[i];
      output.bytes = in_place && i == 0
                         ? inputs[0].bytes
                         : std::vector<std::uint8_t>(output.reach() * size_of(output.dtype), 0x7B);
      addresses.outputs[i] = chip.partial_output(output.bytes.data(), output.bytes.size());
    }
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      addresses.inputs[i] = in_place && i == 0
                                ? addresses.outputs[0]
                                : chip.input(inputs[i].bytes.data(), inputs[i].bytes.size());
    }
    return test::launch_program(chip, planned, addresses);
  }

  /// For a launch that has to write all of its outputs.
  sim::Counters run(const Plan& planned) {
    const sim::Report report = launch(planned);
    int64_t own_bytes = 0;
    for (const Tensor& output : outputs) {
      own_bytes += *detail::count_elems(output.shape, 1, -1) * size_of(output.dtype);
    }
    REQUIRE_THAT(report.message, test::is_empty());
    REQUIRE(report.counters.gm_write_bytes == own_bytes);
    return report.counters;
  }

  sim::Counters run() {
    const Result<Plan> planned = plan();
    REQUIRE(test::text_of(planned.error()) == "no error");
    return run(*planned);
  }
};

}  // namespace row_tests
