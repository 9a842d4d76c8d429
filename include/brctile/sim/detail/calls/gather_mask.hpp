#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "lanes.hpp"

BRCTILE_SIM_BEGIN_ASCENDC

struct GatherMaskParams {
  std::int64_t src0BlockStride = 1;
  std::int64_t repeatTimes = 0;
  std::int64_t src0RepeatStride = 8;
  std::int64_t src1RepeatStride = 8;
};

BRCTILE_SIM_END_ASCENDC

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// Which lanes of a repeat GatherMask keeps: one of the built-in patterns 1 to 7, or bits in UB.
struct KeptLanes {
  std::int64_t built_in = 0;
  Region bits{};
};

/// Calls `keep(lane)` for each lane of one repeat that the pattern keeps.
template <class Keep>
void for_each_kept(const Call& call, const KeptLanes& pattern, std::int64_t bits_offset,
                   std::int64_t lanes, Keep keep) {
  if (pattern.built_in != 0) {
    const std::int64_t step = pattern.built_in == 7 ? 1 : pattern.built_in <= 2 ? 2 : 4;
    for (std::int64_t lane = (pattern.built_in - (step == 4 ? 3 : 1)) % step; lane < lanes;
         lane += step) {
      keep(lane);
    }
    return;
  }
  const Bytes bits = call.read("src1Pattern", pattern.bits, bits_offset, units(lanes, 8));
  for (std::int64_t lane = 0; lane < lanes; ++lane) {
    if (!bits.bit_is_defined(lane)) {
      call.fail(Fault::undefined_data, "bit ", lane, " of src1Pattern is undefined");
    }
    if (bits.bit(lane)) {
      keep(lane);
    }
  }
}

/// Packs the kept lanes of every repeat densely into `dst`, and returns how many there are.
template <std::int64_t Width>
std::uint64_t gather_mask(const Call& call, Region dst, Region src, const KeptLanes& pattern,
                          bool counted, std::int64_t mask,
                          const AscendC::GatherMaskParams& params) {
  call.range("src0BlockStride", params.src0BlockStride, 0, 255);
  call.size("repeatTimes", params.repeatTimes, 65535);
  call.range("src0RepeatStride", params.src0RepeatStride, 0, 65535);
  call.range("src1RepeatStride", params.src1RepeatStride, 0, 255);
  if (counted) {
    call.range("mask", mask, 1, below_power_of_two(32));
    call.range("the bytes of one repeat", mask * Width, 1, call.state().ub_bytes);
  }
  const std::int64_t lanes = counted ? mask : repeat / Width;
  const Strides strides{params.src0BlockStride, params.src0RepeatStride};
  const std::int64_t reach =
      std::max(strides.offset(0, lanes * Width - 1) + 1, std::min(lanes * Width, block));
  // The result is collected apart, because the vendor's own example compacts a tensor in place.
  // It may outgrow dst by one repeat, and the write then reports that.
  const std::int64_t capacity =
      std::min(params.repeatTimes * lanes * Width, dst.bytes + lanes * Width);
  std::vector<std::uint8_t> memory(static_cast<std::size_t>(2 * capacity));
  const Bytes packed{memory.data(), memory.data() + capacity};
  std::int64_t bytes = 0;
  for (std::int64_t index = 0; index < params.repeatTimes && bytes <= dst.bytes; ++index) {
    const Bytes row = call.read("src0", src, strides.offset(index, 0), reach);
    if (pattern.built_in == 7 && strides.of_block == 1) {
      (packed + bytes).copy_from(row, reach);
      bytes += reach;
      continue;
    }
    for_each_kept(call, pattern, index * params.src1RepeatStride * block, lanes,
                  [&](std::int64_t lane) {
                    (packed + bytes).copy_from(row + strides.offset(0, lane * Width), Width);
                    bytes += Width;
                  });
  }
  const Bytes target = call.write("dst", dst, 0, round_up(bytes, block));
  (target + bytes).spoil(round_up(bytes, block) - bytes);
  if (bytes != 0) {
    target.copy_from(packed, bytes);
  }
  restore_mask();
  // DAV_2201 puts `mask` in the mask register as it is, and leaves it there.
  if (!call.on_3510()) {
    call.state().mask[0] = static_cast<std::uint64_t>(mask);
    call.state().mask[1] = 0;
  }
  // It takes a cycle for each half of a repeat.
  const std::int64_t halves = params.repeatTimes * units(lanes * Width, repeat / 2);
  call.count_work({units(halves, 2), Width}, halves);
  return static_cast<std::uint64_t>(bytes / Width);
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

template <class T>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, std::int64_t pattern,
                bool reduce_mode, std::int64_t mask, const GatherMaskParams& params,
                std::uint64_t& kept) {
  model::Call call = model::start_vector_call<model::rules::GatherMask, T>();
  call.range("src1Pattern", pattern, 1, 7);
  if (pattern != 7 && model::Region(dst).address == model::Region(src0).address) {
    call.allow_in_place();
  }
  kept = model::gather_mask<sizeof(T)>(call, dst, src0, {pattern}, reduce_mode, mask, params);
}

template <class T, class U>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                const LocalTensor<U>& pattern, bool reduce_mode, std::int64_t mask,
                const GatherMaskParams& params, std::uint64_t& kept) {
  static_assert(sizeof(U) == sizeof(T) && std::is_unsigned_v<U>,
                "src1Pattern is unsigned, and as wide as the elements");
  const model::Call call = model::start_vector_call<model::rules::GatherMask, T>();
  kept = model::gather_mask<sizeof(T)>(call, dst, src0, {0, pattern}, reduce_mode, mask, params);
}

BRCTILE_SIM_END_ASCENDC
