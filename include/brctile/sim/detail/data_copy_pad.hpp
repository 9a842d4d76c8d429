#pragma once

#include <cstdint>

#include "tensors.hpp"

BRCTILE_SIM_BEGIN_ASCENDC

// Parameter structs have wide fields here, so that a value is checked before it could wrap.

struct DataCopyExtParams {
  DataCopyExtParams() = default;
  DataCopyExtParams(std::int64_t count, std::int64_t bytes, std::int64_t source_gap,
                    std::int64_t target_gap, std::int64_t reserved)
      : blockCount(count),
        blockLen(bytes),
        srcStride(source_gap),
        dstStride(target_gap),
        rsv(reserved) {}

  std::int64_t blockCount = 1;
  std::int64_t blockLen = 0;
  std::int64_t srcStride = 0;
  std::int64_t dstStride = 0;
  std::int64_t rsv = 0;
};

template <class T>
struct DataCopyPadExtParams {
  bool isPad = false;
  std::int64_t leftPadding = 0;
  std::int64_t rightPadding = 0;
  T paddingValue{};
};

BRCTILE_SIM_END_ASCENDC

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

template <class T>
void check_pad_rows(const Call& call, const AscendC::DataCopyExtParams& params) {
  call.types<T>(dma_types, dma_types | set_of<bool>);
  call.range("blockCount", params.blockCount, 0, 4095);
  call.range("blockLen", params.blockLen, 0, below_power_of_two(21));
  if (params.blockLen % std::int64_t{sizeof(T)} != 0) {
    call.fail(Fault::misaligned, "blockLen is ", params.blockLen, "; expected a multiple of ",
              sizeof(T));
  }
}

inline void count_bursts(const Call& call, const AscendC::DataCopyExtParams& params,
                         std::int64_t ub_pitch, std::int64_t global_gap) {
  const bool one_run = ub_pitch == params.blockLen && global_gap == 0;
  call.state().counters->gm_bursts += one_run ? 1 : params.blockCount;
}

/// Fills a whole UB row; the data is then copied over it.
template <class T>
void fill_row(const Call& call, Bytes row, std::int64_t bytes, const std::uint8_t* first_element,
              const AscendC::DataCopyPadExtParams<T>& pad) {
  const bool padded = pad.leftPadding != 0 || pad.rightPadding != 0;
  if (pad.isPad && (padded || call.on_3510())) {
    row.put(0, pad.paddingValue, true);
  } else if (!pad.isPad && !padded && sizeof(T) < 8) {  // 8-byte elements move as two words.
    row.set(first_element, sizeof(T));
  } else {
    row.spoil(sizeof(T));
  }
  row.repeat_start(sizeof(T), bytes);
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyExtParams& params, const DataCopyPadExtParams<T>& pad) {
  constexpr std::int64_t width = sizeof(T);
  const model::Call call("DataCopyPad (GM to UB)", model::load_pipe);
  model::check_pad_rows<T>(call, params);
  call.range("srcStride", params.srcStride, call.on_3510() ? -params.blockLen : 0,
             model::below_power_of_two(call.on_3510() ? 39 : 32));
  call.range("dstStride", params.dstStride, 0, model::below_power_of_two(call.on_3510() ? 16 : 32));
  call.range("leftPadding", pad.leftPadding, 0, model::block / width);
  call.range("rightPadding", pad.rightPadding, 0, model::block / width);
  if constexpr (width == 8) {
    call.range("paddingValue", model::same_bits<std::int64_t>(pad.paddingValue), 0, 0);
  }
  if (!call.on_3510() && dst.position() == TPosition::VECCALC) {
    call.fail(model::Fault::unsupported, "dst is in VECCALC; expected VECIN or VECOUT");
  }
  if (params.blockCount == 0 || params.blockLen == 0) {
    return;
  }
  const std::int64_t left = pad.leftPadding * width;
  const std::int64_t row_bytes =
      model::round_up(left + params.blockLen + pad.rightPadding * width, model::block);
  const std::int64_t pitch = row_bytes + params.dstStride * model::block;
  // Only the last block needs filling, unless there is padding that may reach further.
  const std::int64_t fill_from = left + pad.rightPadding == 0 ? row_bytes - model::block : 0;
  for (std::int64_t row = 0; row < params.blockCount; ++row) {
    const std::uint8_t* source =
        call.read_global(src, row * (params.blockLen + params.srcStride), params.blockLen);
    const model::Bytes target = call.write("dst", dst, row * pitch, row_bytes);
    model::fill_row(call, target + fill_from, row_bytes - fill_from, source, pad);
    (target + left).set(source, params.blockLen);
  }
  call.state().counters->gm_read_bytes += params.blockCount * params.blockLen;
  model::count_bursts(call, params, pitch, params.srcStride);
}

template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyExtParams& params) {
  const model::Call call("DataCopyPad (UB to GM)", model::store_pipe);
  model::check_pad_rows<T>(call, params);
  call.range("srcStride", params.srcStride, 0, model::below_power_of_two(call.on_3510() ? 16 : 32));
  call.range("dstStride", params.dstStride, 0, model::below_power_of_two(call.on_3510() ? 40 : 32));
  if (src.position() == TPosition::VECCALC) {
    call.fail(model::Fault::unsupported, "src is in VECCALC; expected VECIN or VECOUT");
  }
  if (params.blockCount == 0 || params.blockLen == 0) {
    return;
  }
  const std::int64_t pitch =
      model::round_up(params.blockLen, model::block) + params.srcStride * model::block;
  for (std::int64_t row = 0; row < params.blockCount; ++row) {
    call.write_global(dst, row * (params.blockLen + params.dstStride),
                      call.read("src", src, row * pitch, params.blockLen), params.blockLen);
  }
  model::count_bursts(call, params, pitch, params.dstStride);
}

BRCTILE_SIM_END_ASCENDC
