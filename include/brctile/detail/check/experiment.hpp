#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "../../device/type_lists.hpp"
#include "../../problem.hpp"
#include "../../sim/device.hpp"
#include "../../soc.hpp"
#include "../verify/naive.hpp"
#include "judge.hpp"
#include "samples.hpp"

// One launch of a kernel on generated data, compared with the user's reference.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// An operator's types and its reference, with the C++ types erased.
struct Specification {
  std::vector<ElementType> inputs;
  std::vector<ElementType> outputs;
  std::function<void(const Exact* arguments, Expected* results)> reference;
};

template <class T>
T argument_from(Exact value) {
  if constexpr (std::is_same_v<T, bool>) {
    return value > 0;
  } else {
    return static_cast<T>(value);
  }
}

template <class... Inputs, std::size_t... Index, class Reference>
auto call_reference(const Reference& reference, const Exact* arguments,
                    std::index_sequence<Index...> /*indices*/) {
  return reference(argument_from<ReferenceArgument<Inputs>>(arguments[Index])...);
}

/// For several outputs, the reference returns a tuple, a pair or an array.
template <class... Inputs, class... Outputs, class Reference>
Specification specify(In<Inputs...> /*inputs*/, Out<Outputs...> /*outputs*/, Reference reference) {
  const auto erased = [reference](const Exact* arguments, Expected* results) {
    const auto returned =
        call_reference<Inputs...>(reference, arguments, std::index_sequence_for<Inputs...>{});
    if constexpr (sizeof...(Outputs) == 1) {
      results[0] = Expected(returned);
    } else {
      static_assert(std::tuple_size<decltype(returned)>::value == sizeof...(Outputs),
                    "the reference returns one number for each output");
      std::apply([&](auto... each) { ((*results++ = Expected(each)), ...); }, returned);
    }
  };
  return Specification{{element_type<Inputs>()...}, {element_type<Outputs>()...}, erased};
}

inline std::string number_text(Exact number, const ElementType& type) {
  char text[48];
  std::snprintf(text, sizeof text, "%.*Lg", type.is_floating() ? 9 : 20, number);
  return text;
}

template <class Extents>
std::string joined(const Extents& extents, const char* separator) {
  std::string text;
  for (const std::int64_t extent : extents) {
    text += (text.empty() ? "" : separator) + std::to_string(extent);
  }
  return text;
}

inline std::string shapes_text(const Problem& problem) {
  std::string text = "shapes";
  for (const Input& input : problem.inputs) {
    text += " " + (input.shape.empty() ? "scalar" : joined(input.shape, "x"));
  }
  return text;
}

/// Gives the next element of an input.
using Sample = std::function<Exact(int input)>;
/// Calls the kernel with the addresses of its inputs, followed by those of its outputs.
using ErasedKernel = std::function<void(std::uint8_t* const* addresses)>;

class Experiment {
 public:
  Experiment(const Specification& specification, const Problem& problem, const Sample& sample)
      : specification_(specification), shape_(naive_output(problem)) {
    for (const std::int64_t extent : shape_) {
      elems_ *= extent;
    }
    for (int i = 0; i < problem.inputs.size(); ++i) {
      const ElementType& type = specification.inputs[i];
      layouts_.emplace_back(problem.inputs[i], shape_);
      std::vector<std::uint8_t>& bytes =
          memory_.emplace_back(elems_ == 0 ? 0 : layouts_.back().reach() * type.bytes());
      for (std::size_t at = 0; at < bytes.size(); at += type.bytes()) {
        type.write(&bytes[at], sample(i));
      }
      integer_inputs_ = integer_inputs_ && !type.is_floating();
    }
    for (const ElementType& type : specification.outputs) {
      memory_.emplace_back(elems_ * type.bytes());
    }
  }

  /// Empty if the launch is clean and every element is right.
  std::string run(const SocSpec& soc, const sim::Rules& rules, std::int64_t cores,
                  std::uint64_t tiling_key, const ErasedKernel& kernel) {
    sim::Device chip(soc.arch, soc.ub_bytes, rules);
    std::vector<std::uint8_t*> addresses;
    for (std::vector<std::uint8_t>& bytes : memory_) {
      const auto size = static_cast<std::int64_t>(bytes.size());
      addresses.push_back(addresses.size() < layouts_.size() ? chip.input(bytes.data(), size)
                                                             : chip.output(bytes.data(), size));
    }
    const sim::Report report = chip.launch(
        cores, [&] { kernel(addresses.data()); }, tiling_key);
    return report.ok() ? first_wrong() : report.message;
  }

