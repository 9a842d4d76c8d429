#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "../problem.hpp"
#include "../sim/device.hpp"
#include "../soc.hpp"
#include "division_trap.hpp"
#include "memory.hpp"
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

/// The elements of an input, an output or a part.
struct GlobalData {
  ElementType type;
  Extents shape;
  std::vector<std::uint8_t> bytes;
  std::string name{};  ///< For messages about an output.

  [[nodiscard]] Exact at(std::int64_t offset) const {
    return type.read(&bytes[offset * type.bytes()]);
  }
};

/// The tensors of one call, and what the reference sees of them.
struct Arrangement {
  Problem problem;
  std::vector<Input> outputs;  ///< The shape and the strides of each.
  /// For each output, the input whose memory it is, or -1. Empty if none is.
  std::vector<int> in_place{};
  /// If the reference sees whole tensors, these are the tensors themselves.
  std::vector<NaiveOperand> arguments{};
  std::vector<NaiveOperand> results{};
  std::vector<Extents> result_shapes{};
};

/// For a reference that sees one element of each operand.
inline Arrangement by_elements(const Problem& problem, const Roles& roles) {
  const NaiveCall call(problem, roles, problem.outputs.size());
  return {problem,     call.output_tensors, {},
          call.inputs, call.outputs,        std::vector<Extents>(call.outputs.size(), call.shape)};
}

inline Arrangement by_tensors(const Problem& problem, const std::vector<Input>& outputs) {
  Arrangement made{problem, outputs};
  for (const Input& input : problem.inputs) {
    made.arguments.push_back({static_cast<int>(made.arguments.size()), 0, alone(input)});
  }
  for (const Input& output : outputs) {
    made.results.push_back({static_cast<int>(made.results.size()), 0, alone(output)});
    made.result_shapes.emplace_back(output.shape.begin(), output.shape.end());
  }
  return made;
}

/// Calls the kernel with the addresses of its inputs, its outputs and its workspace.
using ErasedKernel = std::function<void(std::uint8_t* const* addresses)>;

struct Experiment {
  std::string name;  ///< For messages.
  Draw draw;
  Arrangement tensors;
  std::vector<GlobalData> inputs{};  ///< As they lie in memory before the launch.
  /// One for each of `tensors.results`, in row-major order.
  std::vector<GlobalData> outputs{};
  std::vector<ElementType> argument_types{};
  /// For each output element, each argument of the reference. Empty if that sees whole tensors.
  std::vector<Exact> arguments{};
  /// For each of `outputs`, the reference's result for each element.
  std::vector<std::vector<Expected>> expected{};
  sim::Counters counters{};

  Experiment(std::string experiment_name, const Specification& types, Arrangement arrangement,
             const Sampler& sampler, const Draw& data)
      : name(std::move(experiment_name)), draw(data), tensors(std::move(arrangement)) {
    for (int i = 0; i < tensors.problem.inputs.size(); ++i) {
      const Input& input = tensors.problem.inputs[i];
      inputs.push_back({types.inputs[i], Extents(input.shape.begin(), input.shape.end()),
                        sampler.tensor(i, types.inputs[i], reach_of(input), draw)});
    }
    for (const NaiveOperand& argument : tensors.arguments) {
      argument_types.push_back(argument.tensor < 0 ? element_type<std::int32_t>()
                                                   : types.inputs[argument.tensor]);
    }
    for (std::size_t i = 0; i < tensors.results.size(); ++i) {
      const int tensor = tensors.results[i].tensor;
      const std::int64_t count = elems_in(tensors.result_shapes[i]);
      const bool is_part = tensors.results.size() != tensors.outputs.size();
      outputs.push_back({types.outputs[tensor], tensors.result_shapes[i],
                         std::vector<std::uint8_t>(count * types.outputs[tensor].bytes()),
                         (is_part ? "part " + std::to_string(i) + " of output " : "output ") +
                             std::to_string(tensor)});
      expected.emplace_back(count);
    }
  }

