#pragma once

#include <torch_npu/csrc/core/npu/NPUFormat.h>
#include <torch_npu/csrc/core/npu/NPUStream.h>
#include <torch_npu/csrc/framework/OpCommand.h>

#include <cstdint>

#include "../cann.hpp"
#include "plans.hpp"
#include "tiling/platform/platform_ascendc.h"

// A launch through torch_npu.

#ifndef BRCTILE_LAUNCH
#define BRCTILE_LAUNCH(kernel, cores, stream, ...) kernel<<<cores, 0, stream>>>(__VA_ARGS__)
#endif

BRCTILE_BEGIN_NAMESPACE
namespace detail::for_pytorch {
inline namespace on_npu {

inline constexpr c10::DispatchKey dispatch_key = c10::DispatchKey::PrivateUse1;

inline Result<SocSpec> find_chip() {
  return cann::read_soc(platform_ascendc::PlatformAscendCManager::GetInstance());
}

/// Strides do not describe a private format, such as FRACTAL_NZ.
inline void require_plain_format(const char* name, const pytorch::Argument& argument) {
  const std::int64_t format = at_npu::native::get_npu_format(argument.tensor);
  TORCH_CHECK(format == ACL_FORMAT_ND || format == ACL_FORMAT_NCHW || format == ACL_FORMAT_NHWC ||
                  format == ACL_FORMAT_NCDHW,
              name, ": ", argument.name, " has the private format ", format,
              "; convert it with torch_npu.npu_format_cast(", argument.name, ", 2)");
}

/// Another thread submits torch_npu's operators from a queue. A launch beside that queue could
/// overtake them, and waiting for it would be slow. So the launch joins the queue, and runs later.
template <class Launch, class Launcher>
void submit(const Call& call, const SocSpec& /*chip*/, Launch launch, const Launcher& launcher) {
  launch.stream = c10_npu::getCurrentNPUStream().stream(false);
  at_npu::native::OpCommand::RunOpApi(call.name, [launch, launcher] {
    launcher(launch);
    return 0;
  });
}

}  // namespace on_npu
}  // namespace detail::for_pytorch
BRCTILE_END_NAMESPACE
