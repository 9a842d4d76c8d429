#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "brctile/device/kernel.hpp"
#include "brctile/formula.hpp"

// A kernel for any formula, for device_only.sh to compile.

namespace test {

template <auto Formula>
struct FormulaKernel {
  using Named = brctile::device::Formula<Formula>;
  static constexpr const auto& graph = brctile::detail::formula::Recorded<Formula>::graph;

  /// A formula with bitwise operations takes no floats.
  static constexpr bool takes_half =
      brctile::detail::formula::Compiled<
          Formula, brctile::detail::formula::AllInputs<
                       brctile::DType::float16, graph.outline.indices | graph.row_indices>>::typed
          .ok();
  template <int>
  using Element = std::conditional_t<takes_half, half, std::int32_t>;

  static constexpr bool is_row_index(int tensor) {
    bool found = false;
    for (const int operand : brctile::detail::Members(graph.row_indices)) {
      found = found || graph.outline.tensor_of(operand) == tensor;
    }
    return found;
  }
  template <int Tensor>
  using InputElement = std::conditional_t<is_row_index(Tensor), std::int64_t, Element<Tensor>>;

  using Tiling = std::conditional_t<graph.outline.any() || graph.outline.whole_rows,
                                    brctile::device::TilingFor<Formula>,
                                    brctile::device::TilingData<graph.inputs>>;
  static constexpr int inputs = graph.outline.input_tensors();
  static constexpr int outputs = graph.outline.output_tensors();

  template <int... Input, int... Output, int... Attribute>
  static __aicore__ void run(AscendC::TPipe& pipe, const Tiling& tiling, GM_ADDR tensor,
                             std::integer_sequence<int, Input...> /*inputs*/,
                             std::integer_sequence<int, Output...> /*outputs*/,
                             std::integer_sequence<int, Attribute...> /*attributes*/) {
    brctile::device::run<Named, brctile::In<InputElement<Input>...>,
                         brctile::Out<Element<Output>...>>(pipe, tiling, {tensor}, {tensor},
                                                           Attribute...);
  }

  static __aicore__ void launch(GM_ADDR tensor) {
    AscendC::TPipe pipe;
    const Tiling tiling{};
    run(pipe, tiling, tensor, std::make_integer_sequence<int, inputs>{},
        std::make_integer_sequence<int, outputs>{},
        std::make_integer_sequence<int, graph.attributes>{});
  }
};

}  // namespace test
