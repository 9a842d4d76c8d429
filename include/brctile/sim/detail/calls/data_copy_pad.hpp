#pragma once

#include <cstdint>
#include <utility>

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

/// DataCopy counts these lengths and gaps in blocks. DataCopyPad counts them as it does those of
/// `DataCopyExtParams`.
struct DataCopyParams {
  DataCopyParams() : DataCopyParams(1, 0, 0, 0) {}
  DataCopyParams(std::int64_t count, std::int64_t length, std::int64_t source_gap,
                 std::int64_t target_gap)
      : blockCount(count), blockLen(length), srcStride(source_gap), dstStride(target_gap) {}
  std::int64_t blockCount;
  std::int64_t blockLen;
  union {
    std::int64_t srcStride;
    std::int64_t srcGap;
  };
  union {
    std::int64_t dstStride;
    std::int64_t dstGap;
  };
};

using DataCopyPadParams = DataCopyPadExtParams<std::uint64_t>;

BRCTILE_SIM_END_ASCENDC

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// The older struct has 16-bit fields.
inline AscendC::DataCopyExtParams widened(const char* call, const AscendC::DataCopyParams& params) {
  const std::pair<const char*, std::int64_t> fields[] = {{"blockLen", params.blockLen},
                                                         {"srcStride", params.srcStride},
                                                         {"dstStride", params.dstStride}};
  for (const auto& field : fields) {
    if (field.second < 0 || field.second > 65535) {
      stop(Fault::field_range, call, field.first, " is ", field.second, "; expected 0 to 65535");
    }
  }
  return {params.blockCount, params.blockLen, params.srcStride, params.dstStride, 0};
}

template <class T>
void check_pad_rows(const Call& call, const AscendC::DataCopyExtParams& params) {
  call.types<T>(rules::DataCopyPad.support);
  call.range("blockCount", params.blockCount, 0, 4095);
  call.range("blockLen", params.blockLen, 0, below_power_of_two(21));
  if (params.blockLen % std::int64_t{sizeof(T)} != 0) {
    call.fail(Fault::misaligned, "blockLen is ", params.blockLen, "; expected a multiple of ",
              sizeof(T));
  }
}

inline std::int64_t bursts_of(const AscendC::DataCopyExtParams& params, std::int64_t ub_pitch,
                              std::int64_t global_gap) {
  return ub_pitch == params.blockLen && global_gap == 0 ? 1 : params.blockCount;
}

/// Fills the bytes on one side of a row's data.
template <class T>
void fill_padding(const Call& call, Bytes row, std::int64_t bytes, Bytes first_element,
                  const AscendC::DataCopyPadExtParams<T>& pad) {
  if (bytes == 0) {
    return;
  }
  const bool padded = pad.leftPadding != 0 || pad.rightPadding != 0;
  if (pad.isPad && (padded || call.on_3510())) {
    row.put(0, pad.paddingValue, true);
  } else if (!pad.isPad && !padded && sizeof(T) < 8) {  // 8-byte elements move as two words.
    row.copy_from(first_element, sizeof(T));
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
  if (params.blockCount == 0 || params.blockLen == 0) {
    return;
  }
  const std::int64_t left = pad.leftPadding * width;
  const std::int64_t row_bytes =
      model::round_up(left + params.blockLen + pad.rightPadding * width, model::block);
  const std::int64_t pitch = row_bytes + params.dstStride * model::block;
  for (std::int64_t row = 0; row < params.blockCount; ++row) {
    const std::int64_t from = row * (params.blockLen + params.srcStride);
    const model::Bytes target = call.write("dst", dst, row * pitch, row_bytes);
    call.load_global(target + left, src, from, params.blockLen);
    const std::int64_t data_end = left + params.blockLen;
    model::fill_padding(call, target, left, target + left, pad);
    model::fill_padding(call, target + data_end, row_bytes - data_end, target + left, pad);
  }
  call.count_transfer(src, params.blockCount * params.blockLen,
                      model::bursts_of(params, pitch, params.srcStride));
}

template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyExtParams& params) {
  const model::Call call("DataCopyPad (UB to GM)", model::store_pipe);
  model::check_pad_rows<T>(call, params);
  call.range("srcStride", params.srcStride, 0, model::below_power_of_two(call.on_3510() ? 16 : 32));
  call.range("dstStride", params.dstStride, 0, model::below_power_of_two(call.on_3510() ? 40 : 32));
  if (params.blockCount == 0 || params.blockLen == 0) {
    return;
  }
  const std::int64_t pitch =
      model::round_up(params.blockLen, model::block) + params.srcStride * model::block;
  for (std::int64_t row = 0; row < params.blockCount; ++row) {
    call.write_global(dst, row * (params.blockLen + params.dstStride),
                      call.read("src", src, row * pitch, params.blockLen), params.blockLen);
  }
  call.count_transfer(dst, 0, model::bursts_of(params, pitch, params.dstStride));
}

template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                 const DataCopyParams& params, const DataCopyPadParams& pad) {
  if (pad.paddingValue != 0) {
    model::stop(model::Fault::field_range, "DataCopyPad (GM to UB)", "paddingValue is ",
                pad.paddingValue, "; expected 0");
  }
  DataCopyPad(dst, src, model::widened("DataCopyPad (GM to UB)", params),
              DataCopyPadExtParams<T>{pad.isPad, pad.leftPadding, pad.rightPadding, T{}});
}

template <class T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                 const DataCopyParams& params) {
  DataCopyPad(dst, src, model::widened("DataCopyPad (UB to GM)", params));
}

BRCTILE_SIM_END_ASCENDC
