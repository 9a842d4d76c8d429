#pragma once

#include <algorithm>
#include <cstdint>

#include "masks.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// The CPU debugger sizes Gather's source as if each repeat read it, one block after the last.
inline void require_debugger_source(const Call& call, Region source, std::int64_t gathered_bytes) {
  const std::int64_t whole = gathered_bytes / repeat;
  const std::int64_t needed = whole == 0 ? gathered_bytes : (whole - 1) * block + repeat;
  if (needed > source.bytes) {
    call.fail(Fault::out_of_bounds, "src has ", source.bytes, " bytes; the CPU debugger wants ",
              needed);
  }
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
            const LocalTensor<std::uint32_t>& offsets, std::int64_t base_bytes,
            std::int64_t count) {
  constexpr std::int64_t width = sizeof(T);
  constexpr std::int64_t lanes = model::repeat / width;
  const model::Call call = model::start_vector_call<model::rules::Gather, T>();
  call.size("count", count, call.on_3510() ? model::below_power_of_two(32) : 256 * lanes - 1);
  call.range("srcBaseAddr", base_bytes, 0, model::below_power_of_two(32));
  model::require_normal_mask(call);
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
  if (call.state().rules.cpu_debugger) {
    model::require_debugger_source(call, src, count * width);
  }
  const model::Bytes source = call.read("src", src, base_bytes + lowest, highest - lowest + width);
  const model::Bytes target = call.write("dst", dst, 0, count * width);
  for (std::int64_t i = 0; i < count; ++i) {
    (target + i * width).copy_from(source + (table.get<std::uint32_t>(i) - lowest), width);
  }
  // DAV_2201 ends with a masked repeat for the lanes that are left over, and keeps that mask.
  model::restore_mask();
  if (!call.on_3510() && count % lanes != 0) {
    model::set_mask("Gather", count % lanes, width);
  }
  call.count_work({model::units(count, lanes), width},
                  count / lanes * model::units(lanes, 5) + model::units(count % lanes, 5));
}

BRCTILE_SIM_END_ASCENDC
