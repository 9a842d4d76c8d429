#pragma once

// A desktop stand-in for AscendC's kernel_operator.h. It runs one core at a time, inside
// brctile::sim::Device::launch, and refuses whatever the vendor's documents leave undefined.

#include <cstdint>

#include "detail/calls/arithmetic.hpp"
#include "detail/calls/block_moves.hpp"
#include "detail/calls/broadcast.hpp"
#include "detail/calls/buffers.hpp"
#include "detail/calls/data_copy.hpp"
#include "detail/calls/debug.hpp"
#include "detail/calls/gather.hpp"
#include "detail/calls/gather_mask.hpp"
#include "detail/calls/maths.hpp"
#include "detail/calls/nddma.hpp"
#include "detail/calls/outside.hpp"
#include "detail/calls/reduce_all.hpp"
#include "detail/calls/reduce_axis.hpp"
#include "detail/calls/register_arithmetic.hpp"
#include "detail/calls/select.hpp"
#include "detail/calls/surroundings.hpp"
#include "detail/calls/transpose.hpp"
#include "detail/calls/unaligned.hpp"
#include "detail/tiling_data.hpp"

#define BRCTILE_SIM 1

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the vendor's spellings.
#ifndef __aicore__
#define __aicore__
#endif
#ifndef __global__
#define __global__ __attribute__((visibility("default")))
#endif
#ifndef __vector__
#define __vector__
#endif
#ifndef __gm__
#define __gm__
#endif
#ifndef __ubuf__
#define __ubuf__
#endif
#ifndef __local_mem__
#define __local_mem__
#endif
#ifndef __simd_vf__
#define __simd_vf__ __aicore__
#define __simd_callee__ __aicore__
#endif
#define __VEC_SCOPE__ if (const ::brctile::sim::detail::VectorFunction brctile_running; true)
// Kernels use the compiler's own name for the type too. A test program may mean another type by it.
#ifdef BRCTILE_DETAIL_OPERATOR_BUILD
#define __bf16 bfloat16_t
#endif
#ifndef GM_ADDR
#define GM_ADDR __gm__ std::uint8_t*
#endif
#if defined(__NPU_ARCH__) && !defined(__CCE_AICORE__)
#define __CCE_AICORE__ (__NPU_ARCH__ == 3510 ? 310 : 220)
#endif

#define KERNEL_TASK_TYPE_DEFAULT(type) static_cast<void>(0)
#define KERNEL_TASK_TYPE(key, type) static_cast<void>(0)
#define REGISTER_TILING_DEFAULT(Type) using BrctileSimTiling [[maybe_unused]] = Type
#define REGISTER_TILING_FOR_TILINGKEY(condition, Type) static_cast<void>(sizeof(Type))
#define REGISTER_NONE_TILING static_cast<void>(0)
#define GET_TILING_DATA_WITH_STRUCT(Type, name, address) \
  auto name = ::brctile::sim::detail::read_struct<Type>(address)
#define GET_TILING_DATA(name, address) GET_TILING_DATA_WITH_STRUCT(BrctileSimTiling, name, address)
#define GET_TILING_DATA_PTR_WITH_STRUCT(Type, name, address)          \
  GET_TILING_DATA_WITH_STRUCT(Type, brctile_copy_of_##name, address); \
  const Type* name = &brctile_copy_of_##name

#undef TILING_KEY_IS
#ifdef BRCTILE_DETAIL_OPERATOR_BUILD
#define TILING_KEY_IS(key) \
  (::brctile::sim::detail::core().tiling_key->is(::brctile::sim::detail::key_of_build<(key)>))
#else
#define TILING_KEY_IS(key) (::brctile::sim::detail::core().tiling_key->is(key))
#endif

// A launch is on vector cores only.
#ifndef ASCEND_IS_AIV
#define ASCEND_IS_AIV constexpr(true)
#define ASCEND_IS_AIC constexpr(false)
#define ASCEND_IS_NOT_AIV constexpr(false)
#define ASCEND_IS_NOT_AIC constexpr(true)
#endif

// As on a device, these are empty, and many kernels have invalid C++ in them. Only the vendor's CPU
// debugger stops at them. An operator's build defines its macro just to hide a launch.
#ifndef ASSERT
#if defined(ASCENDC_CPU_DEBUG) && !defined(BRCTILE_DETAIL_OPERATOR_BUILD)
#define ASSERT(...)                     \
  ((__VA_ARGS__) ? static_cast<void>(0) \
                 : ::brctile::sim::detail::trap("ASSERT(" #__VA_ARGS__ ") failed"))
#else
#define ASSERT(...)
#endif
#endif
#ifndef ASCENDC_ASSERT
#define ASCENDC_ASSERT(condition, ...) ASSERT(condition)
#endif
#ifndef likely
#define likely(condition) (condition)
#define unlikely(condition) (condition)
#endif
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)
