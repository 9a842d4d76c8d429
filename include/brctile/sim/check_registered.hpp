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

template <class T>
T element_of(const sim::Tensor<T>& tensor);
template <class T>
T element_of(const std::vector<T>& row);

/// The element types are known only when the check runs, so the reference's own types say how it
/// is called. `typed` has its parameters, of which the first are the tensors or the rows. `bound`
/// takes only those.
template <class Returned, class... Arguments, class Bound, std::size_t... Tensor>
ErasedReference erase_whole(const std::function<Returned(Arguments...)>& /*typed*/, Bound bound,
                            std::index_sequence<Tensor...> /*tensors*/) {
  using Inputs = In<decltype(element_of(
      std::declval<std::tuple_element_t<Tensor, std::tuple<Arguments...>>>()))...>;
  return erase_types<results_in<Returned>>(Inputs{}, bound);
}

/// `marked` is `typed`, wrapped in `whole_tensors` or in `whole_rows`.
template <class Returned, class... Arguments, class Marked>
AnyReference whole_reference(const std::function<Returned(Arguments...)>& typed, Marked marked) {
  AnyReference made{{}, sizeof...(Arguments), results_in<Returned>};
  made.tested.reference = erase_whole(typed, marked, std::index_sequence_for<Arguments...>{});
  return made;
}

template <class Returned, class... Arguments>
AnyReference any_reference(std::function<Returned(Arguments...)> reference) {
  AnyReference made{{}, sizeof...(Arguments), results_in<Returned>};
  made.tested.reference =
      erase_types<results_in<Returned>>(In<std::decay_t<Arguments>...>{}, reference);
  return made;
}

template <std::size_t>
using ExactArgument = Exact;

/// With these, each argument is converted to the type of the reference's parameter without a loss
/// on the way.
template <std::size_t... Argument>
auto exact_arguments(std::index_sequence<Argument...> /*all*/) {
  return In<ExactArgument<Argument>...>{};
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
  if constexpr (check::sees_whole_tensors<Reference> || check::sees_whole_rows<Reference>) {
    return check::check_registered(
        name, shapes, check::whole_reference(std::function(reference.reference), reference),
        options);
  } else {
    return check::check_registered(name, shapes, check::any_reference(std::function(reference)),
                                   options);
  }
}

/// The same for an operator that computes `Formula`, with these values for its attributes. The
/// reference, the data and the questions are then those of `check`.
template <auto Formula, class Reference, class... Attributes>
Checked check_registered(const std::string& name, const std::vector<Shape>& shapes,
                         Reference reference, const RegisteredOptions& options = {},
                         Attributes... attributes) {
  namespace check = ::brctile::detail;
  constexpr check::Outline outline = check::StepOf<Formula>::outline;
  check::AnyReference any{{}, outline.input_tensors(), outline.output_tensors()};
  const auto bound = check::set_formula<Formula>(any.tested, reference, attributes...);
  if constexpr (check::sees_whole_tensors<Reference>) {
    any.tested.reference = check::erase_whole(std::function(reference.reference), bound,
                                              std::make_index_sequence<outline.input_tensors()>{});
  } else if constexpr (check::sees_whole_rows<Reference>) {
    any.tested.reference = check::erase_whole(std::function(reference.reference), bound,
                                              std::make_index_sequence<outline.inputs>{});
  } else {
    any.tested.reference = check::erase_types<outline.outputs>(
        check::exact_arguments(std::make_index_sequence<outline.inputs>{}), bound);
  }
  return check::check_registered(name, shapes, any, options);
}

}  // namespace sim

BRCTILE_END_NAMESPACE
