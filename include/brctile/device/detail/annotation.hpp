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
#ifdef __host_aicore__
#define BRCTILE_DETAIL_SHARED __host_aicore__ constexpr
#else
#define BRCTILE_DETAIL_SHARED BRCTILE_DEVICE constexpr
#endif

// Keeps rarely used code out of the tile loop, and so out of the instruction cache.
#if defined(__GNUC__) || defined(__clang__)
#define BRCTILE_DETAIL_OUT_OF_LINE __attribute__((noinline))
#else
#define BRCTILE_DETAIL_OUT_OF_LINE
#endif
