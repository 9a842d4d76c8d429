#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "../sim/device.hpp"
#include "../soc.hpp"
#include "experiment.hpp"

// One launch of a kernel on an experiment's data.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// What a launch showed, or all launches on one chip.
struct ChipOutcome {
  Verdict verdict;
  std::string message;
  sim::Report report{};
  std::int64_t cores = 0;
};

inline ChipOutcome outcome_of(const std::string& fault) {
  return {fault.empty() ? Verdict::pass : Verdict::fail, fault};
}

struct Launch {
  /// Takes the addresses of the inputs, the outputs and the workspace.
  std::function<void(std::uint8_t* const* addresses)> kernel;
  std::int64_t cores;
  std::uint64_t tiling_key = 0;
  std::int64_t workspace_bytes = 0;
  sim::HostNotes notes{};
};

using TensorBytes = std::vector<std::uint8_t>;

/// Moves the results from `after` to the experiment. What is left must be as it was before.
inline std::string collect(Experiment& experiment, const Specification& types,
                           const std::vector<TensorBytes>& before,
                           std::vector<TensorBytes>& after) {
  for (const ResultPlace& result : experiment.tensors->results) {
    const int tensor = result.in_memory.tensor;
    const std::int64_t width = types.outputs[tensor].bytes();
    std::vector<std::optional<Bits>>& actual =
        experiment.actual.emplace_back(elems_in(result.shape));
    result.in_memory.for_each_element(
        elems_in(result.shape), experiment.indices, [&](std::int64_t index, std::int64_t offset) {
          std::memcpy(&actual[index].emplace(), &after[tensor][offset * width], width);
          std::memcpy(&after[tensor][offset * width], &before[tensor][offset * width], width);
        });
  }
  for (std::size_t i = 0; i < after.size(); ++i) {
    const auto changed = std::mismatch(after[i].begin(), after[i].end(), before[i].begin()).first;
    if (changed != after[i].end()) {
      return "byte " + std::to_string(changed - after[i].begin()) + " of output " +
             std::to_string(i) + " was changed, but lies " +
             (experiment.tensors->results[i].in_memory.lookup ? "in no entry that an index names"
                                                              : "between its elements");
    }
  }
  return "";
}

/// After `collect`.
inline std::int64_t stored_bytes(const Experiment& experiment, const Specification& types) {
  std::int64_t bytes = 0;
  for (std::size_t i = 0; i < experiment.actual.size(); ++i) {
    const std::vector<std::optional<Bits>>& elements = experiment.actual[i];
    const auto left_out = std::count(elements.begin(), elements.end(), std::nullopt);
    bytes += (experiment.elems(i) - left_out) *
             types.outputs[experiment.tensors->results[i].in_memory.tensor].bytes();
  }
  return bytes;
}

inline std::vector<TensorBytes> input_bytes(const Experiment& experiment,
                                            const Specification& types) {
  std::vector<TensorBytes> inputs;
  for (const ElementType& type : types.inputs) {
    const std::vector<Exact>& values = experiment.inputs[inputs.size()];
    TensorBytes& bytes = inputs.emplace_back(values.size() * type.bytes());
    for (std::size_t i = 0; i < values.size(); ++i) {
      type.write(&bytes[i * type.bytes()], values[i]);
    }
  }
  return inputs;
}

/// It fails at a fault of the simulator, and at a write into the gaps of an output.
inline ChipOutcome run(const Launch& launch, const SocSpec& soc, const sim::Rules& rules,
                       const Specification& types, Experiment& experiment) {
  const Arrangement& tensors = *experiment.tensors;
  sim::Device chip(soc.arch, soc.ub_bytes, rules);
  const std::vector<TensorBytes> inputs = input_bytes(experiment, types);
  std::vector<std::uint8_t*> addresses;
  addresses.reserve(max_operands + 1);
  for (const TensorBytes& input : inputs) {
    addresses.push_back(chip.input(input.data(), input.size()));
  }
  // An element that the kernel leaves out keeps its filling, which is a large number in any type.
  std::vector<TensorBytes> outputs(tensors.outputs.size());
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Input& shape = tensors.outputs[i];
    const int updated = tensors.in_place.empty() ? -1 : tensors.in_place[i];
    TensorBytes& output = outputs[i];
    output = updated >= 0 ? inputs[updated]
                          : TensorBytes(reach_of(shape) * types.outputs[i].bytes(), 0x7B);
    const bool is_table = tensors.results[i].in_memory.lookup.has_value();
    addresses.push_back(is_table || reach_of(shape) != elems_in(shape.shape)
                            ? chip.partial_output(output.data(), output.size())
                            : chip.output(output.data(), output.size()));
    if (updated >= 0) {
      addresses[updated] = addresses.back();
    }
  }
  const std::vector<TensorBytes> before = outputs;
  TensorBytes workspace(launch.workspace_bytes + 1);  // Even an empty one has an address.
  addresses.push_back(chip.workspace(workspace.data(), launch.workspace_bytes));
  const auto kernel = [&] { launch.kernel(addresses.data()); };
  const sim::Report report = chip.launch(launch.cores, kernel, launch.tiling_key, launch.notes);
  std::string fault = report.ok() ? collect(experiment, types, before, outputs) : report.message;
  if (fault.empty() && !rules.as_on_device) {
    fault = count_mistake(report.counters.gm_write_bytes, "bytes were written",
                          stored_bytes(experiment, types), "bytes of the outputs' elements");
  }
  ChipOutcome outcome = outcome_of(fault);
  outcome.message += fault.empty() && !report.warning.empty() ? ". " + report.warning : "";
  outcome.report = report;
  outcome.report.counters.busiest_core_elems /= types.outputs[0].bytes();  // The chip got bytes.
  outcome.cores = launch.cores;
  return outcome;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
