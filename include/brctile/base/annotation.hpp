#pragma once

// The vendor's headers define __aicore__ and __host_aicore__ if its compiler has not. A direct
// launch may include the planner before those headers, so the marks are spelled out for that case.
#if defined(__CCE__) && !defined(ASCENDC_CPU_DEBUG)
#define BRCTILE_DETAIL_NEEDS_MARKS 1
#else
#define BRCTILE_DETAIL_NEEDS_MARKS 0
#endif

// Marks kernel-side functions. Define it first to use another annotation.
#ifndef BRCTILE_DEVICE
#ifdef __aicore__
#define BRCTILE_DEVICE __aicore__ inline
#elif BRCTILE_DETAIL_NEEDS_MARKS
#define BRCTILE_DEVICE [aicore] inline
#else
#define BRCTILE_DEVICE inline
#endif
#endif

// Marks functions that both the planner and the kernel call. A direct launch has both in one file.
#ifdef __host_aicore__
#define BRCTILE_DETAIL_SHARED __host_aicore__ constexpr
#elif BRCTILE_DETAIL_NEEDS_MARKS
#define BRCTILE_DETAIL_SHARED [ host, aicore ] constexpr
#else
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
