#pragma once

#include <cstdint>

#include "lanes.hpp"

BRCTILE_SIM_BEGIN_ASCENDC

inline constexpr std::int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;

struct TransDataTo5HDParams {
  TransDataTo5HDParams() = default;
  TransDataTo5HDParams(bool dst_high_half, bool src_high_half, std::int64_t repeats,
                       std::int64_t dst_stride, std::int64_t src_stride)
      : dstHighHalf(dst_high_half),
        srcHighHalf(src_high_half),
        repeatTimes(repeats),
        dstRepStride(dst_stride),
        srcRepStride(src_stride) {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  std::int64_t repeatTimes = 1;
  std::int64_t dstRepStride = 0;
  std::int64_t srcRepStride = 0;
};

BRCTILE_SIM_END_ASCENDC

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

inline constexpr int list_size = AscendC::NCHW_CONV_ADDR_LIST_SIZE;

/// In each repeat, element i of source block j becomes element j of result i. A result has 16
/// elements, which take half a block, one block or two blocks of `targets`.
template <std::int64_t Width>
void transpose_blocks(const Call& call, const Region (&targets)[list_size],
                      const Region (&sources)[list_size],
                      const AscendC::TransDataTo5HDParams& params) {
  call.range("repeatTimes", params.repeatTimes, 0, 255);
  call.range("dstRepStride", params.dstRepStride, 0, 65535);
  call.range("srcRepStride", params.srcRepStride, 0, 65535);
  call.range("dstHighHalf", params.dstHighHalf ? 1 : 0, 0, Width == 1 ? 1 : 0);
  call.range("srcHighHalf", params.srcHighHalf ? 1 : 0, 0, Width == 1 ? 1 : 0);
  constexpr std::int64_t bytes = Width == 1 ? block / 2 : block;  // Of each address.
  constexpr std::int64_t lanes = bytes / Width;
  // A single repeat does not start at the addresses, but one stride after them.
  const std::int64_t first = params.repeatTimes == 1 ? 1 : 0;
  for (std::int64_t index = first; index < first + params.repeatTimes; ++index) {
    const std::int64_t from =
        index * params.srcRepStride * block + (params.srcHighHalf ? bytes : 0);
    const std::int64_t to = index * params.dstRepStride * block + (params.dstHighHalf ? bytes : 0);
    Bytes read[list_size];
    for (int i = 0; i < list_size; ++i) {
      read[i] = call.read("srcList", sources[i], from, bytes);
    }
    for (int i = 0; i < list_size; ++i) {
      const Bytes written = call.write("dstList", targets[i], to, bytes);
      for (std::int64_t lane = 0; lane < lanes; ++lane) {
        const std::int64_t position = i * lanes + lane;
        (written + lane * Width)
            .copy_from(read[position % list_size] + position / list_size * Width, Width);
      }
    }
  }
  // The work of a repeat is two repeats of 256 B, or one for single bytes.
  call.count_work({params.repeatTimes * list_size * bytes / repeat, Width});
}

/// `region_of(call, entry)` gives the UB from an entry of a list to the end of its tensor.
template <class T, class Entry, class RegionOf>
void transpose_lists(const Entry* dst_list, const Entry* src_list,
                     const AscendC::TransDataTo5HDParams& params, RegionOf region_of) {
  const Call call = start_vector_call<rules::TransDataTo5HD, T>();
  Region targets[list_size];
  Region sources[list_size];
  for (int i = 0; i < list_size; ++i) {
    targets[i] = region_of(call, dst_list[i]);
    sources[i] = region_of(call, src_list[i]);
  }
  if constexpr (sizeof(T) <= 4) {
    transpose_blocks<sizeof(T)>(call, targets, sources, params);
  }
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

template <class T>
void TransDataTo5HD(const LocalTensor<T> (&dst_list)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&src_list)[NCHW_CONV_ADDR_LIST_SIZE],
                    const TransDataTo5HDParams& params) {
  model::transpose_lists<T>(dst_list, src_list, params,
                            [](const model::Call&, model::Region tensor) { return tensor; });
}

/// Each list has 16 addresses from GetPhyAddr.
template <class T>
void TransDataTo5HD(std::uint64_t* dst_list, std::uint64_t* src_list,
                    const TransDataTo5HDParams& params) {
  model::transpose_lists<T>(
      dst_list, src_list, params, [](const model::Call& call, std::uint64_t pointer) {
        const model::Pointee at = call.pointee(pointer);
        return model::Region{at.tensor.address + at.offset, at.tensor.bytes - at.offset,
                             at.tensor.read_only};
      });
}

BRCTILE_SIM_END_ASCENDC
