#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "../sim/device.hpp"
#include "../soc.hpp"
#include "plans.hpp"

// A launch on the simulator, for tensors on the CPU.

// The simulator calls the launcher once for each core, so here a launch is a plain call.
#define BRCTILE_LAUNCH(kernel, cores, stream, ...) kernel(__VA_ARGS__)

BRCTILE_BEGIN_NAMESPACE
namespace detail::for_pytorch {
inline namespace on_simulator {

inline constexpr c10::DispatchKey dispatch_key = c10::DispatchKey::CPU;

/// The variable is read for each call, so that one process can try both architectures.
inline Result<SocSpec> find_chip() {
  const char* given = std::getenv("BRCTILE_SOC");
  const bool is_only_for_3510 = sim::detail::built_for == 3510;
  const std::string name = given != nullptr ? given : is_only_for_3510 ? "dav_3510" : "dav_2201";
  TORCH_CHECK(name == "dav_2201" || name == "dav_3510", "BRCTILE_SOC is '", name,
              "'; expected dav_2201 or dav_3510");
  return name == "dav_2201" ? soc::dav_2201 : soc::dav_3510;
}

inline void require_plain_format(const char* /*name*/, const pytorch::Argument& /*argument*/) {}

/// The bytes from a tensor's first element to the end of its last.
struct Stretch {
  std::uint8_t* start;
  std::uint8_t* end;
  bool is_written;
};

inline Stretch stretch_of(const at::Tensor& tensor, bool is_written) {
  std::int64_t reach = tensor.numel() == 0 ? 0 : 1;
  for (std::int64_t axis = 0; reach != 0 && axis < tensor.dim(); ++axis) {
    reach += (tensor.size(axis) - 1) * tensor.stride(axis);
  }
  auto* start = static_cast<std::uint8_t*>(tensor.data_ptr());
  return {start, start + reach * tensor.element_size(), is_written};
}

/// Views that are interleaved become one buffer of the simulator.
inline void add_memory(sim::Device& device, const Call& call) {
  std::vector<Stretch> all;
  for (const pytorch::Argument& argument : call.arguments) {
    all.push_back(stretch_of(argument.tensor, false));
  }
  for (const at::Tensor& result : call.results) {
    all.push_back(stretch_of(result, true));
  }
  std::sort(all.begin(), all.end(),
            [](const Stretch& a, const Stretch& b) { return a.start < b.start; });
  for (auto next = all.begin(); next != all.end();) {
    Stretch joined = *next;
    while (++next != all.end() && next->start < joined.end) {
      joined = {joined.start, std::max(joined.end, next->end),
                joined.is_written || next->is_written};
    }
    if (joined.is_written) {
      device.partial_output(joined.start, joined.end - joined.start);
    } else {
      device.input(joined.start, joined.end - joined.start);
    }
  }
}

template <class Launch, class Launcher>
void submit(const Call& call, const SocSpec& chip, const Launch& launch, const Launcher& launcher) {
  sim::Device device(chip.arch, chip.ub_bytes);
  add_memory(device, call);
  const sim::Report report = device.launch(launch.cores, [&] { launcher(launch); });
  TORCH_CHECK(report.ok(), call.name, ": the simulator has stopped: ", report.message);
}

}  // namespace on_simulator
}  // namespace detail::for_pytorch
BRCTILE_END_NAMESPACE
