#pragma once

#include <cstdint>
#include <iterator>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "../check/subject.hpp"
#include "../formula/host.hpp"
#include "../shared/type_lists.hpp"

// What the entry points of the checks share: from their template arguments to a `Subject`.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// How a reference receives an element: floats as double, and the rest as they are. `Exact` stands
/// for a type that is known only when the check runs.
template <class T>
using ReferenceArgument =
    std::conditional_t<std::is_integral_v<T> || std::is_same_v<T, Exact>, T, double>;

template <class... Inputs, class... Outputs>
Specification specify(In<Inputs...> /*inputs*/, Out<Outputs...> /*outputs*/) {
  return {{element_type<Inputs>()...}, {element_type<Outputs>()...}};
}

/// The type of each tensor, part or index. `Outlined::outline` says how the tensors are cut.
template <class Outlined, class... Tensors, int... Operands>
auto argument_types(In<Tensors...> /*tensors*/, std::integer_sequence<int, Operands...> /*all*/) {
  // An index has the type that follows the tensors' types.
  using Types = std::tuple<Tensors..., std::int32_t>;
  return In<std::tuple_element_t<contains(Outlined::outline.indices, Operands)
                                     ? sizeof...(Tensors)
                                     : Outlined::outline.tensor_of(Operands),
                                 Types>...>{};
}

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

/// The kernel has a floating attribute as a float32, so the reference gets that value too.
template <bool IsInteger, class T>
T as_in_kernel(T attribute) {
  if constexpr (std::is_floating_point_v<T> && !IsInteger) {
    return static_cast<float>(attribute);
  } else {
    return attribute;
  }
}

/// A reference may take a formula's attributes after its inputs, or leave them out.
template <std::uint32_t Integers, class Reference, std::size_t... Index, class... Attributes>
auto with_attributes(Reference reference, std::index_sequence<Index...> /*all*/,
                     Attributes... attributes) {
  return [=](const auto&... inputs) {
    if constexpr (std::is_invocable_v<const Reference&, decltype(inputs)..., Attributes...>) {
      return reference(inputs..., as_in_kernel<contains(Integers, Index)>(attributes)...);
    } else {
      return reference(inputs...);
    }
  };
}

template <class T>
std::vector<ReferenceArgument<T>> argument_from(const std::vector<Exact>& exact) {
  std::vector<ReferenceArgument<T>> values;
  values.reserve(exact.size());
  for (const Exact value : exact) {
    values.push_back(argument_from<T>(value));
  }
  return values;
}

template <class T>
sim::Tensor<ReferenceArgument<T>> argument_from(const sim::Tensor<Exact>& exact) {
  return {exact.shape, argument_from<T>(exact.values)};
}

template <class... Inputs, std::size_t... Index, class Reference, class Argument>
auto call_reference(const Reference& reference, const Argument* arguments,
                    std::index_sequence<Index...> /*indices*/) {
  return reference(argument_from<Inputs>(arguments[Index])...);
}

template <std::size_t Results, class... Arguments, class Reference>
ErasedReference erase_types(In<Arguments...> /*arguments*/, Reference reference) {
  return {[reference](const Exact* arguments, Expected* results) {
    for_each_result<Results>(
        call_reference<Arguments...>(reference, arguments, std::index_sequence_for<Arguments...>{}),
        [&](auto result) { *results++ = Expected(result); });
  }};
}

template <class Result, class = void>
inline constexpr bool is_list = false;
template <class Result>
inline constexpr bool is_list<Result, std::void_t<decltype(std::begin(std::declval<Result&>()))>> =
    true;

/// A single number becomes a list of one.
template <std::size_t Results, class Returned>
ExpectedLists lists_from(const Returned& returned) {
  ExpectedLists lists;
  for_each_result<Results>(returned, [&](const auto& results) {
    std::vector<Expected>& list = lists.emplace_back();
    if constexpr (is_list<std::decay_t<decltype(results)>>) {
      for (const auto result : results) {
        list.emplace_back(result);
      }
    } else {
      list.emplace_back(results);
    }
  });
  return lists;
}

/// A bit for each result that is a number, and not a list.
template <class Returned, std::size_t... Result>
constexpr BitSet single_results_in(std::index_sequence<Result...> /*all*/) {
  if constexpr (sizeof...(Result) == 1) {
    return is_list<Returned> ? 0 : 1;
  } else {
    return ((is_list<std::tuple_element_t<Result, Returned>> ? 0 : only(Result)) | ...);
  }
}

