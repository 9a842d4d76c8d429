#pragma once

#include <cstdint>
#include <type_traits>

#include "detail/formula_step.hpp"
#include "tile_loop.hpp"

// Runs a formula. The formula itself, and all that lowers it, comes from formula.hpp.

BRCTILE_DETAIL_BEGIN_KERNEL

template <class Tiling>
inline constexpr bool is_one_axis_form = false;
template <int Inputs>
inline constexpr bool is_one_axis_form<device::OneAxisTilingData<Inputs>> = true;

/// This tests nothing for general tiling data. Its checksum covers the element sizes, and
/// `read_tiling` tests that on the host when it opens stored bytes.
template <class Tiling, class Inputs, class Outputs>
BRCTILE_DEVICE void require_sizes(const Tiling& /*tiling*/, Inputs /*inputs*/,
                                  Outputs /*outputs*/) {}

/// A damaged element size would make the kernel reach outside a tensor.
template <int Count, class... Inputs, class... Outputs>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void require_sizes(
    const device::OneAxisTilingData<Count>& tiling, In<Inputs...> /*inputs*/,
    Out<Outputs...> /*outputs*/) {
  int input = 0;
  int output = 0;
  BRCTILE_DETAIL_REQUIRE(
      tiling.elems == 0 || (sizeof...(Inputs) <= Count &&
                            ((tiling.inputs[input++].bytes == sizeof(Inputs)) && ...) &&
                            ((tiling.layout.output_bytes[output++] == sizeof(Outputs)) && ...)),
      "the tiling data has other element sizes than this kernel");
}

// 0 where the chip is not known: on the simulator, and in the host half of a direct launch.
#if defined(__NPU_ARCH__) || (defined(__CCE_AICORE__) && !defined(BRCTILE_SIM))
inline constexpr int only_arch = static_cast<int>(BRCTILE_DETAIL_ARCH);
#else
inline constexpr int only_arch = 0;
#endif

BRCTILE_DETAIL_END_KERNEL

BRCTILE_BEGIN_NAMESPACE

namespace device {

/// A formula as a type, for `run`. Give it a name outside the kernel: the formula is a host
/// function, and the vendor's compiler does not let a device function refer to one.
template <auto Function>
struct Formula {
  /// Not public.
  template <class Inputs, class Outputs>
  using Kernel = detail::formula::Kernel<Function, detail::formula::TypesOf<Inputs>,
                                         detail::formula::TypesOf<Outputs>>;
};

inline namespace BRCTILE_DETAIL_BUILD {

/// Runs this core's share of a formula's plan. `Named` is a `Formula`. `Inputs` is an `In` and
/// `Outputs` an `Out`, of the element type of each tensor. Null addresses are skipped. The values
/// of the formula's attributes follow the outputs, in order.
template <class Named, class Inputs, class Outputs, class Tiling, int GivenInputs, int GivenOutputs,
          class... Attributes>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void run(
    [[maybe_unused]] AscendC::TPipe& pipe, [[maybe_unused]] const Tiling& tiling,
    [[maybe_unused]] GM_ADDR const (&inputs)[GivenInputs],
    [[maybe_unused]] GM_ADDR const (&outputs)[GivenOutputs],
    [[maybe_unused]] Attributes... attributes) {
  namespace kernel = detail::kernel;
  using Kernel = typename Named::template Kernel<Inputs, Outputs>;
  using Call = typename Kernel::template Call<kernel::only_arch, Attributes...>;
  static_cast<void>(sizeof(typename Call::Report));
  static_assert(
      !Kernel::has_parts || !kernel::is_one_axis_form<Tiling>,
      "brctile: a formula with Halves, Pairs, an Index or a RowIndex needs device::TilingFor<F>");
  static_assert(!Kernel::has_rows || !kernel::is_one_axis_form<Tiling>,
                "brctile: a formula with a reduction needs device::TilingFor<F>");
  if constexpr (Call::is_valid) {
    BRCTILE_DETAIL_REQUIRE(
        kernel::open_tiling(tiling) == Kernel::hash,
        "the host planned another formula, or other types, than this kernel runs; if "
        "another release made the plan, pass it to brctile::replan");
    kernel::require_sizes(tiling, Inputs{}, Outputs{});
    if constexpr (sizeof...(Attributes) != 0) {
      kernel::require_ranges<Kernel>(attributes...);
    }
    kernel::FormulaStep<Kernel, Call> step(attributes...);
    kernel::run_plan<kernel::Extras<Kernel::has_parts, Kernel::has_rows, Kernel::has_lookups>>(
        pipe, tiling, inputs, outputs, step);
  }
}

/// The same with the function itself, which the vendor's compiler may refuse.
template <auto Function, class Inputs, class Outputs, class Tiling, int GivenInputs,
          int GivenOutputs, class... Attributes>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void run(AscendC::TPipe& pipe, const Tiling& tiling,
                                               GM_ADDR const (&inputs)[GivenInputs],
                                               GM_ADDR const (&outputs)[GivenOutputs],
                                               Attributes... attributes) {
  run<Formula<Function>, Inputs, Outputs>(pipe, tiling, inputs, outputs, attributes...);
}

}  // namespace BRCTILE_DETAIL_BUILD
}  // namespace device

BRCTILE_END_NAMESPACE
