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

template <auto Formula, class Inputs, class Output, class Tiling>
__global__ __vector__ void formula_kernel(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR output,
                                          Tiling tiling) {
  GM_ADDR inputs[] = {a, b, c};
  AscendC::TPipe pipe;
  brctile::device::run<Formula, Inputs, Out<Output>>(pipe, tiling, inputs, {output});
}

template <auto Formula, class Inputs, class Output, class Tiling>
brctile::Error launch_with(const brctile::Result<Tiling>& tiling, const brctile::Plan& plan,
                           const Tensors& tensors, void* stream) {
  if (tiling.ok()) {
#define ON_DEVICE_KERNEL formula_kernel<Formula, Inputs, Output, Tiling>
    LAUNCH(ON_DEVICE_KERNEL, plan.used_cores(), stream, tensors.inputs[0], tensors.inputs[1],
           tensors.inputs[2], tensors.output, *tiling);
  }
  return tiling.error();
}

template <auto Formula, class Inputs, class Output>
brctile::Error launch_views(const brctile::Plan& plan, const Tensors& tensors, void* stream) {
  return launch_with<Formula, Inputs, Output>(brctile::make_tiling_for<Formula>(plan), plan,
                                              tensors, stream);
}

// NOLINTNEXTLINE(misc-definitions-in-headers): each namespace is built once.
brctile::Error launch(Kernel kernel, const brctile::Plan& plan, const Tensors& tensors,
                      void* stream) {
  switch (kernel) {
    case Kernel::add_half:
      return launch_with<add, In<half, half>, half>(brctile::make_tiling_data<2>(plan), plan,
                                                    tensors, stream);
    case Kernel::add_int8:
      return launch_views<add, In<int8_t, int8_t>, int8_t>(plan, tensors, stream);
    case Kernel::choose_float:
      return launch_views<choose, In<bool, float, float>, float>(plan, tensors, stream);
    case Kernel::norm_bfloat:
      return launch_views<norm, In<bfloat16_t, float, float>, bfloat16_t>(plan, tensors, stream);
    case Kernel::swiglu_half:
      return launch_views<swiglu, In<half>, half>(plan, tensors, stream);
    case Kernel::rope_half:
      return launch_views<rope, In<half, half, half>, half>(plan, tensors, stream);
    default:
      return launch_views<causal, In<float>, float>(plan, tensors, stream);
  }
}

}  // namespace on_device::ON_DEVICE_BUILD