template <std::size_t Outputs, class... Inputs, class Reference>
ErasedReference erase_types(In<Inputs...> /*inputs*/, WholeTensors<Reference> marked) {
  return {{}, [marked](const std::vector<sim::Tensor<Exact>>& inputs) {
            return lists_from<Outputs>(call_reference<Inputs...>(
                marked.reference, inputs.data(), std::index_sequence_for<Inputs...>{}));
          }};
}

template <std::size_t Results, class... Arguments, class Reference>
ErasedReference erase_types(In<Arguments...> /*arguments*/, WholeRows<Reference> marked) {
  using OperandRows = std::vector<std::vector<Exact>>;
  const auto call = [marked](const OperandRows& rows) {
    return call_reference<Arguments...>(marked.reference, rows.data(),
                                        std::index_sequence_for<Arguments...>{});
  };
  ErasedReference erased;
  erased.of_rows = [call](const OperandRows& rows) { return lists_from<Results>(call(rows)); };
  erased.single_results =
      single_results_in<decltype(call(OperandRows{}))>(std::make_index_sequence<Results>{});
  return erased;
}

template <class Reference>
inline constexpr bool sees_whole_tensors = false;
template <class Reference>
inline constexpr bool sees_whole_tensors<WholeTensors<Reference>> = true;

template <class Reference>
inline constexpr bool sees_whole_rows = false;
template <class Reference>
inline constexpr bool sees_whole_rows<WholeRows<Reference>> = true;

/// Gives the subject its formula. Returns the reference, with the attributes bound to it.
template <auto Formula, class Reference, class... Attributes>
auto set_formula(Subject& subject, Reference reference, Attributes... attributes) {
  constexpr const formula::Written& graph = formula::Recorded<Formula>::graph;
  // A reference that sees whole tensors may leave them out, and the formula then only cuts those.
  constexpr bool is_complete = sizeof...(Attributes) == graph.attributes;
  constexpr bool may_leave_them_out = sees_whole_tensors<Reference> && graph.outline.tables == 0;
  static_assert(is_complete || (may_leave_them_out && sizeof...(Attributes) == 0),
                "brctile: after the options, pass the value of each of the formula's attributes");
  static_assert(!graph.has_rows() || sees_whole_rows<Reference> || sees_whole_tensors<Reference>,
                "brctile: the formula reduces along a row, so a reference for one element cannot "
                "check it; let the reference take a std::vector for each operand, and wrap it in "
                "sim::whole_rows");
  subject.outline = graph.outline;
  subject.graph = is_complete ? &graph : nullptr;
  subject.attributes = {Expected(attributes).number...};
  constexpr std::uint32_t integers = graph.integer_attributes;
  const std::index_sequence_for<Attributes...> all;
  if constexpr (sees_whole_tensors<Reference>) {
    return sim::whole_tensors(with_attributes<integers>(reference.reference, all, attributes...));
  } else if constexpr (sees_whole_rows<Reference>) {
    return sim::whole_rows(with_attributes<integers>(reference.reference, all, attributes...));
  } else {
    return with_attributes<integers>(reference, all, attributes...);
  }
}

template <template <class...> class List, class... Types>
constexpr bool has_double(List<Types...> /*types*/) {
  return (std::is_same_v<Types, double> || ...);
}

template <class Inputs, class... Outputs, class Reference>
Subject subject_of(Inputs inputs, Out<Outputs...> outputs, Reference reference) {
  return {specify(inputs, outputs), erase_types<sizeof...(Outputs)>(inputs, reference)};
}

template <auto Formula, class Inputs, class Outputs, class Reference, class... Attributes>
Subject subject_of(Reference reference, Attributes... attributes) {
  static_assert(!has_double(Inputs{}) && !has_double(Outputs{}),
                "brctile: a formula does not take float64");
  Subject subject{specify(Inputs{}, Outputs{}), {}};
  const auto bound = set_formula<Formula>(subject, reference, attributes...);
  using Host = StepOf<Formula>;
  if constexpr (sees_whole_tensors<Reference> || !Host::outline.any()) {
    subject.reference = erase_types<formula::TypesOf<Outputs>::count>(Inputs{}, bound);
  } else {
    const std::make_integer_sequence<int, Host::outline.inputs> all;
    subject.reference =
        erase_types<Host::outline.outputs>(argument_types<Host>(Inputs{}, all), bound);
  }
  return subject;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
