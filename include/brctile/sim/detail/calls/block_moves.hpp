#pragma once

#include <algorithm>
#include <cstdint>

#include "arithmetic.hpp"
#include "lanes.hpp"
#include "sync.hpp"

// Vector calls that copy or fill without computing.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// The CPU debugger reads a counter mask as a total, spread over repeats of 256 B.
inline void require_debugger_room(const Call& call, const char* argument, Region tensor,
                                  Strides strides, std::int64_t width) {
  const std::int64_t bytes = static_cast<std::int64_t>(call.state().mask[0]) * width;
  const std::int64_t whole = bytes / repeat;
  const std::int64_t needed =
      std::max(whole == 0 ? 0 : strides.offset(whole - 1, repeat - 1) + 1,
               bytes % repeat == 0 ? 0 : strides.offset(whole, bytes % repeat - 1) + 1);
  if (needed > tensor.bytes) {
    call.fail(Fault::out_of_bounds, argument, " has ", tensor.bytes,
              " bytes; the CPU debugger wants ", needed);
  }
}

/// Copies the masked lanes of each repeat.
inline void copy_repeats(const Call& call, Region dst, Strides strides, Region src,
                         Strides source_strides, std::int64_t repeats, std::int64_t width) {
  const ActiveLanes lanes(width);
  const std::int64_t bytes = lanes.end() * width;
  // A repeat is done in one piece if it is dense, or if it spreads one block.
  const bool spreads = source_strides.of_block == 0 && strides.of_block == 1 && !lanes.has_gaps();
  const bool dense = source_strides.of_block == 1 && strides.of_block == 1;
  const std::int64_t piece = dense || spreads ? bytes : block;
  for (std::int64_t index = 0; index < repeats; ++index) {
    for (std::int64_t start = 0; start < bytes; start += piece) {
      const std::int64_t size = std::min(piece, bytes - start);
      const std::int64_t period = spreads ? std::min(size, block) : size;
      const Bytes from = call.read("src", src, source_strides.offset(index, start), period);
      const Bytes to = call.write("dst", dst, strides.offset(index, start), size);
      if (!lanes.has_gaps()) {
        to.copy_from(from, period);
        to.repeat_start(period, size);
        continue;
      }
      for (std::int64_t byte = 0; byte < size; byte += width) {
        if (lanes.has((start + byte) / width)) {
          (to + byte).copy_from(from + byte, width);
        }
      }
    }
  }
  call.count_work({repeats * units(bytes, repeat)});
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

struct CopyRepeatParams {
  CopyRepeatParams() : CopyRepeatParams(1, 1, 8, 8) {}
  CopyRepeatParams(std::int64_t dst_block, std::int64_t src_block, std::int64_t dst_repeat,
                   std::int64_t src_repeat)
      : dstStride(dst_block),
        srcStride(src_block),
        dstRepeatSize(dst_repeat),
        srcRepeatSize(src_repeat) {}

  std::int64_t dstStride;
  std::int64_t srcStride;
  std::int64_t dstRepeatSize;
  std::int64_t srcRepeatSize;
};

struct BrcbRepeatParams {
  BrcbRepeatParams() : BrcbRepeatParams(1, 8) {}
  BrcbRepeatParams(std::int64_t dst_block, std::int64_t dst_repeat)
      : dstBlkStride(dst_block), dstRepStride(dst_repeat) {}

  std::int64_t dstBlkStride;
  std::int64_t dstRepStride;
};

/// In counter mode the mask is the lane count of each repeat.
template <class T, bool SetsMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, [[maybe_unused]] model::Mask mask,
          std::int64_t repeats, const CopyRepeatParams& params) {
  const model::Call call = model::start_vector_call<model::rules::Copy, T>();
  call.size("repeatTime", repeats, 255);
  call.range("dstStride", params.dstStride, 1, 65535);
  call.range("srcStride", params.srcStride, 0, 65535);
  call.range("dstRepeatSize", params.dstRepeatSize, 0, 4095);
  call.range("srcRepeatSize", params.srcRepeatSize, 0, 4095);
  if constexpr (SetsMask) {
    mask.set("Copy", sizeof(T));
  } else if (call.state().counter_mode) {
    call.range("the counter mask", static_cast<std::int64_t>(call.state().mask[0]), 1,
               model::below_power_of_two(32));
  }
  const model::Strides from{params.srcStride, params.srcRepeatSize};
  const model::Strides to{params.dstStride, params.dstRepeatSize};
  if (call.state().rules.cpu_debugger && call.state().counter_mode) {
    model::require_debugger_room(call, "dst", dst, to, sizeof(T));
    model::require_debugger_room(call, "src", src, from, sizeof(T));
  }
  model::copy_repeats(call, dst, to, src, from, repeats, sizeof(T));
}

