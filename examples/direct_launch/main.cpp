// A launch without CANN's operator framework, as a PyTorch extension does it. A vector of extents
// stands in for a tensor's `sizes()`, and the simulator for `<<<cores, nullptr, stream>>>`.

#include <brctile/brctile.hpp>
#include <brctile/device/kernel.hpp>
#include <brctile/formula.hpp>
#include <brctile/sim/device.hpp>
#include <cstdio>
#include <vector>

namespace {

using brctile::In, brctile::Out, brctile::Value;
using Tiling = brctile::device::TilingData<2>;

constexpr Value bias_relu(Value x, Value bias) { return maximum(x + bias, 0); }

// The tiling data is a plain argument.
__global__ __aicore__ void bias_relu_kernel(GM_ADDR x, GM_ADDR bias, GM_ADDR y, Tiling tiling) {
  AscendC::TPipe pipe;
  brctile::device::run<bias_relu, In<float, float>, Out<float>>(pipe, tiling, {x, bias}, {y});
}

brctile::Result<brctile::Plan> plan_for(const std::vector<std::int64_t>& x_sizes,
                                        const std::vector<std::int64_t>& bias_sizes,
                                        const brctile::SocSpec& soc) {
  brctile::Problem problem;
  problem.inputs.push_back({brctile::Shape(x_sizes), brctile::DType::float32});
  problem.inputs.push_back({brctile::Shape(bias_sizes.data(), bias_sizes.size())});
  problem.inputs[1].first_axis = 1;  // The bias lies on the channel axis.
  return brctile::make_plan<bias_relu>(problem, soc);
}

constexpr brctile::Problem fixed_problem{{{{2, 3, 4}}, {{3, 1}}}};
constexpr auto fixed_plan = brctile::make_plan<bias_relu>(fixed_problem, brctile::soc::ascend910b2);
static_assert(fixed_plan.ok());
constexpr Tiling fixed_tiling = *brctile::make_tiling_data<2>(*fixed_plan);

/// Runs 2x3x4 ones with a bias of -2, 0 and 2.
bool runs_right(const brctile::Plan& plan, const Tiling& tiling) {
  const std::vector<float> x(24, 1);
  const std::vector<float> bias = {-2, 0, 2};
  std::vector<float> y(24);
  brctile::sim::Device device(plan.soc.arch, plan.soc.ub_bytes);
  GM_ADDR x_address = device.input(x.data(), 24);
  GM_ADDR bias_address = device.input(bias.data(), 3);
  GM_ADDR y_address = device.output(y.data(), 24);
  const brctile::sim::Report report = device.launch(
      plan.block_num, [&] { bias_relu_kernel(x_address, bias_address, y_address, tiling); });
  std::printf("%g %g %g %s\n", y[12], y[16], y[20], report.message.c_str());
  return report.ok();
}

}  // namespace

int main() try {
  const auto plan = plan_for({2, 3, 4}, {3}, brctile::soc::ascend910b2);
  return plan.ok() && runs_right(*plan, *brctile::make_tiling_data<2>(*plan)) &&
                 runs_right(*fixed_plan, fixed_tiling)
             ? 0
             : 1;
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
