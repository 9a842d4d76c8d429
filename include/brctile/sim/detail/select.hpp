#pragma once

#include <cstdint>
#include <functional>

#include "elementwise.hpp"

BRCTILE_SIM_BEGIN_ASCENDC

enum class CMPMODE : std::uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : std::uint8_t {
  VSEL_CMPMASK_SPR,
  VSEL_TENSOR_SCALAR_MODE,
  VSEL_TENSOR_TENSOR_MODE
};

/// Writes one bit a lane, low bit first.
template <class T, class U>
void Compares(const LocalTensor<U>& dst, const LocalTensor<T>& src, T value, CMPMODE mode,
              std::int64_t count) {
  constexpr std::int64_t width = sizeof(T);
  const model::Call call("Compares", model::vector_pipe);
  call.types<T>(model::floats | (mode == CMPMODE::EQ ? model::set_of<std::int32_t> : 0),
                model::all_integer_widths);
  call.types<U>(model::set_of<std::uint8_t>, model::set_of<std::uint8_t>);
  call.size("count", count, model::below_power_of_two(31));
  if (count * width % model::repeat != 0) {
    call.fail(model::Fault::misaligned, "count is ", count, "; expected a multiple of 256 bytes");
  }
  const model::Bytes source = call.read("src0", src, 0, count * width);
  const model::Bytes bits = call.write("dst", dst, 0, count / 8);
  for (std::int64_t i = 0; i < count; ++i) {
    const T lane = source.get<T>(i);
    const bool equal = std::equal_to<>()(lane, value);
    const bool outcomes[] = {lane < value,  value < lane,  equal,
                             lane <= value, lane >= value, !equal};
    if (i % 8 == 0) {
      bits.put<std::uint8_t>(i / 8, 0, true);
    }
    const auto bit = static_cast<std::uint8_t>(1U << (i % 8));
    bits.data[i / 8] |= outcomes[static_cast<int>(mode)] ? bit : 0;
    bits.undefined[i / 8] |= source.is_defined<T>(i) ? 0 : bit;
  }
  model::restore_mask();
}

/// Only the tensor-tensor mode is modelled.
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& mask, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, std::int64_t count) {
  constexpr std::int64_t width = sizeof(T);
  constexpr std::int64_t scratch_on_2201 = 8192;
  model::Call call("Select", model::vector_pipe);
  call.types<T>(model::floats, model::all_integer_widths);
  call.range("selMode", static_cast<int>(mode), 2, 2);
  call.size("count", count, model::below_power_of_two(31));
  call.use_spare_ub(call.on_3510() ? 0 : scratch_on_2201);
  const model::Bytes bits = call.read("selMask", mask, 0, model::units(count, 8));
  const std::int64_t mask_offset = model::Region(mask).address - model::Region(dst).address;
  if (mask_offset < count * width && -mask_offset < model::units(count, 8)) {
    call.fail(model::Fault::overlap, "selMask overlaps dst");
  }
  call.allow_in_place();
  const model::Bytes sources[] = {model::read_lanes(call, "src1", dst, src1, count),
                                  model::read_lanes(call, "src0", dst, src0, count)};
  const model::Bytes target = call.write("dst", dst, 0, count * width);
  for (std::int64_t i = 0; i < count; ++i) {
    const model::Bytes chosen = sources[bits.data[i / 8] >> (i % 8) & 1];
    target.put(i, chosen.get<T>(i),
               chosen.is_defined<T>(i) && (bits.undefined[i / 8] >> (i % 8) & 1) == 0);
  }
  model::restore_mask();
}

BRCTILE_SIM_END_ASCENDC
