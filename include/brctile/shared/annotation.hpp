#pragma once

// Marks kernel-side functions. Define it first to use another annotation.
#ifndef BRCTILE_DEVICE
#ifdef __aicore__
#define BRCTILE_DEVICE __aicore__ inline
#else
#define BRCTILE_DEVICE inline
#endif
#endif

// Marks functions that both the planner and the kernel call. A direct launch has both in one file.
// The vendor's headers name this mark, but the planner may be included before them. It is then
// spelled out: for the vendor's compiler, or for Clang's CUDA mode, which can stand in for it.
#if defined(__aicore__) && defined(__clang__) && !defined(__host_aicore__)
#if __has_attribute(cce_host)
#define BRCTILE_DETAIL_SHARED __attribute__((cce_host)) BRCTILE_DEVICE constexpr
#elif defined(__CUDA__)
#define BRCTILE_DETAIL_SHARED __attribute__((host)) BRCTILE_DEVICE constexpr
#endif
#endif
#ifdef __host_aicore__
#define BRCTILE_DETAIL_SHARED __host_aicore__ constexpr
#elif !defined(BRCTILE_DETAIL_SHARED)
#define BRCTILE_DETAIL_SHARED BRCTILE_DEVICE constexpr
#endif

// Keeps rarely used code out of the tile loop, and so out of the instruction cache.
#if defined(__GNUC__) || defined(__clang__)
#define BRCTILE_DETAIL_OUT_OF_LINE __attribute__((noinline))
#else
#define BRCTILE_DETAIL_OUT_OF_LINE
#endif

// Keeps the tile loop free of calls. It makes each kernel slower to compile, so a build without
// inlining leaves it out.
#ifndef BRCTILE_DETAIL_IN_LINE
#if (defined(__GNUC__) || defined(__clang__)) && !defined(__NO_INLINE__)
#define BRCTILE_DETAIL_IN_LINE __attribute__((always_inline))
#else
#define BRCTILE_DETAIL_IN_LINE
#endif
#endif

// For a loop over a kernel's few tensors. Clang unrolls such a loop unasked.
#if !defined(__clang__) && defined(__GNUC__) && __GNUC__ >= 8
#define BRCTILE_DETAIL_UNROLL _Pragma("GCC unroll 4")
#else
#define BRCTILE_DETAIL_UNROLL
#endif
