#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "../check/operator_check.hpp"

// Opt-in: link brctile::sim_cann. Tests an operator's tiling function and its kernel together.

BRCTILE_BEGIN_NAMESPACE

namespace detail {

template <class Kernel, std::size_t... Index>
auto with_address_list(Kernel kernel, std::index_sequence<Index...> /*indices*/) {
  return [kernel](std::uint8_t* const* addresses, std::uint8_t* tiling_data) {
    kernel(addresses[Index]..., nullptr, tiling_data);
  };
}

template <class T>
sim::Tensor<ReferenceArgument<T>> whole(const GlobalData& memory) {
  sim::Tensor<ReferenceArgument<T>> tensor{Shape(memory.shape), {}};
  for (std::int64_t i = 0; i < elems_in(memory.shape); ++i) {
    tensor.values.push_back(argument_from<T>(memory.at(i)));
  }
  return tensor;
}

template <class... Inputs, std::size_t... Index, class Reference>
auto call_with_tensors(const Reference& reference, const Experiment& experiment,
                       std::index_sequence<Index...> /*indices*/) {
  return reference(whole<Inputs>(experiment.inputs[Index])...);
}

template <class Inputs, class Outputs, class Reference>
void set_reference(OperatorUnderTest& tested, Inputs inputs, Outputs outputs, Reference reference) {
  tested.is_elementwise = true;
  tested.expect = [erased = erase_types(inputs, outputs, reference)](const Problem& problem,
                                                                     Experiment& experiment) {
    experiment.expect(problem, erased);
  };
}

template <class... Inputs, class... Outputs, class Reference>
void set_reference(OperatorUnderTest& tested, In<Inputs...> /*inputs*/, Out<Outputs...> /*outputs*/,
                   WholeTensors<Reference> marked) {
  tested.is_elementwise = false;
  tested.expect = [marked](const Problem& /*problem*/, Experiment& experiment) {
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

template <class... Inputs, class... Outputs>
constexpr auto tensor_indices(In<Inputs...> /*inputs*/, Out<Outputs...> /*outputs*/) {
  return std::index_sequence_for<Inputs..., Outputs...>{};
}

}  // namespace detail

namespace sim {
inline namespace BRCTILE_DETAIL_BUILD {

/// Runs `tiling` for inputs of these shapes, launches `kernel` with the block count and the key
/// that it set, and compares each output element with `reference`. The kernel takes its inputs, its
/// outputs, a workspace (which is null) and the tiling data, as in CANN.
///
/// The reference is like that of `check`, or it is wrapped in `whole_tensors`.
template <class Inputs, class Outputs, class Tiling, class Kernel, class Reference>
Checked check_operator(Tiling tiling, Kernel kernel, const std::vector<Shape>& shapes,
                       Reference reference, const OperatorOptions& options = {}) {
  namespace check = ::brctile::detail;
  check::OperatorUnderTest tested{
      check::specify(Inputs{}, Outputs{}), tiling,
      check::with_address_list(kernel, check::tensor_indices(Inputs{}, Outputs{}))};
  check::set_reference(tested, Inputs{}, Outputs{}, reference);
  return check::check_operator(tested, shapes, options, AscendC::built_for);
}

}  // namespace BRCTILE_DETAIL_BUILD
}  // namespace sim

BRCTILE_END_NAMESPACE
