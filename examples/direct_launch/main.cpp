// Runs the direct launch on the simulator, which takes the place of the stream.

#include <brctile/sim/device.hpp>
#include <cstdio>
#include <vector>

namespace {

struct SimulatedStream {
  brctile::sim::Device device;
  brctile::sim::Report report{};

  void launch(std::int64_t cores, const std::function<void()>& kernel) {
    report = device.launch(cores, kernel);
  }
};

}  // namespace

#define LAUNCH(kernel, cores, stream, ...) \
  (static_cast<SimulatedStream*>(stream)->launch(cores, [&] { kernel(__VA_ARGS__); }))
#include "bias_relu.hpp"

namespace {

/// Runs 2x3x4 ones with a bias of -2, 0 and 2.
template <class Launch>
bool runs_right(const fe::PlatFormInfos& chip, Launch launch) {
  const std::vector<float> x(24, 1);
  const std::vector<float> bias = {-2, 0, 2};
  std::vector<float> y(24);
  SimulatedStream stream{{brctile::Arch::dav_2201, static_cast<std::int64_t>(chip.ub_bytes)}};
  launch(stream.device.input(x.data(), 24), stream.device.input(bias.data(), 3),
         stream.device.output(y.data(), 24), &stream);
  std::printf("%g %g %g %s\n", y[12], y[16], y[20], stream.report.message.c_str());
  return stream.report.ok() && std::vector{y[12], y[16], y[20]} == std::vector<float>{0, 1, 3};
}

}  // namespace

int main() try {
  fe::PlatFormInfos chip{NpuArch::DAV_2201, 40};
  platform_ascendc::PlatformAscendCManager::chip = &chip;
  const auto launch_planned = [](GM_ADDR x, GM_ADDR bias, GM_ADDR y, void* stream) {
    std::puts(brctile::ErrorText(launch_bias_relu(x, {2, 3, 4}, bias, 3, y, stream)).c_str());
  };
  return runs_right(chip, launch_planned) && runs_right(chip, launch_fixed) ? 0 : 1;
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
