#pragma once

#include <algorithm>
#include <brctile/brctile.hpp>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "acl/acl.h"

// The ACL runtime, with exceptions for its errors and owners for its handles.

namespace on_device {

inline void require(int status, const char* call) {
  if (status != ACL_SUCCESS) {
    const char* cause = aclGetRecentErrMsg();
    throw std::runtime_error(std::string(call) + " gave " + std::to_string(status) + ": " +
                             (cause == nullptr ? "" : cause));
  }
}

inline void require_ok(const brctile::Error& error) {
  if (!error.ok()) {
    throw std::runtime_error(brctile::ErrorText(error).c_str());
  }
}

/// The failure as one cell of a table.
inline std::string failure_cell(std::string cause) {
  std::replace_if(
      cause.begin(), cause.end(), [](char letter) { return letter == '\n' || letter == '|'; }, ' ');
  return "FAIL: " + cause;
}

/// Owns device memory, a stream or an event.
using Handle = std::unique_ptr<void, aclError (*)(void*)>;

inline Handle allocate(std::size_t bytes) {
  void* memory = nullptr;
  require(aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST), "aclrtMalloc");
  return {memory, aclrtFree};
}

inline Handle to_device(const std::vector<std::uint8_t>& bytes) {
  Handle memory = allocate(bytes.size());
  require(aclrtMemcpy(memory.get(), bytes.size(), bytes.data(), bytes.size(),
                      ACL_MEMCPY_HOST_TO_DEVICE),
          "aclrtMemcpy");
  return memory;
}

inline void to_host(std::vector<std::uint8_t>& bytes, const Handle& memory) {
  require(aclrtMemcpy(bytes.data(), bytes.size(), memory.get(), bytes.size(),
                      ACL_MEMCPY_DEVICE_TO_HOST),
          "aclrtMemcpy");
}

inline Handle new_stream() {
  aclrtStream stream = nullptr;
  require(aclrtCreateStream(&stream), "aclrtCreateStream");
  return {stream, aclrtDestroyStream};
}

inline Handle new_event() {
  aclrtEvent event = nullptr;
  require(aclrtCreateEventExWithFlag(&event, ACL_EVENT_TIME_LINE), "aclrtCreateEventExWithFlag");
  return {event, aclrtDestroyEvent};
}

/// Device 0. To use another chip, set ASCEND_RT_VISIBLE_DEVICES.
struct OpenDevice {
  OpenDevice() {
    require(aclInit(nullptr), "aclInit");
    require(aclrtSetDevice(0), "aclrtSetDevice");
  }
  ~OpenDevice() {
    aclrtResetDevice(0);
    aclFinalize();
  }
  OpenDevice(const OpenDevice&) = delete;
  OpenDevice& operator=(const OpenDevice&) = delete;
};

inline std::string cann_version() {
  char package[] = "runtime";
  char version[ACL_PKG_VERSION_MAX_SIZE] = "unknown";
  aclsysGetVersionStr(package, version);
  return version;
}

}  // namespace on_device
