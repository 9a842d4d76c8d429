#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "divisions.hpp"
#include "row_samples.hpp"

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
  IndexData indices{};
  /// For each element, the value of each of `tensors->arguments`.
  std::vector<Exact> arguments{};
  // These have a list of elements for each of `tensors->results`, once they are known.
  ExpectedLists expected{};
  std::vector<std::vector<std::optional<Bits>>> actual{};
  /// For each element, what the formula's kernel has to write.
  std::vector<std::array<Bits, max_outputs>> of_formula{};

  Experiment(std::string experiment_name, const Arrangement& arrangement, const Sampler& sampler,
             const Draw& draw, std::uint64_t number)
      : name(std::move(experiment_name)),
        tensors(&arrangement),
        data(draw.judged_as.value_or(draw.data)) {
    for (const int i : below(tensors->problem.inputs.size())) {
      RandomBits random = sampler.random_for(i, number);
      inputs.push_back(sampler.values(i, reach_of(tensors->problem.inputs[i]), draw, random));
      if (sampler.has_rows) {
        inputs[i] = RowSampler(sampler, tensors->problem, i, draw, random).in_rows(inputs[i]);
      }
    }
    add_indices(sampler, number);
    const std::size_t count = tensors->arguments.size();
    arguments.resize(elems() * count);
    for (std::size_t i = 0; i < count; ++i) {
      const NaiveOperand& operand = tensors->arguments[i];
      operand.for_each_element(elems(), indices, [&](std::int64_t index, std::int64_t offset) {
        arguments[index * count + i] = operand.tensor < 0 ? offset : inputs[operand.tensor][offset];
      });
    }
  }

  [[nodiscard]] std::int64_t elems() const { return tensors->elems; }
  [[nodiscard]] std::int64_t elems(std::size_t result) const {
    return elems_in(tensors->results[result].shape);
  }
  [[nodiscard]] const Exact* arguments_of(std::int64_t index) const {
    return arguments.data() + index * tensors->arguments.size();
  }

  [[nodiscard]] std::int64_t rows() const { return elems() / tensors->row_length; }
  [[nodiscard]] RowArguments row(std::int64_t number) const {
    return {arguments_of(number * tensors->row_length), tensors->row_length};
  }
  [[nodiscard]] std::int64_t elems_in_a_row(std::size_t result) const {
    return tensors->results[result].is_per_row ? 1 : tensors->row_length;
  }

  /// Asks the reference. Returns what is wrong with the form of its answer, or an empty string.
  std::string expect(const ErasedReference& reference, const Divisions* divisions) {
    for (std::size_t i = 0; i < tensors->results.size(); ++i) {
      expected.emplace_back(elems(i));
    }
    std::string mistake = reference.of_tensors && elems() != 0 ? expect_whole(reference) : "";
    for_each_surviving_division(arguments.empty() ? 0 : rows(), [&](std::int64_t number) {
      if (divisions != nullptr && !divisions->allow(row(number))) {
        forget_row(number);
      } else if (reference.of_elements) {
        expect_element(reference, number);
      } else if (reference.of_rows && mistake.empty()) {
        mistake = expect_row(reference, number);
      }
    });
    return mistake.empty() ? "" : name + ": " + mistake;
  }

 private:
  void add_indices(const Sampler& sampler, std::uint64_t number) {
    indices.resize(inputs.size());
    for (const auto& range : tensors->index_ranges) {
      const int i = range.first;
      RandomBits random = sampler.random_for(i, number);
      indices[i] = contains(sampler.drawn_indices, i)
                       ? range.second.draw(random, number)
                       : range.second.without_repeats({inputs[i].begin(), inputs[i].end()});
      inputs[i].assign(indices[i].begin(), indices[i].end());
    }
  }

  void forget_row(std::int64_t number) {
    for (std::size_t i = 0; i < expected.size(); ++i) {
      std::fill_n(expected[i].begin() + number * elems_in_a_row(i), elems_in_a_row(i), Expected{});
    }
  }

  void expect_element(const ErasedReference& reference, std::int64_t index) {
    Expected results[max_outputs];
    reference.of_elements(arguments_of(index), results);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      expected[i][index] = results[i];
    }
  }

  std::string expect_row(const ErasedReference& reference, std::int64_t number) {
    const RowArguments given = row(number);
    std::vector<std::vector<Exact>> operands(tensors->arguments.size());
    for (std::size_t i = 0; i < given.length * operands.size(); ++i) {
      operands[i % operands.size()].push_back(given.numbers[i]);
    }
    const ExpectedLists results = reference.of_rows(operands);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      if (static_cast<std::int64_t>(results[i].size()) != elems_in_a_row(i)) {
        return "result " + std::to_string(i) + " of the reference has " +
               std::to_string(results[i].size()) + " elements, for a row of " +
               std::to_string(given.length);
      }
      std::copy(results[i].begin(), results[i].end(),
                expected[i].begin() + number * elems_in_a_row(i));
    }
    return "";
  }

  std::string expect_whole(const ErasedReference& reference) {
    std::vector<sim::Tensor<Exact>> whole;
    for (const Input& input : tensors->problem.inputs) {
      const auto tensor = static_cast<int>(whole.size());
      whole.push_back({input.shape, {}});
      for_each_element_of(input, [&](std::int64_t /*index*/, std::int64_t offset) {
        whole.back().values.push_back(inputs[tensor][offset]);
      });
    }
    ExpectedLists outputs;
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
      place.for_each_element(elems(i), indices, [&](std::int64_t index, std::int64_t offset) {
        expected[i][index] = output[offset];
      });
    }
    return "";
  }
};

}  // namespace detail
BRCTILE_END_NAMESPACE
