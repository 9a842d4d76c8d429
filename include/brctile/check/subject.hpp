#pragma once

#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "../formula/graph.hpp"
#include "../sim/checked.hpp"
#include "elements.hpp"

// What a check is about, with its C++ types erased. So the rest of a check is compiled only once.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// One result of the reference.
struct Expected {
  Exact number = 0;
  bool is_integer = false;  ///< Whether the reference returned an integer type.
  bool is_known = false;    ///< False if the reference was not asked, or gave no answer.
  bool is_rounded = false;  ///< Whether it returned a float of 16 or 8 bits.

  Expected() = default;
  template <class T>
  explicit Expected(T result)
      : number(static_cast<sim::detail::Computed<T>>(result)),
        is_integer(std::is_integral_v<T>),
        is_known(true),
        is_rounded(!std::is_arithmetic_v<T>) {}
};

/// For each output or part, a list of its elements.
using ExpectedLists = std::vector<std::vector<Expected>>;

/// One of the three functions is set.
struct ErasedReference {
  /// Takes one element of each operand, and gives one of each result.
  std::function<void(const Exact* arguments, Expected* results)> of_elements{};
  std::function<ExpectedLists(const std::vector<sim::Tensor<Exact>>& inputs)> of_tensors{};
  /// Takes one row of each operand.
  std::function<ExpectedLists(const std::vector<std::vector<Exact>>& operands)> of_rows{};
  BitSet single_results = 0;  ///< The results for which `of_rows` gives a number, and not a list.
};

/// An operator's element types.
struct Specification {
  std::vector<ElementType> inputs;
  std::vector<ElementType> outputs;
};

/// What a check compares a kernel with.
struct Subject {
  Specification types;  ///< Of the tensors.
  ErasedReference reference;
  Outline outline{};  ///< That of the formula, which says how the tensors are cut.
  const formula::Written* graph = nullptr;  ///< Null if the kernel is written by hand.
  std::vector<Exact> attributes{};
  std::vector<std::string> input_names{};  ///< Empty if they are not known.

  /// Without a formula, a reference that takes rows says which outputs are per row.
  [[nodiscard]] Outline outline_with_rows() const {
    Outline made = outline;
    made.whole_rows = outline.whole_rows || reference.of_rows;
    if (graph == nullptr) {
      made.per_row |= reference.single_results << max_inputs;
    }
    return made;
  }
};

}  // namespace detail
BRCTILE_END_NAMESPACE
