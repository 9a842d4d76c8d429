#pragma once

#include <c10/core/Device.h>

// The part of torch_npu's header that brctile uses.

namespace c10_npu {

struct NPUStream {
  c10::DeviceIndex device;

  /// With `need_empty`, it first waits until the queue is empty.
  [[nodiscard]] void* stream(bool need_empty) const;
};

NPUStream getCurrentNPUStream(c10::DeviceIndex device_index = -1);

}  // namespace c10_npu
