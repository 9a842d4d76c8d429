#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "../check/registered_check.hpp"
#include "check_operator.hpp"

// Opt-in: link a target of brctile_add_operator. Tests an existing operator by its name.

BRCTILE_BEGIN_NAMESPACE

namespace detail {

template <class Returned, class = void>
inline constexpr std::size_t results_in = 1;
template <class Returned>
inline constexpr std::size_t
    results_in<Returned, std::void_t<decltype(std::tuple_size<Returned>::value)>> =
        std::tuple_size<Returned>::value;

/// The element types are known only when the check runs, so the reference's own types say how it
/// is called. Those of its results do not matter.
template <class Inputs, std::size_t... Result, class Reference>
OperatorUnderTest with_reference(Reference reference, std::index_sequence<Result...> /*results*/) {
  using Outputs = Out<decltype(Result)...>;
  OperatorUnderTest tested;
  set_reference<WholeTensorTypes<Inputs, Outputs>>(tested, Inputs{}, Outputs{}, reference);
  return tested;
}

template <class Returned, class... Arguments>
AnyReference any_reference(std::function<Returned(Arguments...)> reference) {
  return {with_reference<In<std::decay_t<Arguments>...>>(
              reference, std::make_index_sequence<results_in<Returned>>{}),
          sizeof...(Arguments), results_in<Returned>};
}

template <class T>
T element_of(const sim::Tensor<T>& tensor);

template <class Returned, class... Arguments>
AnyReference whole_reference(std::function<Returned(Arguments...)> reference) {
  return {with_reference<In<decltype(element_of(std::declval<Arguments>()))...>>(
              sim::whole_tensors(reference), std::make_index_sequence<results_in<Returned>>{}),
          sizeof...(Arguments), results_in<Returned>};
}

/// Each argument is converted to the type of the reference's parameter, without a loss on the way.
template <auto Formula, std::size_t... Argument, class Reference>
AnyReference formula_reference(Reference reference, std::index_sequence<Argument...> /*all*/) {
  constexpr Outline outline = formula::Host<Formula>::outline;
  AnyReference made{{}, outline.input_tensors(), outline.output_tensors()};
  made.tested.outline = outline;
  made.tested.reference = [reference](const Exact* arguments, Expected* results) {
    for_each_result<formula::Host<Formula>::outline.outputs>(
        reference(arguments[Argument]...), [&](auto result) { *results++ = Expected(result); });
  };
  return made;
}

}  // namespace detail

namespace sim {

/// Runs the operator that is registered under this name, in each of its builds: its shape
/// inference, its tiling and its kernel. The reference is like that of `check_operator`, but its
/// parameters must have stated types, and not `auto`.
template <class Reference>
Checked check_registered(const std::string& name, const std::vector<Shape>& shapes,
                         Reference reference, const RegisteredOptions& options = {}) {
  namespace check = ::brctile::detail;
  return check::check_registered(name, shapes, check::any_reference(std::function(reference)),
                                 options);
}

template <class Reference>
Checked check_registered(const std::string& name, const std::vector<Shape>& shapes,
                         ::brctile::detail::WholeTensors<Reference> marked,
                         const RegisteredOptions& options = {}) {
  namespace check = ::brctile::detail;
  return check::check_registered(name, shapes,
                                 check::whole_reference(std::function(marked.reference)), options);
}

/// The same for an operator that computes `Formula`, with these values for its attributes. The
/// reference, the data and the tolerance are then those of `check`.
template <auto Formula, class Reference, class... Attributes>
Checked check_registered(const std::string& name, const std::vector<Shape>& shapes,
                         Reference reference, const RegisteredOptions& options = {},
                         Attributes... attributes) {
  namespace check = ::brctile::detail;
  check::AnyReference any = check::formula_reference<Formula>(
      check::with_attributes(reference, attributes...),
      std::make_index_sequence<check::formula::Host<Formula>::outline.inputs>{});
  check::set_formula<Formula>(any.tested, attributes...);
  return check::check_registered(name, shapes, any, options);
}

}  // namespace sim

BRCTILE_END_NAMESPACE