  /// The simulator's fault, a fault in the gaps of an output, or an empty string.
  std::string launch(const SocSpec& soc, const sim::Rules& rules, std::int64_t cores,
                     std::uint64_t tiling_key, const ErasedKernel& kernel,
                     std::int64_t workspace_bytes = 0) {
    sim::Device chip(soc.arch, soc.ub_bytes, rules);
    std::vector<std::uint8_t*> addresses;
    for (GlobalData& input : inputs) {
      addresses.push_back(chip.input(input.bytes.data(), input.bytes.size()));
    }
    const std::vector<Bytes> before = output_memory();
    std::vector<Bytes> after = before;
    for (std::size_t i = 0; i < after.size(); ++i) {
      const bool has_gaps = reach_of(tensors.outputs[i]) != elems_in(tensors.outputs[i].shape);
      addresses.push_back(has_gaps ? chip.partial_output(after[i].data(), after[i].size())
                                   : chip.output(after[i].data(), after[i].size()));
      if (const int input = updated_by(i); input >= 0) {
        addresses[input] = addresses.back();
      }
    }
    const Memory workspace(workspace_bytes);
    addresses.push_back(chip.workspace(workspace.as<std::uint8_t>(), workspace_bytes));
    const auto call = [&] { kernel(addresses.data()); };
    const sim::Report report = chip.launch(cores, call, tiling_key);
    counters = report.counters;
    counters.busiest_core_elems /= outputs[0].type.bytes();  // The device was given bytes.
    return report.ok() ? collect(before, after, rules) : report.message;
  }

  [[nodiscard]] const Exact* arguments_of(std::int64_t index) const {
    return arguments.empty() ? nullptr : &arguments[index * argument_types.size()];
  }

  /// Calls `visit(position, value)` for the first `count` elements of an argument.
  template <class Visit>
  void for_each_value(std::size_t argument, std::int64_t count, Visit visit) const {
    const NaiveOperand& operand = tensors.arguments[argument];
    operand.for_each_element(count, [&](std::int64_t position, std::int64_t offset) {
      visit(position, operand.tensor < 0 ? offset : inputs[operand.tensor].at(offset));
    });
  }

  /// Asks the reference about each element. All outputs have one shape.
  void expect(const ElementReference& reference) {
    const std::int64_t elems = elems_in(outputs[0].shape);
    const std::size_t count = argument_types.size();
    arguments.resize(elems * count);
    for (std::size_t i = 0; i < count; ++i) {
      for_each_value(
          i, elems, [&](std::int64_t index, Exact value) { arguments[index * count + i] = value; });
    }
    for_each_surviving_division(elems, [&](std::int64_t index) {
      Expected results[max_outputs];
      reference(arguments_of(index), results);
      for (std::size_t i = 0; i < outputs.size(); ++i) {
        expected[i][index] = results[i];
      }
    });
  }

 private:
  using Bytes = std::vector<std::uint8_t>;

  [[nodiscard]] int updated_by(std::size_t output) const {
    return tensors.in_place.empty() ? -1 : tensors.in_place[output];
  }

  /// Each output tensor as the launch finds it. Only one with parts has several results.
  [[nodiscard]] std::vector<Bytes> output_memory() const {
    std::vector<Bytes> memory;
    for (std::size_t i = 0; i < tensors.outputs.size(); ++i) {
      memory.push_back(updated_by(i) >= 0
                           ? inputs[updated_by(i)].bytes
                           : Bytes(reach_of(tensors.outputs[i]) * outputs[i].type.bytes(), 0xA5));
    }
    return memory;
  }

  /// Moves the results from `after` to `outputs`. What is left must be as it was.
  std::string collect(const std::vector<Bytes>& before, std::vector<Bytes>& after,
                      const sim::Rules& rules) {
    const std::int64_t written_bytes = counters.gm_write_bytes;
    std::int64_t own_bytes = 0;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const NaiveOperand& result = tensors.results[i];
      const std::int64_t width = outputs[i].type.bytes();
      result.for_each_element(elems_in(outputs[i].shape),
                              [&](std::int64_t position, std::int64_t offset) {
                                std::uint8_t* element = &after[result.tensor][offset * width];
                                std::copy_n(element, width, &outputs[i].bytes[position * width]);
                                std::copy_n(&before[result.tensor][offset * width], width, element);
                              });
      own_bytes += static_cast<std::int64_t>(outputs[i].bytes.size());
    }
    for (std::size_t i = 0; i < after.size(); ++i) {
      const auto changed = std::mismatch(after[i].begin(), after[i].end(), before[i].begin()).first;
      if (changed != after[i].end()) {
        return "byte " + std::to_string(changed - after[i].begin()) + " of output " +
               std::to_string(i) + " was changed, but lies between its elements";
      }
    }
    return written_bytes == own_bytes || rules.as_on_device
               ? ""
               : std::to_string(written_bytes) +
                     " bytes were written; the outputs' elements have " + std::to_string(own_bytes);
  }
};

}  // namespace detail
BRCTILE_END_NAMESPACE
