#pragma once

// The kernels and their launches. Two files build them, each in the namespace that it names.

#include <brctile/device/kernel.hpp>

#include "formulas.hpp"

// Only the vendor's compiler knows this syntax. A stand-in for it defines the macro first.
#ifndef LAUNCH
#define LAUNCH(kernel, cores, stream, ...) kernel<<<cores, 0, stream>>>(__VA_ARGS__)
#endif

namespace on_device::ON_DEVICE_BUILD {

using brctile::In, brctile::Out;

template <auto Formula, class InputList, class Output>
struct Build {
  static constexpr auto formula = Formula;
  using Inputs = InputList;
  using Outputs = Out<Output>;
  using Tiling = brctile::device::TilingFor<Formula>;

  static brctile::Result<Tiling> tiling_of(const brctile::Plan& plan) {
    return brctile::make_tiling_for<Formula>(plan);
  }
};

// The vendor's compiler writes a kernel's template arguments out as text, so each gets a plain
// name.
struct AddHalf : Build<add, In<half, half>, half> {
  using Tiling = brctile::device::TilingData<2>;

  static brctile::Result<Tiling> tiling_of(const brctile::Plan& plan) {
    return brctile::make_tiling_data<2>(plan);
  }
};
struct AddInt8 : Build<add, In<int8_t, int8_t>, int8_t> {};
struct ChooseFloat : Build<choose, In<bool, float, float>, float> {};
struct NormBfloat : Build<norm, In<bfloat16_t, float, float>, bfloat16_t> {};
struct SwigluHalf : Build<swiglu, In<half>, half> {};
struct RopeHalf : Build<rope, In<half, half, half>, half> {};
struct CausalFloat : Build<causal, In<float>, float> {};

template <class Built>
__global__ __vector__ void formula_kernel(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR output,
                                          typename Built::Tiling tiling) {
  GM_ADDR inputs[] = {a, b, c};
  AscendC::TPipe pipe;
  brctile::device::run<Built::formula, typename Built::Inputs, typename Built::Outputs>(
      pipe, tiling, inputs, {output});
}

template <class Built>
brctile::Error launch_as(const brctile::Plan& plan, const Tensors& tensors, void* stream) {
  const auto tiling = Built::tiling_of(plan);
  if (tiling.ok()) {
    LAUNCH(formula_kernel<Built>, plan.used_cores(), stream, tensors.inputs[0], tensors.inputs[1],
           tensors.inputs[2], tensors.output, *tiling);
  }
  return tiling.error();
}

// NOLINTNEXTLINE(misc-definitions-in-headers): each namespace is built once.
brctile::Error launch(Kernel kernel, const brctile::Plan& plan, const Tensors& tensors,
                      void* stream) {
  // In the order of `Kernel`.
  const decltype(&launch_as<AddHalf>) launches[] = {
      launch_as<AddHalf>,    launch_as<AddInt8>,  launch_as<ChooseFloat>, launch_as<NormBfloat>,
      launch_as<SwigluHalf>, launch_as<RopeHalf>, launch_as<CausalFloat>};
  return launches[static_cast<int>(kernel)](plan, tensors, stream);
}

}  // namespace on_device::ON_DEVICE_BUILD