template <class T>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::int64_t count) {
  model::Call call = model::start_vector_call<model::rules::CopyByCount, T>();
  model::map_lanes<T, T>(call, model::by_count(call, count), {dst}, [](T lane) { return lane; },
                         {src});
}

template <class T>
void Duplicate(const LocalTensor<T>& dst, const T& value, std::int64_t count) {
  model::Call call = model::start_vector_call<model::rules::Duplicate, T>();
  model::map_lanes<T>(call, model::by_count(call, count), {dst}, [value] { return value; });
}

template <class T, bool SetsMask = true>
void Duplicate(const LocalTensor<T>& dst, const T& value, model::Mask mask, std::int64_t repeats,
               std::int64_t block_stride, std::int64_t repeat_stride) {
  model::Call call = model::start_vector_call<model::rules::Duplicate, T>();
  model::map_lanes<T>(
      call, model::by_repeats(call, SetsMask, mask, repeats, sizeof(T)),
      {dst, model::checked_strides(call, "dst", block_stride, repeat_stride, 65535)},
      [value] { return value; });
}

/// DAV_2201 writes the first block from the scalar pipe, without waiting for the vector pipe.
template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, const T& first, std::int64_t count) {
  if (!model::follows_3510(model::core().arch)) {
    for (std::uint32_t i = 0; i < std::min(count, model::block / std::int64_t{sizeof(T)}); ++i) {
      dst.SetValue(i, first);
    }
    model::core().pipes.order(model::scalar_pipe, model::vector_pipe);
  }
  model::Call call = model::start_vector_call<model::rules::CreateVecIndex, T>();
  std::int64_t index = 0;
  model::map_lanes<T>(call, model::by_count(call, count), {dst},
                      [&] { return static_cast<T>(first + index++); });
}

/// dst[i] = first + i * step. It starts on the scalar pipe, like CreateVecIndex.
template <class T>
void Arange(const LocalTensor<T>& dst, const T& first, const T& step, std::int64_t count) {
  CreateVecIndex(dst, T(0), count);
  PipeBarrier<PIPE_V>();
  Muls(dst, dst, step, count);
  PipeBarrier<PIPE_V>();
  Adds(dst, dst, first, count);
}

/// The older name.
template <class T>
void ArithProgression(const LocalTensor<T>& dst, const T& first, const T& step,
                      std::int64_t count) {
  Arange(dst, first, step, count);
}

template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::int64_t repeats,
          const BrcbRepeatParams& params) {
  constexpr std::int64_t width = sizeof(T);
  const model::Call call = model::start_vector_call<model::rules::Brcb, T>();
  call.size("repeatTime", repeats, 255);
  call.range("dstBlkStride", params.dstBlkStride, 1, 65535);
  call.range("dstRepStride", params.dstRepStride, 0, 4095);
  model::require_normal_mask(call);
  const model::Bytes source = call.read("src", src, 0, 8 * repeats * width);
  const model::Strides strides{params.dstBlkStride, params.dstRepStride};
  for (std::int64_t i = 0; i < 8 * repeats; ++i) {
    const model::Bytes target =
        call.write("dst", dst, strides.offset(i / 8, i % 8 * model::block), model::block);
    for (std::int64_t byte = 0; byte < model::block; byte += width) {
      (target + byte).copy_from(source + i * width, width);
    }
  }
  ResetMask();
  call.count_work({repeats});
}

BRCTILE_SIM_END_ASCENDC
