#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "../problem.hpp"
#include "../sim/device.hpp"
#include "../soc.hpp"
#include "division_trap.hpp"
#include "reference.hpp"
#include "samples.hpp"
#include "verify/naive.hpp"

// One launch of a kernel on generated data, and what the reference expects of it.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

using Extents = std::vector<std::int64_t>;

template <class Range>
std::int64_t elems_in(const Range& extents) {
  std::int64_t elems = 1;
  for (const std::int64_t extent : extents) {
    elems *= extent;
  }
  return elems;
}

inline std::string shapes_text(const Problem& problem) {
  std::string text = "shapes";
  for (const Input& input : problem.inputs) {
    text += input.shape.empty() ? " scalar" : " ";
    for (int axis = 0; axis < input.shape.size(); ++axis) {
      text += (axis == 0 ? "" : "x") + std::to_string(input.shape[axis]);
    }
  }
  return text;
}

/// A tensor in global memory.
struct GlobalData {
  ElementType type;
  Extents shape;
  std::vector<std::uint8_t> bytes;

  [[nodiscard]] Exact at(std::int64_t offset) const {
    return type.read(&bytes[offset * type.bytes()]);
  }
};

/// Calls the kernel with the addresses of its inputs, followed by those of its outputs.
using ErasedKernel = std::function<void(std::uint8_t* const* addresses)>;

struct Experiment {
  std::string name;  ///< For messages.
  Draw draw;
  std::vector<GlobalData> inputs{};
  std::vector<GlobalData> outputs{};
  /// For each output element, the element of each input. Empty if the reference sees whole tensors.
  std::vector<Exact> arguments{};
  /// For each output, the reference's result for each element.
  std::vector<std::vector<Expected>> expected{};

  Experiment(std::string experiment_name, const Specification& types, const Problem& problem,
             const std::vector<Extents>& output_shapes, const Sampler& sampler, const Draw& data)
      : name(std::move(experiment_name)), draw(data) {
    for (int i = 0; i < problem.inputs.size(); ++i) {
      const Input& input = problem.inputs[i];
      const Extents shape(input.shape.begin(), input.shape.end());
      const std::int64_t count =
          input.strides.empty() ? elems_in(shape) : NaiveInput(input, shape).reach();
      inputs.push_back({types.inputs[i], shape, sampler.tensor(i, types.inputs[i], count, draw)});
    }
    for (std::size_t i = 0; i < types.outputs.size(); ++i) {
      const std::int64_t count = elems_in(output_shapes[i]);
      outputs.push_back({types.outputs[i], output_shapes[i],
                         std::vector<std::uint8_t>(count * types.outputs[i].bytes())});
      expected.emplace_back(count);
    }
  }

  /// The simulator's fault, or an empty string.
  std::string launch(const SocSpec& soc, const sim::Rules& rules, std::int64_t cores,
                     std::uint64_t tiling_key, const ErasedKernel& kernel) {
    sim::Device chip(soc.arch, soc.ub_bytes, rules);
    std::vector<std::uint8_t*> addresses;
    for (GlobalData& input : inputs) {
      addresses.push_back(chip.input(input.bytes.data(), input.bytes.size()));
    }
    for (GlobalData& output : outputs) {
      addresses.push_back(chip.output(output.bytes.data(), output.bytes.size()));
    }
    const auto call = [&] { kernel(addresses.data()); };
    return chip.launch(cores, call, tiling_key).message;
  }

  [[nodiscard]] const Exact* arguments_of(std::int64_t index) const {
    return arguments.empty() ? nullptr : &arguments[index * inputs.size()];
  }

  /// Asks the reference about each element. All outputs have one shape.
  void expect(const Problem& problem, const ElementReference& reference) {
    const std::int64_t elems = elems_in(outputs[0].shape);
    arguments.resize(elems * inputs.size());
    for (int i = 0; i < problem.inputs.size() && elems != 0; ++i) {
      const auto spread = [&](std::int64_t position, std::int64_t offset, std::int64_t stride,
                              std::int64_t count) {
        for (std::int64_t k = 0; k < count; ++k) {
          arguments[(position + k) * inputs.size() + i] = inputs[i].at(offset + k * stride);
        }
      };
      NaiveInput(problem.inputs[i], outputs[0].shape).for_each_run(0, elems, spread);
    }
    for_each_surviving_division(elems, [&](std::int64_t index) {
      Expected results[max_outputs];
      reference(arguments_of(index), results);
      for (std::size_t i = 0; i < outputs.size(); ++i) {
        expected[i][index] = results[i];
      }
    });
  }
};

}  // namespace detail
BRCTILE_END_NAMESPACE
