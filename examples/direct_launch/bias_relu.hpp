#pragma once

// A launch without CANN's operator framework, as a PyTorch extension does it. This file has both
// host and device code, and is what a `.asc` file for the vendor's compiler would hold.

#include <brctile/cann.hpp>
#include <brctile/device/kernel.hpp>
#include <brctile/formula.hpp>
#include <cstdint>
#include <vector>

#include "tiling/platform/platform_ascendc.h"

// Only the vendor's compiler knows this syntax. A desktop test defines the macro first.
#ifndef LAUNCH
#define LAUNCH(kernel, cores, stream, ...) kernel<<<cores, 0, stream>>>(__VA_ARGS__)
#endif

using brctile::In, brctile::Out, brctile::Value;

constexpr Value bias_relu(Value x, Value bias) { return maximum(x + bias, 0); }

using BiasReluFormula = brctile::device::Formula<bias_relu>;
using Tiling = brctile::device::TilingFor<bias_relu>;

// The tiling data is a plain argument.
template <class T>
__global__ __vector__ void bias_relu_kernel(GM_ADDR x, GM_ADDR bias, GM_ADDR y, Tiling tiling) {
  AscendC::TPipe pipe;
  brctile::device::run<BiasReluFormula, In<T, T>, Out<T>>(pipe, tiling, {x, bias}, {y});
}

inline brctile::Error launch_bias_relu(std::uint8_t* x, const std::vector<std::int64_t>& x_sizes,
                                       std::uint8_t* bias, std::int64_t channels, std::uint8_t* y,
                                       void* stream) {
  const auto soc = brctile::cann::read_soc(platform_ascendc::PlatformAscendCManager::GetInstance());
  if (!soc.ok()) {
    return soc.error();
  }
  brctile::Problem problem;
  problem.inputs.push_back({brctile::Shape(x_sizes), brctile::DType::float32});
  problem.inputs.push_back({{channels}, brctile::DType::float32});
  problem.inputs[1].first_axis = 1;  // The bias lies on the channel axis.
  const auto plan = brctile::cann::plan<bias_relu>(problem, *soc);
  if (!plan.ok()) {
    return plan.error();
  }
  const auto tiling = brctile::make_tiling_for<bias_relu>(*plan);
  if (!tiling.ok()) {
    return tiling.error();
  }
  LAUNCH(bias_relu_kernel<float>, plan->used_cores(), stream, x, bias, y, *tiling);
  return {};
}

constexpr brctile::Problem fixed_problem{{{{2, 3, 4}}, {{3, 1}}}};
constexpr auto fixed_plan = brctile::make_plan<bias_relu>(fixed_problem, brctile::soc::ascend910b4);
static_assert(fixed_plan.ok());
constexpr Tiling fixed_tiling = *brctile::make_tiling_for<bias_relu>(*fixed_plan);

inline void launch_fixed(std::uint8_t* x, std::uint8_t* bias, std::uint8_t* y, void* stream) {
  LAUNCH(bias_relu_kernel<float>, fixed_plan->used_cores(), stream, x, bias, y, fixed_tiling);
}
