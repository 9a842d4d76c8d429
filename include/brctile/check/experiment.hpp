#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "divisions.hpp"
#include "samples.hpp"

// Generated data for one call, what the reference expects of it, and what a kernel made of it.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The first that is not empty.
inline std::string first_mistake(const std::vector<std::string>& mistakes) {
  const auto found = std::find_if(mistakes.begin(), mistakes.end(),
                                  [](const std::string& mistake) { return !mistake.empty(); });
  return found == mistakes.end() ? "" : *found;
}

inline std::string count_mistake(std::size_t given, const char* what, std::size_t wanted,
                                 const char* tensors) {
  return given == wanted ? ""
                         : std::to_string(given) + " " + what + " for " + std::to_string(wanted) +
                               " " + tensors;
}

struct Experiment {
  std::string name;  ///< For messages.
  const Arrangement* tensors;
  Data data;
  std::vector<std::vector<Exact>> inputs{};  ///< As they lie in memory.
  /// For each element, the value of each of `tensors->arguments`.
  std::vector<Exact> arguments{};
  // These have a list of elements for each of `tensors->results`, once they are known.
  std::vector<std::vector<Expected>> expected{};
  std::vector<std::vector<Bits>> actual{};
  /// For each element, what the formula's kernel has to write.
  std::vector<std::array<Bits, max_outputs>> of_formula{};

  Experiment(std::string experiment_name, const Arrangement& arrangement, const Sampler& sampler,
             const Draw& draw, std::uint64_t number)
      : name(std::move(experiment_name)), tensors(&arrangement), data(draw.data) {
    for (const int i : below(tensors->problem.inputs.size())) {
      inputs.push_back(sampler.values(i, reach_of(tensors->problem.inputs[i]), draw, number));
    }
    const std::size_t count = tensors->arguments.size();
    arguments.resize(elems() * count);
    for (std::size_t i = 0; i < count; ++i) {
      const NaiveOperand& operand = tensors->arguments[i];
      operand.for_each_element(elems(), [&](std::int64_t index, std::int64_t offset) {
        arguments[index * count + i] = operand.tensor < 0 ? offset : inputs[operand.tensor][offset];
      });
    }
  }

  [[nodiscard]] std::int64_t elems(std::size_t result = 0) const {
    return elems_in(tensors->results[result].shape);
  }
  [[nodiscard]] const Exact* arguments_of(std::int64_t index) const {
    return arguments.data() + index * tensors->arguments.size();
  }

  /// Asks the reference. Returns what is wrong with the form of its answer, or an empty string.
  std::string expect(const ErasedReference& reference, const Divisions* divisions) {
    for (std::size_t i = 0; i < tensors->results.size(); ++i) {
      expected.emplace_back(elems(i));
    }
    if (reference.of_tensors && elems() != 0) {
      if (std::string mistake = expect_whole(reference); !mistake.empty()) {
        expected.clear();
        return name + ": " + mistake;
      }
    }
    if (arguments.empty()) {
      return "";
    }
    for_each_surviving_division(elems(), [&](std::int64_t index) {
      const bool is_asked = divisions == nullptr || divisions->allow(arguments_of(index));
      Expected results[max_outputs];
      if (reference.of_elements && is_asked) {
        reference.of_elements(arguments_of(index), results);
      }
      for (const int i : below(static_cast<int>(expected.size()))) {
        Expected& each = expected[i][index];
        if (reference.of_elements) {
          each = results[i];
        }
        each.is_known &= is_asked;
      }
    });
    return "";
  }

 private:
  std::string expect_whole(const ErasedReference& reference) {
    std::vector<sim::Tensor<Exact>> whole;
    for (const Input& input : tensors->problem.inputs) {
      const auto tensor = static_cast<int>(whole.size());
      whole.push_back({input.shape, {}});
      NaiveOperand{tensor, 0, alone(input)}.for_each_element(
          elems_in(input.shape), [&](std::int64_t /*index*/, std::int64_t offset) {
            whole.back().values.push_back(inputs[tensor][offset]);
          });
    }
    std::vector<std::vector<Expected>> outputs;
    for_each_surviving_division(
        1, [&](std::int64_t /*once*/) { outputs = reference.of_tensors(whole); });
    if (outputs.empty()) {
      return "the reference has divided an integer by 0; guard the divisor, or give it a range";
    }
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const NaiveOperand& place = tensors->results[i].in_order;
      const std::vector<Expected>& output = outputs[place.tensor];
      std::string mistake =
          count_mistake(output.size(), "results of the reference",
                        elems_in(tensors->outputs[place.tensor].shape), "output elements");
      if (!mistake.empty()) {
        return mistake;
      }
      place.for_each_element(elems(i), [&](std::int64_t index, std::int64_t offset) {
        expected[i][index] = output[offset];
      });
    }
    return "";
  }
};

}  // namespace detail
BRCTILE_END_NAMESPACE
