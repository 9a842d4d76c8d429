#pragma once

#include <cstdint>

#include "kernel_operator.h"
// The vendor's header defines __aicore__, so it comes first.
#include "../../shared/load/table.hpp"
#include "../tiling_data.hpp"

// The calls that each build has: those of DAV_2201, or those of DAV_3510. The simulator can have
// both, and then chooses at launch.
#if defined(BRCTILE_SIM) && !defined(__NPU_ARCH__)
#define BRCTILE_DETAIL_HAS_2201 1
#define BRCTILE_DETAIL_HAS_3510 1
#define BRCTILE_DETAIL_ARCH ::brctile::sim::detail::core().arch
#elif defined(__NPU_ARCH__) && __NPU_ARCH__ == 3510
#define BRCTILE_DETAIL_HAS_2201 0
#define BRCTILE_DETAIL_HAS_3510 1
#define BRCTILE_DETAIL_ARCH ::brctile::Arch::dav_3510
#else
// Older compilers have only __CCE_AICORE__. The host half of a direct launch has neither macro.
#if defined(__NPU_ARCH__) ? __NPU_ARCH__ != 2201 : defined(__CCE_AICORE__) && __CCE_AICORE__ != 220
#error "brctile's kernel is for DAV_2201 and DAV_3510 only, so __NPU_ARCH__ must be 2201 or 3510"
#endif
#define BRCTILE_DETAIL_HAS_2201 1
#define BRCTILE_DETAIL_HAS_3510 0
#define BRCTILE_DETAIL_ARCH ::brctile::Arch::dav_2201
#endif

#if BRCTILE_DETAIL_HAS_3510 || defined(BRCTILE_SIM)
#define BRCTILE_DETAIL_HAS_FLOAT8 1
#else
#define BRCTILE_DETAIL_HAS_FLOAT8 0
#endif

#if BRCTILE_DETAIL_HAS_2201 && BRCTILE_DETAIL_HAS_3510
#define BRCTILE_DETAIL_USES_3510 ::brctile::sim::detail::follows_3510(BRCTILE_DETAIL_ARCH)
#else
#define BRCTILE_DETAIL_USES_3510 BRCTILE_DETAIL_HAS_3510
#endif

#if defined(BRCTILE_REGISTER_LOOPS) && BRCTILE_DETAIL_HAS_3510
#define BRCTILE_DETAIL_WANTS_LOOPS 1
#else
#define BRCTILE_DETAIL_WANTS_LOOPS 0
#endif

// What only the simulator checks, because it would cost a device time.
#ifdef BRCTILE_SIM
#define BRCTILE_DETAIL_TRAP(reason) ::brctile::sim::detail::trap(reason)
#define BRCTILE_DETAIL_COMPUTE_STEP() const ::brctile::sim::ComputeStep brctile_compute_step
#define BRCTILE_DETAIL_MAY_REWRITE() const ::brctile::sim::detail::Rewrites brctile_rewrites
#define BRCTILE_DETAIL_LOOP_BUFFER(bytes) ::brctile::sim::detail::note_loop_buffer(bytes)
#define BRCTILE_DETAIL_READ_ONLY(tensor) ::brctile::sim::detail::as_read_only(tensor)
#define BRCTILE_DETAIL_CHECK_TILING(...) ::brctile::sim::detail::check_tiling(__VA_ARGS__)
#define BRCTILE_DETAIL_IN_SEPARATE_BUFFERS(a, b) ::brctile::sim::detail::in_separate_buffers(a, b)
#else
#define BRCTILE_DETAIL_TRAP(reason) ::AscendC::Trap()
#define BRCTILE_DETAIL_COMPUTE_STEP() static_cast<void>(0)
#define BRCTILE_DETAIL_MAY_REWRITE() static_cast<void>(0)
#define BRCTILE_DETAIL_LOOP_BUFFER(bytes) static_cast<void>(0)
#define BRCTILE_DETAIL_READ_ONLY(tensor) (tensor)
#define BRCTILE_DETAIL_CHECK_TILING(...) static_cast<void>(0)
#define BRCTILE_DETAIL_IN_SEPARATE_BUFFERS(a, b) false
#endif

// A simulated chip may have less UB than a real one. Only DAV_2201 needs this figure.
#ifdef BRCTILE_SIM
#define BRCTILE_DETAIL_UB_BYTES ::brctile::sim::detail::core().ub_bytes
#else
#define BRCTILE_DETAIL_UB_BYTES (192 * 1024)
#endif

#if defined(ASCENDC_CPU_DEBUG)
#define BRCTILE_DETAIL_IN_CPU_DEBUGGER true
#elif defined(BRCTILE_SIM)
#define BRCTILE_DETAIL_IN_CPU_DEBUGGER ::brctile::sim::detail::core().rules.cpu_debugger
#else
#define BRCTILE_DETAIL_IN_CPU_DEBUGGER false
#endif

// Stops the kernel rather than let it write wrong data. The simulator shows the reason.
#define BRCTILE_DETAIL_REQUIRE(condition, reason) \
  ((condition) ? static_cast<void>(0) : BRCTILE_DETAIL_TRAP(reason))

#define BRCTILE_DETAIL_BEGIN_KERNEL \
  BRCTILE_BEGIN_NAMESPACE           \
  namespace detail::kernel {        \
  inline namespace BRCTILE_DETAIL_BUILD {
#define BRCTILE_DETAIL_END_KERNEL \
  }                               \
  }                               \
  BRCTILE_END_NAMESPACE

BRCTILE_DETAIL_BEGIN_KERNEL

using Address = GM_ADDR;
using Ub = AscendC::TBuf<AscendC::TPosition::VECIN>;

template <class T>
using Local = AscendC::LocalTensor<T>;

template <class T>
inline constexpr std::uint32_t per_block = block_bytes / sizeof(T);
inline constexpr std::uint32_t repeat_words = repeat_bytes / 4;
inline constexpr std::uint8_t repeat_blocks = repeat_bytes / block_bytes;

template <class T>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE Local<T> tensor_at(Ub& ub, Span span) {
  return ub.GetWithOffset<T>(span.blocks * per_block<T>,
                             static_cast<std::uint32_t>(span.start) * block_bytes);
}

template <class T>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void point_at(AscendC::GlobalTensor<T>& tensor,
                                                    Address address, bool bypass_l2) {
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  if (bypass_l2) {
    tensor.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
  }
}

template <class T>
BRCTILE_DEVICE AscendC::GlobalTensor<T> global_at(Address address, bool bypass_l2 = false) {
  AscendC::GlobalTensor<T> tensor;
  point_at(tensor, address, bypass_l2);
  return tensor;
}

BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool has(std::uint32_t set, std::uint32_t member) {
  return (set >> member & 1) != 0;
}

/// The value whose bytes are the first of `from`.
template <class T, class From>
BRCTILE_DEVICE T from_bits(From from) {
  static_assert(sizeof(T) <= sizeof(From));
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &from, sizeof value);
  return value;
}

/// DAV_2201 may overlap vector calls unless told not to.
BRCTILE_DEVICE void finish_vector_calls() { AscendC::PipeBarrier<PIPE_V>(); }

BRCTILE_DETAIL_END_KERNEL
