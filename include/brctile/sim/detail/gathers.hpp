#pragma once

#include <algorithm>
#include <cstdint>

#include "masks.hpp"

BRCTILE_SIM_BEGIN_ASCENDC

struct GatherMaskParams {
  std::int64_t src0BlockStride = 1;
  std::int64_t repeatTimes = 0;
  std::int64_t src0RepeatStride = 8;
  std::int64_t src1RepeatStride = 8;
};

/// Only pattern 7, which keeps every lane, is modelled, and only with block stride 1.
template <class T>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, std::int64_t pattern,
                bool reduce_mode, std::int64_t mask, const GatherMaskParams& params,
                std::uint64_t& kept) {
  constexpr std::int64_t width = sizeof(T);
  const model::Call call("GatherMask", model::vector_pipe);
  call.types<T>(model::vector_types, model::vector_types | model::byte_integers);
  call.range("src1Pattern", pattern, 7, 7);
  call.range("src0BlockStride", params.src0BlockStride, 1, 1);
  call.size("repeatTimes", params.repeatTimes, 65535);
  call.range("src0RepeatStride", params.src0RepeatStride, 0, 65535);
  if (reduce_mode) {
    call.range("mask", mask, 1, model::below_power_of_two(32));
  }
  const std::int64_t row_bytes = reduce_mode ? mask * width : model::repeat;
  const std::int64_t bytes = params.repeatTimes * row_bytes;
  const model::Bytes target = call.write("dst", dst, 0, model::round_up(bytes, model::block));
  for (std::int64_t row = 0; row < params.repeatTimes; ++row) {
    const std::int64_t from = row * params.src0RepeatStride * model::block;
    (target + row * row_bytes).copy_from(call.read("src0", src0, from, row_bytes), row_bytes);
  }
  (target + bytes).spoil(model::round_up(bytes, model::block) - bytes);
  kept = static_cast<std::uint64_t>(bytes / width);
  model::restore_mask();
  call.count_cycles(params.repeatTimes * model::units(row_bytes, 128));
}

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
            const LocalTensor<std::uint32_t>& offsets, std::int64_t base_bytes,
            std::int64_t count) {
  constexpr std::int64_t width = sizeof(T);
  constexpr std::int64_t lanes = model::repeat / width;
  const model::Call call("Gather", model::vector_pipe);
  call.types<T>(model::vector_types, model::vector_types | model::byte_integers);
  call.size("count", count, call.on_3510() ? model::below_power_of_two(32) : 256 * lanes - 1);
  call.range("srcBaseAddr", base_bytes, 0, model::below_power_of_two(32));
  if (call.state().counter_mode) {
    call.fail(model::Fault::mask_mode, "counter mode; expected SetMaskNorm first");
  }
  const model::Bytes table = call.read("srcOffset", offsets, 0, count * 4);
  if (const std::int64_t at = table.first_undefined(count * 4); at >= 0) {
    call.fail(model::Fault::undefined_data, "srcOffset[", at / 4, "] is undefined");
  }
  std::uint32_t lowest = count == 0 ? 0 : table.get<std::uint32_t>(0);
  std::uint32_t highest = 0;
  auto any_bits = static_cast<std::uint32_t>(base_bytes);
  for (std::int64_t i = 0; i < count; ++i) {
    const auto offset = table.get<std::uint32_t>(i);
    lowest = std::min(lowest, offset);
    highest = std::max(highest, offset);
    any_bits |= offset;
  }
  if (any_bits % width != 0) {
    call.fail(model::Fault::misaligned, "srcOffset or srcBaseAddr is not a multiple of ", width);
  }
  if (call.on_3510() && width < 4) {
    call.range("srcBaseAddr + srcOffset", base_bytes + highest, 0,
               model::below_power_of_two(15 + width));
  }
  const model::Bytes source = call.read("src", src, base_bytes + lowest, highest - lowest + width);
  const model::Bytes target = call.write("dst", dst, 0, count * width);
  for (std::int64_t i = 0; i < count; ++i) {
    (target + i * width).copy_from(source + (table.get<std::uint32_t>(i) - lowest), width);
  }
  model::restore_mask();
  call.count_cycles(count / lanes * model::units(lanes, 5) + model::units(count % lanes, 5));
}

BRCTILE_SIM_END_ASCENDC
