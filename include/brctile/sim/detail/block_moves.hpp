#pragma once

#include <algorithm>
#include <cstdint>

#include "masks.hpp"

// Vector calls that address UB by repeats and blocks: Copy, Brcb and the strided Duplicate.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// Both are pitches, in blocks.
struct Strides {
  std::int64_t of_block = 0;
  std::int64_t of_repeat = 0;

  [[nodiscard]] std::int64_t offset(std::int64_t repeat_index, std::int64_t byte) const {
    return block * (repeat_index * of_repeat + byte / block * of_block);
  }
};

/// Writes the masked lanes of each repeat. `source(repeat, byte, bytes)` gives a piece's data; a
/// piece is one block, or with `whole_repeats` all of a repeat.
template <class Source>
void write_repeats(const Call& call, Region dst, Strides strides, std::int64_t repeats,
                   std::int64_t width, bool whole_repeats, Source source) {
  const ActiveLanes lanes(width);
  const std::int64_t bytes = lanes.end() * width;
  const std::int64_t piece = whole_repeats ? bytes : block;
  for (std::int64_t index = 0; index < repeats; ++index) {
    for (std::int64_t start = 0; start < bytes; start += piece) {
      const std::int64_t size = std::min(piece, bytes - start);
      const Bytes from = source(index, start, size);
      const Bytes to = call.write("dst", dst, strides.offset(index, start), size);
      if (!lanes.has_gaps()) {
        to.copy_from(from, size);
        continue;
      }
      for (std::int64_t byte = 0; byte < size; byte += width) {
        if (lanes.has((start + byte) / width)) {
          (to + byte).copy_from(from + byte, width);
        }
      }
    }
  }
  call.count_cycles(repeats * units(bytes, repeat));
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

struct CopyRepeatParams {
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
  BrcbRepeatParams(std::int64_t dst_block, std::int64_t dst_repeat)
      : dstBlkStride(dst_block), dstRepStride(dst_repeat) {}

  std::int64_t dstBlkStride;
  std::int64_t dstRepStride;
};

/// `Mask` is a lane count or two words of bits. In counter mode the count is that of each repeat.
template <class T, bool SetsMask = true, class Mask>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, [[maybe_unused]] Mask mask,
          std::int64_t repeats, const CopyRepeatParams& params) {
  const model::Call call("Copy", model::vector_pipe);
  call.types<T>(model::vector_types, model::vector_types);
  call.size("repeatTime", repeats, 255);
  call.range("dstStride", params.dstStride, 1, 65535);
  call.range("srcStride", params.srcStride, 0, 65535);
  call.range("dstRepeatSize", params.dstRepeatSize, 0, 4095);
  call.range("srcRepeatSize", params.srcRepeatSize, 0, 4095);
  if constexpr (SetsMask) {
    model::set_mask("Copy", mask, sizeof(T));
  } else if (call.state().counter_mode) {
    call.range("the counter mask", static_cast<std::int64_t>(call.state().mask[0]), 1,
               model::below_power_of_two(32));
  }
  const model::Strides from{params.srcStride, params.srcRepeatSize};
  model::write_repeats(call, dst, {params.dstStride, params.dstRepeatSize}, repeats, sizeof(T),
                       params.dstStride == 1 && params.srcStride == 1,
                       [&](std::int64_t index, std::int64_t byte, std::int64_t bytes) {
                         return call.read("src", src, from.offset(index, byte), bytes);
                       });
}

template <class T, class Mask>
void Duplicate(const LocalTensor<T>& dst, const T& value, Mask mask, std::int64_t repeats,
               std::int64_t block_stride, std::int64_t repeat_stride) {
  const model::Call call("Duplicate", model::vector_pipe);
  call.types<T>(model::vector_types, model::vector_types);
  call.size("repeatTime", repeats, 255);
  call.range("dstBlockStride", block_stride, 1, 65535);
  call.range("dstRepeatStride", repeat_stride, 0, 255);
  if (call.state().counter_mode) {
    call.fail(model::Fault::mask_mode, "counter mode is not modelled for this form");
  }
  model::set_mask("Duplicate", mask, sizeof(T));
  std::uint8_t data[model::block];
  std::uint8_t undefined[model::block];
  const model::Bytes uniform{data, undefined};
  uniform.put(0, value, true);
  uniform.repeat_start(sizeof(T), model::block);
  model::write_repeats(call, dst, {block_stride, repeat_stride}, repeats, sizeof(T), false,
                       [&](std::int64_t, std::int64_t, std::int64_t) { return uniform; });
}

template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::int64_t repeats,
          const BrcbRepeatParams& params) {
  constexpr std::int64_t width = sizeof(T);
  const model::Call call("Brcb", model::vector_pipe);
  call.types<T>(model::vector_types, model::all_integer_widths);
  call.size("repeatTime", repeats, 255);
  call.range("dstBlkStride", params.dstBlkStride, 1, 65535);
  call.range("dstRepStride", params.dstRepStride, 0, 4095);
  if (call.state().counter_mode) {
    call.fail(model::Fault::mask_mode, "counter mode; expected SetMaskNorm first");
  }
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
  call.count_cycles(repeats);
}

BRCTILE_SIM_END_ASCENDC
