#pragma once

#include <cstdint>

#include "kernel_operator.h"
// The vendor's header defines __aicore__, so it comes first.
#include "../tiling_data.hpp"
#include "annotation.hpp"

// A device build has one architecture, and its headers lack the other's calls. The simulator has
// both, and chooses at launch.
#if defined(BRCTILE_SIM)
#define BRCTILE_DETAIL_HAS_2201 1
#define BRCTILE_DETAIL_HAS_3510 1
#define BRCTILE_DETAIL_ARCH ::brctile::sim::detail::core().arch
#define BRCTILE_DETAIL_TRAP(reason) ::brctile::sim::detail::trap(reason)
#define BRCTILE_DETAIL_COMPUTE_STEP() const ::brctile::sim::ComputeStep brctile_compute_step
#else
#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 3510
#define BRCTILE_DETAIL_HAS_2201 0
#define BRCTILE_DETAIL_HAS_3510 1
#define BRCTILE_DETAIL_ARCH ::brctile::Arch::dav_3510
#else
#define BRCTILE_DETAIL_HAS_2201 1
#define BRCTILE_DETAIL_HAS_3510 0
#define BRCTILE_DETAIL_ARCH ::brctile::Arch::dav_2201
#endif
#define BRCTILE_DETAIL_TRAP(reason) ::AscendC::Trap()
#define BRCTILE_DETAIL_COMPUTE_STEP() static_cast<void>(0)
#endif

// Stops the kernel rather than let it write wrong data. The simulator shows the reason.
#define BRCTILE_DETAIL_REQUIRE(condition, reason) \
  ((condition) ? static_cast<void>(0) : BRCTILE_DETAIL_TRAP(reason))

BRCTILE_BEGIN_NAMESPACE
namespace detail::kernel {

using Address = GM_ADDR;
using Ub = AscendC::TBuf<AscendC::TPosition::VECIN>;
template <class T>
using Local = AscendC::LocalTensor<T>;

template <class T>
inline constexpr std::uint32_t per_block = block_bytes / sizeof(T);

inline constexpr std::uint32_t repeat_words = repeat_bytes / 4;
inline constexpr std::uint8_t repeat_blocks = repeat_bytes / block_bytes;
/// Masks over the words of a repeat.
inline constexpr std::uint64_t every_second_word = 0x5555555555555555;
inline constexpr std::uint64_t every_fourth_word = 0x1111111111111111;

BRCTILE_DEVICE std::uint32_t at_most(std::uint32_t count, std::uint32_t limit) {
  return count < limit ? count : limit;
}

/// `unit` is a power of two at every call, so this compiles to a shift.
BRCTILE_DEVICE std::uint32_t units_for(std::uint32_t count, std::uint32_t unit) {
  return (count + unit - 1) / unit;
}

template <class T>
BRCTILE_DEVICE Local<T> tensor_at(Ub& ub, Span span) {
  return ub.GetWithOffset<T>(span.blocks * per_block<T>,
                             static_cast<std::uint32_t>(span.start) * block_bytes);
}

template <class T>
BRCTILE_DEVICE AscendC::GlobalTensor<T> global_at(Address address) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  return tensor;
}

/// DAV_2201 may overlap vector calls unless told not to.
BRCTILE_DEVICE void finish_vector_calls() { AscendC::PipeBarrier<PIPE_V>(); }

}  // namespace detail::kernel
BRCTILE_END_NAMESPACE
