#pragma once

// The kernels, in the form that `brctile new --layout direct` writes, and their launches. Two files
// build them, each in the namespace that it names.

#include <brctile/device/kernel.hpp>

#include "formulas.hpp"

// Only the vendor's compiler knows this syntax. A stand-in for it defines the macro first.
#ifndef LAUNCH
#define LAUNCH(kernel, cores, stream, ...) kernel<<<cores, 0, stream>>>(__VA_ARGS__)
#endif

namespace on_device::ON_DEVICE_BUILD {

// Only DAV_3510 divides int64 and has 8-bit floats. In any other build those kernels are empty.
#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 3510
#define ON_DEVICE_IS_3510 1
#else
#define ON_DEVICE_IS_3510 0
#endif

using AddFormula = brctile::device::Formula<add>;
using AddTilingData = brctile::device::TilingFor<add>;

template <class T>
__global__ __vector__ void add_kernel(GM_ADDR x, GM_ADDR y, GM_ADDR z, AddTilingData tiling) {
  using Inputs = brctile::In<T, T>;
  using Outputs = brctile::Out<T>;
  AscendC::TPipe pipe;
  brctile::device::run<AddFormula, Inputs, Outputs>(pipe, tiling, {x, y}, {z});
}

using ChooseFormula = brctile::device::Formula<choose>;
using ChooseTilingData = brctile::device::TilingFor<choose>;

template <class T>
__global__ __vector__ void choose_kernel(GM_ADDR condition, GM_ADDR x, GM_ADDR y, GM_ADDR z,
                                         ChooseTilingData tiling) {
  using Inputs = brctile::In<bool, T, T>;
  using Outputs = brctile::Out<T>;
  AscendC::TPipe pipe;
  brctile::device::run<ChooseFormula, Inputs, Outputs>(pipe, tiling, {condition, x, y}, {z});
}

using NormFormula = brctile::device::Formula<norm>;
using NormTilingData = brctile::device::TilingFor<norm>;

template <class T>
__global__ __vector__ void norm_kernel(GM_ADDR x, GM_ADDR spread, GM_ADDR epsilon, GM_ADDR z,
                                       NormTilingData tiling) {
  using Inputs = brctile::In<T, float, float>;
  using Outputs = brctile::Out<T>;
  AscendC::TPipe pipe;
  brctile::device::run<NormFormula, Inputs, Outputs>(pipe, tiling, {x, spread, epsilon}, {z});
}

using SwigluFormula = brctile::device::Formula<swiglu>;
using SwigluTilingData = brctile::device::TilingFor<swiglu>;

template <class T>
__global__ __vector__ void swiglu_kernel(GM_ADDR x, GM_ADDR z, SwigluTilingData tiling) {
  using Inputs = brctile::In<T>;
  using Outputs = brctile::Out<T>;
  AscendC::TPipe pipe;
  brctile::device::run<SwigluFormula, Inputs, Outputs>(pipe, tiling, {x}, {z});
}

using RopeFormula = brctile::device::Formula<rope>;
using RopeTilingData = brctile::device::TilingFor<rope>;

template <class T>
__global__ __vector__ void rope_kernel(GM_ADDR x, GM_ADDR c, GM_ADDR s, GM_ADDR z,
                                       RopeTilingData tiling) {
  using Inputs = brctile::In<T, T, T>;
  using Outputs = brctile::Out<T>;
  AscendC::TPipe pipe;
  brctile::device::run<RopeFormula, Inputs, Outputs>(pipe, tiling, {x, c, s}, {z});
}

using CausalFormula = brctile::device::Formula<causal>;
using CausalTilingData = brctile::device::TilingFor<causal>;

template <class T>
__global__ __vector__ void causal_kernel(GM_ADDR score, GM_ADDR z, CausalTilingData tiling) {
  using Inputs = brctile::In<T>;
  using Outputs = brctile::Out<T>;
  AscendC::TPipe pipe;
  brctile::device::run<CausalFormula, Inputs, Outputs>(pipe, tiling, {score}, {z});
}

using QuantizeFormula = brctile::device::Formula<quantize>;
using QuantizeTilingData = brctile::device::TilingFor<quantize>;

template <class T>
__global__ __vector__ void quantize_kernel(GM_ADDR x, GM_ADDR gain, GM_ADDR z, GM_ADDR scale,
                                           QuantizeTilingData tiling) {
  using Inputs = brctile::In<T, T>;
  using Outputs = brctile::Out<int8_t, float>;
  AscendC::TPipe pipe;
  brctile::device::run<QuantizeFormula, Inputs, Outputs>(pipe, tiling, {x, gain}, {z, scale});
}

using RopeAtFormula = brctile::device::Formula<rope_at>;
using RopeAtTilingData = brctile::device::TilingFor<rope_at>;

template <class T>
__global__ __vector__ void rope_at_kernel(GM_ADDR x, GM_ADDR cache, GM_ADDR position, GM_ADDR z,
                                          RopeAtTilingData tiling) {
  using Inputs = brctile::In<T, T, int64_t>;
  using Outputs = brctile::Out<T>;
  AscendC::TPipe pipe;
  brctile::device::run<RopeAtFormula, Inputs, Outputs>(pipe, tiling, {x, cache, position}, {z});
}

using StoreKvFormula = brctile::device::Formula<store_kv>;
using StoreKvTilingData = brctile::device::TilingFor<store_kv>;

template <class T>
__global__ __vector__ void store_kv_kernel(GM_ADDR k, GM_ADDR scale, GM_ADDR slot, GM_ADDR cache,
                                           StoreKvTilingData tiling) {
  using Inputs = brctile::In<T, T, int32_t>;
  using Outputs = brctile::Out<T>;
  AscendC::TPipe pipe;
  brctile::device::run<StoreKvFormula, Inputs, Outputs>(pipe, tiling, {k, scale, slot}, {cache});
}

using RoundedFormula = brctile::device::Formula<rounded>;
using RoundedTilingData = brctile::device::TilingFor<rounded>;

template <class T>
__global__ __vector__ void rounded_kernel(GM_ADDR x, GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR d,
                                          RoundedTilingData tiling) {
  using Inputs = brctile::In<T>;
  using Outputs = brctile::Out<T, T, T, T>;
  AscendC::TPipe pipe;
  brctile::device::run<RoundedFormula, Inputs, Outputs>(pipe, tiling, {x}, {a, b, c, d});
}

using ArithmeticFormula = brctile::device::Formula<arithmetic>;
using ArithmeticTilingData = brctile::device::TilingFor<arithmetic>;

template <class T>
__global__ __vector__ void arithmetic_kernel(GM_ADDR x, GM_ADDR y, GM_ADDR a, GM_ADDR b, GM_ADDR c,
                                             GM_ADDR d, ArithmeticTilingData tiling) {
  using Inputs = brctile::In<T, T>;
  using Outputs = brctile::Out<T, T, T, T>;
  AscendC::TPipe pipe;
  brctile::device::run<ArithmeticFormula, Inputs, Outputs>(pipe, tiling, {x, y}, {a, b, c, d});
}

using ComparedFormula = brctile::device::Formula<compared>;
using ComparedTilingData = brctile::device::TilingFor<compared>;

template <class T>
__global__ __vector__ void compared_kernel(GM_ADDR x, GM_ADDR y, GM_ADDR a, GM_ADDR b, GM_ADDR c,
                                           GM_ADDR d, ComparedTilingData tiling) {
  using Inputs = brctile::In<T, T>;
  using Outputs = brctile::Out<bool, bool, bool, half>;
  AscendC::TPipe pipe;
  brctile::device::run<ComparedFormula, Inputs, Outputs>(pipe, tiling, {x, y}, {a, b, c, d});
}

using DividedFormula = brctile::device::Formula<divided>;
using DividedTilingData = brctile::device::TilingFor<divided>;

template <class T>
__global__ __vector__ void divided_kernel(GM_ADDR x, GM_ADDR y, GM_ADDR a, GM_ADDR b, GM_ADDR c,
                                          GM_ADDR d, DividedTilingData tiling) {
  using Inputs = brctile::In<T, T>;
  using Outputs = brctile::Out<T, T, int8_t, uint8_t>;
  AscendC::TPipe pipe;
  brctile::device::run<DividedFormula, Inputs, Outputs>(pipe, tiling, {x, y}, {a, b, c, d});
}

using FunctionsFormula = brctile::device::Formula<functions>;
using FunctionsTilingData = brctile::device::TilingFor<functions>;

template <class T>
__global__ __vector__ void functions_kernel(GM_ADDR x, GM_ADDR y, GM_ADDR a, GM_ADDR b, GM_ADDR c,
                                            GM_ADDR d, FunctionsTilingData tiling) {
  using Inputs = brctile::In<T, T>;
  using Outputs = brctile::Out<T, T, T, T>;
  AscendC::TPipe pipe;
  brctile::device::run<FunctionsFormula, Inputs, Outputs>(pipe, tiling, {x, y}, {a, b, c, d});
}

using QuotientsFormula = brctile::device::Formula<quotients>;
using QuotientsTilingData = brctile::device::TilingFor<quotients>;

template <class T>
__global__ __vector__ void quotients_kernel([[maybe_unused]] GM_ADDR x, [[maybe_unused]] GM_ADDR y,
                                            [[maybe_unused]] GM_ADDR a, [[maybe_unused]] GM_ADDR b,
                                            [[maybe_unused]] GM_ADDR c, [[maybe_unused]] GM_ADDR d,
                                            [[maybe_unused]] QuotientsTilingData tiling) {
  if constexpr (ON_DEVICE_IS_3510 || sizeof(T) < 8) {
    using Inputs = brctile::In<T, T>;
    using Outputs = brctile::Out<T, T, T, T>;
    AscendC::TPipe pipe;
    brctile::device::run<QuotientsFormula, Inputs, Outputs>(pipe, tiling, {x, y}, {a, b, c, d});
  }
}

using ReducedFormula = brctile::device::Formula<reduced>;
using ReducedTilingData = brctile::device::TilingFor<reduced>;

template <class T>
__global__ __vector__ void reduced_kernel(GM_ADDR x, GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR d,
                                          ReducedTilingData tiling) {
  using Inputs = brctile::In<T>;
  using Outputs = brctile::Out<T, T, T, T>;
  AscendC::TPipe pipe;
  brctile::device::run<ReducedFormula, Inputs, Outputs>(pipe, tiling, {x}, {a, b, c, d});
}

using NarrowedFormula = brctile::device::Formula<narrowed>;
using NarrowedTilingData = brctile::device::TilingFor<narrowed>;

template <class T>
__global__ __vector__ void narrowed_kernel([[maybe_unused]] GM_ADDR x, [[maybe_unused]] GM_ADDR y,
                                           [[maybe_unused]] GM_ADDR a, [[maybe_unused]] GM_ADDR b,
                                           [[maybe_unused]] GM_ADDR c, [[maybe_unused]] GM_ADDR d,
                                           [[maybe_unused]] NarrowedTilingData tiling) {
#if ON_DEVICE_IS_3510
  using Inputs = brctile::In<T, fp8_e4m3fn_t>;
  using Outputs = brctile::Out<fp8_e4m3fn_t, fp8_e5m2_t, hifloat8_t, T>;
  AscendC::TPipe pipe;
  brctile::device::run<NarrowedFormula, Inputs, Outputs>(pipe, tiling, {x, y}, {a, b, c, d});
#endif
}

// The launch syntax needs the kernel's own name, so this cannot be a function.
#define LAUNCH_IF_OK(kernel, made, ...)                                \
  [&] {                                                                \
    const auto tiling = (made);                                        \
    if (tiling.ok()) {                                                 \
      LAUNCH(kernel, plan.used_cores(), stream, __VA_ARGS__, *tiling); \
    }                                                                  \
    return tiling.error();                                             \
  }()

// NOLINTNEXTLINE(misc-definitions-in-headers): each namespace is built once.
brctile::Error launch(Kernel kernel, const brctile::Plan& plan, const Tensors& tensors,
                      void* stream) {
  using brctile::make_tiling_for;
  std::uint8_t* const* in = tensors.inputs;
  std::uint8_t* const* out = tensors.outputs;
  switch (kernel) {
    case Kernel::add_half:
      return LAUNCH_IF_OK(add_kernel<half>, make_tiling_for<add>(plan), in[0], in[1], out[0]);
    case Kernel::add_int8:
      return LAUNCH_IF_OK(add_kernel<int8_t>, make_tiling_for<add>(plan), in[0], in[1], out[0]);
    case Kernel::choose_float:
      return LAUNCH_IF_OK(choose_kernel<float>, make_tiling_for<choose>(plan), in[0], in[1], in[2],
                          out[0]);
    case Kernel::norm_bfloat:
      return LAUNCH_IF_OK(norm_kernel<bfloat16_t>, make_tiling_for<norm>(plan), in[0], in[1], in[2],
                          out[0]);
    case Kernel::swiglu_half:
      return LAUNCH_IF_OK(swiglu_kernel<half>, make_tiling_for<swiglu>(plan), in[0], out[0]);
    case Kernel::rope_half:
      return LAUNCH_IF_OK(rope_kernel<half>, make_tiling_for<rope>(plan), in[0], in[1], in[2],
                          out[0]);
    case Kernel::causal_float:
      return LAUNCH_IF_OK(causal_kernel<float>, make_tiling_for<causal>(plan), in[0], out[0]);
    case Kernel::quantize_half:
      return LAUNCH_IF_OK(quantize_kernel<half>, make_tiling_for<quantize>(plan), in[0], in[1],
                          out[0], out[1]);
    case Kernel::rope_at_half:
      return LAUNCH_IF_OK(rope_at_kernel<half>, make_tiling_for<rope_at>(plan), in[0], in[1], in[2],
                          out[0]);
    case Kernel::store_kv_half:
      return LAUNCH_IF_OK(store_kv_kernel<half>, make_tiling_for<store_kv>(plan), in[0], in[1],
                          in[2], out[0]);
    case Kernel::rounded_float:
      return LAUNCH_IF_OK(rounded_kernel<float>, make_tiling_for<rounded>(plan), in[0], out[0],
                          out[1], out[2], out[3]);
    case Kernel::arithmetic_float:
      return LAUNCH_IF_OK(arithmetic_kernel<float>, make_tiling_for<arithmetic>(plan), in[0], in[1],
                          out[0], out[1], out[2], out[3]);
    case Kernel::arithmetic_int64:
      return LAUNCH_IF_OK(arithmetic_kernel<int64_t>, make_tiling_for<arithmetic>(plan), in[0],
                          in[1], out[0], out[1], out[2], out[3]);
    case Kernel::compared_float:
      return LAUNCH_IF_OK(compared_kernel<float>, make_tiling_for<compared>(plan), in[0], in[1],
                          out[0], out[1], out[2], out[3]);
    case Kernel::divided_float:
      return LAUNCH_IF_OK(divided_kernel<float>, make_tiling_for<divided>(plan), in[0], in[1],
                          out[0], out[1], out[2], out[3]);
    case Kernel::functions_float:
      return LAUNCH_IF_OK(functions_kernel<float>, make_tiling_for<functions>(plan), in[0], in[1],
                          out[0], out[1], out[2], out[3]);
    case Kernel::quotients_int32:
      return LAUNCH_IF_OK(quotients_kernel<int32_t>, make_tiling_for<quotients>(plan), in[0], in[1],
                          out[0], out[1], out[2], out[3]);
    case Kernel::quotients_int64:
      return LAUNCH_IF_OK(quotients_kernel<int64_t>, make_tiling_for<quotients>(plan), in[0], in[1],
                          out[0], out[1], out[2], out[3]);
    case Kernel::reduced_float:
      return LAUNCH_IF_OK(reduced_kernel<float>, make_tiling_for<reduced>(plan), in[0], out[0],
                          out[1], out[2], out[3]);
    case Kernel::narrowed_float:
      return LAUNCH_IF_OK(narrowed_kernel<float>, make_tiling_for<narrowed>(plan), in[0], in[1],
                          out[0], out[1], out[2], out[3]);
  }
  return {};
}

}  // namespace on_device::ON_DEVICE_BUILD
