#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "../check/operator_check.hpp"
#include "../formula/record.hpp"

// Opt-in: link brctile::sim_cann. Tests an operator's tiling function and its kernel together.

BRCTILE_BEGIN_NAMESPACE

namespace detail {

template <std::size_t>
using AddressArgument = std::uint8_t*;

template <class Kernel, std::size_t... Index>
constexpr bool takes_addresses(std::index_sequence<Index...> /*indices*/) {
  return std::is_invocable_v<const Kernel&, AddressArgument<Index>..., std::nullptr_t,
                             std::uint8_t*>;
}

template <class Kernel, std::size_t... Index>
auto with_address_list(Kernel kernel, std::index_sequence<Index...> /*indices*/) {
  return [kernel](std::uint8_t* const* addresses, gert::TilingContext& context) {
    kernel(addresses[Index]..., nullptr, context.raw.bytes.data());
  };
}

/// A kernel that takes no address for its outputs updates its inputs.
template <class... Inputs, class... Outputs, class Kernel>
void set_kernel(OperatorUnderTest& tested, In<Inputs...> /*inputs*/, Out<Outputs...> /*outputs*/,
                Kernel kernel) {
  using InputsAlone = std::index_sequence_for<Inputs...>;
  using All = std::index_sequence_for<Inputs..., Outputs...>;
  constexpr bool declares_outputs =
      takes_addresses<Kernel>(All{}) || !takes_addresses<Kernel>(InputsAlone{});
  tested.declares_outputs = declares_outputs;
  tested.kernel =
      with_address_list(kernel, std::conditional_t<declares_outputs, All, InputsAlone>{});
}

template <class T>
sim::Tensor<ReferenceArgument<T>> whole(const Experiment& experiment, std::size_t input) {
  sim::Tensor<ReferenceArgument<T>> tensor{Shape(experiment.inputs[input].shape), {}};
  experiment.for_each_value(input, elems_in(tensor.shape),
                            [&](std::int64_t /*index*/, Exact value) {
                              tensor.values.push_back(argument_from<T>(value));
                            });
  return tensor;
}

template <class... Inputs, std::size_t... Index, class Reference>
auto call_with_tensors(const Reference& reference, const Experiment& experiment,
                       std::index_sequence<Index...> /*indices*/) {
  return reference(whole<Inputs>(experiment, Index)...);
}

template <class Operands, class Inputs, class Outputs, class Reference>
void set_reference(OperatorUnderTest& tested, Inputs /*inputs*/, Outputs /*outputs*/,
                   Reference reference) {
  tested.is_elementwise = true;
  tested.reference =
      erase_types(typename Operands::Arguments{}, typename Operands::Results{}, reference);
}

template <class Operands, class... Inputs, class... Outputs, class Reference>
void set_reference(OperatorUnderTest& tested, In<Inputs...> /*inputs*/, Out<Outputs...> /*outputs*/,
                   WholeTensors<Reference> marked) {
  tested.is_elementwise = false;
  tested.expect_whole = [marked](Experiment& experiment) {
    experiment.expected.clear();
    for_each_result<sizeof...(Outputs)>(
        call_with_tensors<Inputs...>(marked.reference, experiment,
                                     std::index_sequence_for<Inputs...>{}),
        [&](const auto& results) {
          std::vector<Expected>& expected = experiment.expected.emplace_back();
          for (const auto result : results) {
            expected.emplace_back(result);
          }
        });
  };
}

template <class Operands, class Inputs, class Outputs, class Tiling, class Kernel, class Reference>
OperatorUnderTest operator_of(Tiling tiling, Kernel kernel, Reference reference) {
  OperatorUnderTest tested{{specify(Inputs{}, Outputs{}), Operands::outline}, tiling};
  set_kernel(tested, Inputs{}, Outputs{}, kernel);
  set_reference<Operands>(tested, Inputs{}, Outputs{}, reference);
  return tested;
}

template <auto Formula, class... Attributes>
void set_formula(OperatorUnderTest& tested, Attributes... attributes) {
  static_assert(sizeof...(Attributes) == formula::Recorded<Formula>::graph.attributes,
                "brctile: after the options, pass the value of each of the formula's attributes");
  tested.graph = &formula::Recorded<Formula>::graph;
  tested.attributes = {Expected(attributes).number...};
}

}  // namespace detail

namespace sim {
inline namespace BRCTILE_DETAIL_BUILD {

/// Runs `tiling` for inputs of these shapes, launches `kernel` with the block count and the key
/// that it set, and compares each output element with `reference`. The kernel takes its inputs, its
/// outputs, a workspace (which is null) and the tiling data, as in CANN. If it takes no outputs,
/// the operator declares none, and `Outputs` describes the inputs that it updates.
///
/// The reference is like that of `check`, or it is wrapped in `whole_tensors`.
template <class Inputs, class Outputs, class Tiling, class Kernel, class Reference>
Checked check_operator(Tiling tiling, Kernel kernel, const std::vector<Shape>& shapes,
                       Reference reference, const OperatorOptions& options = {}) {
  namespace check = ::brctile::detail;
  using Operands = check::WholeTensorTypes<Inputs, Outputs>;
  return check::check_operator(
      check::operator_of<Operands, Inputs, Outputs>(tiling, kernel, reference), shapes, options,
      AscendC::built_for);
}

/// The same for an operator that computes `Formula`, with these values for its attributes. The
/// reference, the data and the tolerance are then those of `check`.
template <auto Formula, class Inputs, class Outputs, class Tiling, class Kernel, class Reference,
          class... Attributes>
Checked check_operator(Tiling tiling, Kernel kernel, const std::vector<Shape>& shapes,
                       Reference reference, const OperatorOptions& options = {},
                       Attributes... attributes) {
  namespace check = ::brctile::detail;
  using Operands = check::OperandTypes<Formula, Inputs, Outputs>;
  check::OperatorUnderTest tested = check::operator_of<Operands, Inputs, Outputs>(
      tiling, kernel, check::with_attributes(reference, attributes...));
  check::set_formula<Formula>(tested, attributes...);
  return check::check_operator(tested, shapes, options, AscendC::built_for);
}

/// With a reference that sees whole tensors, the formula only says how the tensors are cut.
template <auto Formula, class Inputs, class Outputs, class Tiling, class Kernel, class Reference>
Checked check_operator(Tiling tiling, Kernel kernel, const std::vector<Shape>& shapes,
                       ::brctile::detail::WholeTensors<Reference> reference,
                       const OperatorOptions& options = {}) {
  namespace check = ::brctile::detail;
  using Operands = check::OperandTypes<Formula, Inputs, Outputs>;
  return check::check_operator(
      check::operator_of<Operands, Inputs, Outputs>(tiling, kernel, reference), shapes, options,
      AscendC::built_for);
}

}  // namespace BRCTILE_DETAIL_BUILD
}  // namespace sim

BRCTILE_END_NAMESPACE