 private:
  /// Each input's element for each element of the output, element by element.
  [[nodiscard]] std::vector<Exact> broadcast_inputs() const {
    const auto inputs = static_cast<std::int64_t>(layouts_.size());
    std::vector<Exact> numbers(elems_ * inputs);
    for (std::int64_t i = 0; i < inputs && elems_ != 0; ++i) {
      const ElementType& type = specification_.inputs[i];
      layouts_[i].for_each_run(
          0, elems_,
          [&](std::int64_t position, std::int64_t offset, std::int64_t stride, std::int64_t count) {
            for (std::int64_t k = 0; k < count; ++k) {
              numbers[(position + k) * inputs + i] =
                  type.read(&memory_[i][(offset + k * stride) * type.bytes()]);
            }
          });
    }
    return numbers;
  }

  [[nodiscard]] std::string first_wrong() const {
    const std::vector<Exact> numbers = broadcast_inputs();
    std::string first;
    std::int64_t loose = 0;
    for (std::int64_t index = 0; index < elems_; ++index) {
      const Exact* arguments = &numbers[index * layouts_.size()];
      Expected expected[max_outputs];
      specification_.reference(arguments, expected);
      for (std::size_t i = 0; i < specification_.outputs.size(); ++i) {
        const ElementType& type = specification_.outputs[i];
        const Exact actual = type.read(&memory_[layouts_.size() + i][index * type.bytes()]);
        const Closeness closeness = judge(type, actual, expected[i], integer_inputs_);
        if (closeness != Closeness::right && first.empty()) {
          first = "element " + position_text(shape_, index) + " of output " + std::to_string(i) +
                  " is " + number_text(actual, type) + "; expected " +
                  number_text(as_stored(type, expected[i], integer_inputs_), type) +
                  ", from inputs " + inputs_text(arguments);
        }
        loose += closeness == Closeness::loose ? 1 : 0;
        if (closeness == Closeness::wrong || loose * 100 > elems_) {
          return first;
        }
      }
    }
    return "";
  }

  [[nodiscard]] std::string inputs_text(const Exact* arguments) const {
    std::string text;
    for (std::size_t i = 0; i < layouts_.size(); ++i) {
      text += (i == 0 ? "" : ", ") + number_text(arguments[i], specification_.inputs[i]);
    }
    return text;
  }

  const Specification& specification_;
  std::vector<std::int64_t> shape_;
  std::int64_t elems_ = 1;
  bool integer_inputs_ = true;
  std::vector<NaiveInput> layouts_;
  std::vector<std::vector<std::uint8_t>> memory_;  ///< The inputs, then the outputs.
};

/// Adds one run's verdict to a result. The first of the worst verdicts gives the message.
inline void record(sim::Checked& checked, Arch arch, Verdict verdict, const std::string& message) {
  const auto rank = [](Verdict each) {
    return each == Verdict::fail ? 3 : each == Verdict::refused ? 2 : each == Verdict::pass ? 1 : 0;
  };
  Verdict& on_chip = sim::detail::follows_3510(arch) ? checked.on_3510 : checked.on_2201;
  on_chip = rank(verdict) > rank(on_chip) ? verdict : on_chip;
  if (rank(verdict) > rank(checked.verdict)) {
    checked.verdict = verdict;
    checked.message = std::string(name_of(arch)) + ", " + message;
  }
}

/// Both architectures, or the one that the file is built for.
inline std::vector<SocSpec> chips_for(int built_for) {
  if (built_for == 0) {
    return {soc::dav_2201, soc::dav_3510};
  }
  const auto arch = static_cast<Arch>(built_for);
  SocSpec chip = sim::detail::follows_3510(arch) ? soc::dav_3510 : soc::dav_2201;
  chip.arch = arch;
  return {chip};
}

}  // namespace detail
BRCTILE_END_NAMESPACE
