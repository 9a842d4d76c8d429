#pragma once

#include <cstdint>
#include <type_traits>

#include "cast.hpp"
#include "sync.hpp"

// Small things that kernels take from kernel_operator.h besides the calls on tensors.

using float16_t = half;
using float32_t = float;

// The vendor's compiler has these built in. Only a build for one architecture gets them, because
// they could clash with a test program's own.
#ifdef __NPU_ARCH__
template <class A, class B,
          class = std::enable_if_t<std::is_arithmetic_v<A> && std::is_arithmetic_v<B>>>
constexpr std::common_type_t<A, B> min(A a, B b) {
  return b < a ? b : a;
}
template <class A, class B,
          class = std::enable_if_t<std::is_arithmetic_v<A> && std::is_arithmetic_v<B>>>
constexpr std::common_type_t<A, B> max(A a, B b) {
  return a < b ? b : a;
}
#endif

BRCTILE_SIM_BEGIN_ASCENDC

/// Only declared, so that a kernel which asks whether its type is int4 builds for the other types.
struct int4b_t;

template <class A, class B>
using IsSameType = std::is_same<A, B>;

template <bool Condition, class IfTrue, class IfFalse>
using Conditional = std::conditional<Condition, IfTrue, IfFalse>;

template <class T, class... Types>
constexpr bool SupportType() {
  return (std::is_same_v<T, Types> || ...);
}

/// The vendor's kernel-side stand-in for the standard library.
namespace Std = ::std;

inline constexpr std::uint32_t ONE_BLK_SIZE = 32;
inline constexpr std::uint32_t ONE_REPEAT_BYTE_SIZE = 256;
inline constexpr std::uint32_t VECTOR_REG_WIDTH = 256;
inline constexpr std::uint8_t MAX_REPEAT_TIMES = 255;
inline constexpr std::uint8_t DEFAULT_REPEAT_STRIDE = 8;
inline constexpr std::int32_t TMP_UB_OFFSET = 184 * 1024;

constexpr std::int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }

// These are 32-bit, as the vendor's are.
constexpr std::uint32_t Ceil(std::uint32_t a, std::uint32_t b) { return (a + b - 1) / b; }
constexpr std::uint32_t DivCeil(std::uint32_t a, std::uint32_t b) { return (a + b - 1) / b; }
constexpr std::uint32_t AlignUp(std::uint32_t a, std::uint32_t b) { return DivCeil(a, b) * b; }
constexpr std::int32_t CeilDivision(std::int32_t a, std::int32_t b) {
  return b == 0 ? 0 : (a + b - 1) / b;
}

inline float ToFloat(bfloat16_t value) { return value; }
inline bfloat16_t ToBfloat16(float value) { return value; }

template <class From, class To>
To GetScalarBitcodeValue(From value) {
  return model::read_struct<To>(&value);
}

/// The kinds of core.
inline constexpr std::int32_t MIX = 0;
inline constexpr std::int32_t AIC = 1;
inline constexpr std::int32_t AIV = 2;

/// A launch starts in the state that this call sets.
inline void InitSocState() {}

// CANN gives an entry the part of the workspace that follows the system's part.
inline void SetSysWorkspace(std::uint8_t* /*workspace*/) {}
inline std::uint8_t* GetUserWorkspace(std::uint8_t* workspace) { return workspace; }

enum class CacheLine : std::uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : std::uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

/// Scalar reads and writes reach global memory at once here, so there is no cache to clean.
template <class T, CacheLine Lines, DcciDst Target = DcciDst::CACHELINE_ALL>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& /*tensor*/) {}

/// Cores run one after another here, so they cannot wait for each other.
template <bool VectorCoresOnly = true>
void SyncAll() {
  if (GetBlockNum() > 1) {
    model::stop(model::Fault::not_modelled, "SyncAll", "a wait for other cores is not modelled");
  }
  PipeBarrier<PIPE_ALL>();
}

BRCTILE_SIM_END_ASCENDC

/// A launch is on vector cores only.
inline constexpr std::int32_t g_coreType = AscendC::AIV;
