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
          Formula, brctile::detail::formula::AllInputs<brctile::DType::float16,
                                                       graph.outline.indices>>::typed.ok();
  template <int>
  using Element = std::conditional_t<takes_half, half, std::int32_t>;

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
    brctile::device::run<Named, brctile::In<Element<Input>...>, brctile::Out<Element<Output>...>>(
        pipe, tiling, {tensor}, {tensor}, Attribute...);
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
