#pragma once

#include <cstdint>
#include <functional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "../plan.hpp"
#include "../shared/type_lists.hpp"
#include "elements.hpp"

// The user's reference, with its C++ types erased.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// One result of the reference.
struct Expected {
  Exact number = 0;
  bool is_integer = false;  ///< Whether the reference returned an integer type.
  bool is_known = false;    ///< False if the reference was not asked, or gave no answer.
  /// The reference has this result, but the formula's comes from an integer division by zero.
  bool is_unspecified_in_formula = false;

  Expected() = default;
  template <class T>
  explicit Expected(T result)
      : number(static_cast<sim::detail::Computed<T>>(result)),
        is_integer(std::is_integral_v<T>),
        is_known(true) {}
};

/// Takes one element of each input, and gives one of each output.
using ElementReference = std::function<void(const Exact* arguments, Expected* results)>;

/// An operator's element types.
struct Specification {
  std::vector<ElementType> inputs;
  std::vector<ElementType> outputs;
};

template <class... Inputs, class... Outputs>
Specification specify(In<Inputs...> /*inputs*/, Out<Outputs...> /*outputs*/) {
  return {{element_type<Inputs>()...}, {element_type<Outputs>()...}};
}

/// `Outlined::outline` says how the tensors of a list are cut. `First` is the first operand.
template <class Outlined, int First, template <class...> class List, class... Tensors,
          int... Operands>
auto operand_list(List<Tensors...> /*tensors*/, std::integer_sequence<int, Operands...> /*all*/) {
  // An index has the type that follows the tensors' types.
  using Types = std::tuple<Tensors..., std::int32_t>;
  return List<std::tuple_element_t<contains(Outlined::outline.indices, First + Operands)
                                       ? sizeof...(Tensors)
                                       : Outlined::outline.tensor_of(First + Operands),
                                   Types>...>{};
}

/// The type of each argument and each result of a reference, for the tensors of an operator.
template <class Inputs, class Outputs>
struct WholeTensorTypes {
  static constexpr Outline outline{};
  using Arguments = Inputs;
  using Results = Outputs;
};

/// The same for a formula with parts or indices.
template <auto Formula, class Inputs, class Outputs>
struct PartTypes {
  using Host = formula::Host<Formula>;
  static constexpr Outline outline = Host::outline;
  using Arguments =
      decltype(operand_list<Host, 0>(Inputs{}, std::make_integer_sequence<int, outline.inputs>{}));
  using Results = decltype(operand_list<Host, max_inputs>(
      Outputs{}, std::make_integer_sequence<int, outline.outputs>{}));
};

template <auto Formula, class Inputs, class Outputs>
using OperandTypes =
    std::conditional_t<formula::Host<Formula>::outline.any(), PartTypes<Formula, Inputs, Outputs>,
                       WholeTensorTypes<Inputs, Outputs>>;

template <class T>
ReferenceArgument<T> argument_from(Exact value) {
  if constexpr (std::is_same_v<T, bool>) {
    return value > 0;
  } else {
    return static_cast<ReferenceArgument<T>>(value);
  }
}

/// For several outputs, a reference returns a tuple, a pair or an array.
template <std::size_t Outputs, class Returned, class Visit>
void for_each_result(const Returned& returned, Visit visit) {
  if constexpr (Outputs == 1) {
    visit(returned);
  } else {
    static_assert(std::tuple_size<Returned>::value == Outputs,
                  "the reference returns one result for each output, or for each part");
    std::apply([&](const auto&... each) { (visit(each), ...); }, returned);
  }
}

/// A reference may take a formula's attributes after its elements, or leave them out.
template <class Reference, class... Attributes>
auto with_attributes(Reference reference, Attributes... attributes) {
  return [=](auto... elements) {
    if constexpr (std::is_invocable_v<const Reference&, decltype(elements)..., Attributes...>) {
      return reference(elements..., attributes...);
    } else {
      return reference(elements...);
    }
  };
}

template <class... Inputs, std::size_t... Index, class Reference>
auto call_reference(const Reference& reference, const Exact* arguments,
                    std::index_sequence<Index...> /*indices*/) {
  return reference(argument_from<Inputs>(arguments[Index])...);
}

template <class... Inputs, class... Outputs, class Reference>
ElementReference erase_types(In<Inputs...> /*inputs*/, Out<Outputs...> /*outputs*/,
                             Reference reference) {
  return [reference](const Exact* arguments, Expected* results) {
    for_each_result<sizeof...(Outputs)>(
        call_reference<Inputs...>(reference, arguments, std::index_sequence_for<Inputs...>{}),
        [&](auto result) { *results++ = Expected(result); });
  };
}

}  // namespace detail
BRCTILE_END_NAMESPACE
