#pragma once

// A stand-in for the part of the ACL runtime that examples/on_device calls. It has no clock.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "tiling/platform/platform_ascendc.h"

using aclError = int;
using aclrtStream = void*;
using aclrtEvent = void*;
using aclFloat16 = std::uint16_t;
enum aclrtMemMallocPolicy { ACL_MEM_MALLOC_HUGE_FIRST };
enum aclrtMemcpyKind { ACL_MEMCPY_HOST_TO_DEVICE = 1, ACL_MEMCPY_DEVICE_TO_HOST };
enum aclDataType { ACL_FLOAT, ACL_FLOAT16 };
enum aclFormat {
  ACL_FORMAT_NCHW = 0,
  ACL_FORMAT_NHWC = 1,
  ACL_FORMAT_ND = 2,
  ACL_FORMAT_NCDHW = 30
};
inline constexpr aclError ACL_SUCCESS = 0;
inline constexpr std::uint32_t ACL_EVENT_TIME_LINE = 8;
inline constexpr int ACL_PKG_VERSION_MAX_SIZE = 128;

namespace stand_in {

inline constexpr aclError invalid_parameter = 100000;
inline constexpr aclError not_supported = 207000;
inline constexpr aclError vector_core_exception = 507035;

inline fe::PlatFormInfos chip = STAND_IN_ARCH == 2201
                                    ? fe::PlatFormInfos{NpuArch::DAV_2201, 48, 196352}
                                    : fe::PlatFormInfos{NpuArch::DAV_3510, 64, 253952};
inline std::map<const void*, std::vector<std::uint8_t>> allocations;
inline std::string recent_error;

struct Stream {
  std::string fault;
};

inline aclError status(bool is_fine, aclError otherwise, const std::string& message) {
  recent_error = is_fine ? recent_error : message;
  return is_fine ? ACL_SUCCESS : otherwise;
}

inline aclError require_memory(const void* start, std::size_t bytes) {
  const auto found = allocations.find(start);
  return status(found != allocations.end() && bytes <= found->second.size(), invalid_parameter,
                "that is not device memory");
}

}  // namespace stand_in

inline const char* aclGetRecentErrMsg() { return stand_in::recent_error.c_str(); }
inline const char* aclrtGetSocName() { return "a stand-in for a chip"; }
inline aclError aclsysGetVersionStr(char* /*package*/, char* version) {
  std::snprintf(version, ACL_PKG_VERSION_MAX_SIZE, "replaced by a stand-in");
  return ACL_SUCCESS;
}

inline aclError aclInit(const char* /*config*/) { return ACL_SUCCESS; }
inline aclError aclFinalize() { return ACL_SUCCESS; }
inline aclError aclrtSetDevice(std::int32_t /*device*/) {
  platform_ascendc::PlatformAscendCManager::chip = &stand_in::chip;
  return ACL_SUCCESS;
}
inline aclError aclrtResetDevice(std::int32_t /*device*/) {
  platform_ascendc::PlatformAscendCManager::chip = nullptr;
  return ACL_SUCCESS;
}

inline aclError aclrtMalloc(void** memory, std::size_t bytes, aclrtMemMallocPolicy /*policy*/) {
  std::vector<std::uint8_t> fresh(bytes, 0xCD);
  *memory = fresh.data();
  stand_in::allocations[*memory] = std::move(fresh);
  return stand_in::status(bytes != 0, stand_in::invalid_parameter, "the size is 0");
}
inline aclError aclrtFree(void* memory) {
  return stand_in::status(stand_in::allocations.erase(memory) == 1, stand_in::invalid_parameter,
                          "that is not device memory");
}
inline aclError aclrtMemcpy(void* to, std::size_t room, const void* from, std::size_t bytes,
                            aclrtMemcpyKind kind) {
  const aclError error =
      stand_in::require_memory(kind == ACL_MEMCPY_HOST_TO_DEVICE ? to : from, bytes);
  std::memcpy(to, from, error == ACL_SUCCESS ? std::min(room, bytes) : 0);
  return error;
}

inline aclError aclrtCreateStream(aclrtStream* stream) {
  *stream = new stand_in::Stream;
  return ACL_SUCCESS;
}
inline aclError aclrtDestroyStream(aclrtStream stream) {
  delete static_cast<stand_in::Stream*>(stream);
  return ACL_SUCCESS;
}
inline aclError aclrtSynchronizeStream(aclrtStream stream) {
  const std::string fault = std::exchange(static_cast<stand_in::Stream*>(stream)->fault, "");
  return stand_in::status(fault.empty(), stand_in::vector_core_exception, fault);
}

inline aclError aclrtCreateEventExWithFlag(aclrtEvent* event, std::uint32_t /*flag*/) {
  *event = &stand_in::chip;
  return ACL_SUCCESS;
}
inline aclError aclrtDestroyEvent(aclrtEvent /*event*/) { return ACL_SUCCESS; }
inline aclError aclrtRecordEvent(aclrtEvent /*event*/, aclrtStream /*stream*/) {
  return ACL_SUCCESS;
}
inline aclError aclrtEventElapsedTime(float* /*ms*/, aclrtEvent /*start*/, aclrtEvent /*end*/) {
  return stand_in::status(false, stand_in::not_supported, "the stand-in has no clock");
}

inline float aclFloat16ToFloat(aclFloat16 bits) {
  const int exponent = bits >> 10 & 31;
  const int digits = bits & 1023;
  const float size = exponent == 31  ? (digits == 0 ? HUGE_VALF : NAN)
                     : exponent == 0 ? std::ldexp(static_cast<float>(digits), -24)
                                     : std::ldexp(static_cast<float>(1024 + digits), exponent - 25);
  return bits >= 0x8000 ? -size : size;
}

/// For zero, and for the normal numbers that a float16 holds exactly.
inline aclFloat16 aclFloatToFloat16(float number) {
  int exponent = 0;
  const auto digits = static_cast<int>(std::frexp(std::fabs(number), &exponent) * 2048);
  return static_cast<aclFloat16>((number < 0 ? 0x8000 : 0) |
                                 (digits == 0 ? 0 : (exponent + 14) << 10 | (digits - 1024)));
}
