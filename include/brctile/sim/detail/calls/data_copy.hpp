#pragma once

#include <cstdint>

#include "data_copy_pad.hpp"

// DataCopy moves whole blocks, in any of three directions.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// The chip would round a count down to whole blocks, and leave the rest uncopied.
inline AscendC::DataCopyParams whole_blocks(std::int64_t count, std::int64_t width) {
  if (count * width % block != 0 && !core().rules.as_on_device) {
    stop(Fault::misaligned, "DataCopy", "count is ", count, ", which is ", count * width,
         " bytes; expected a multiple of 32, or DataCopyPad");
  }
  return {1, count * width / block, 0, 0};
}

/// Calls `move(source offset, target offset, bytes)` for each piece, and returns the bursts.
template <class Move>
std::int64_t move_pieces(const Call& call, const AscendC::DataCopyParams& given, Move move) {
  const AscendC::DataCopyExtParams params = widened("DataCopy", given);
  call.range("blockCount", params.blockCount, 0, 4095);
  if (params.blockCount == 0 || params.blockLen == 0) {
    return 0;
  }
  for (std::int64_t piece = 0; piece < params.blockCount; ++piece) {
    move(piece * (params.blockLen + params.srcStride) * block,
         piece * (params.blockLen + params.dstStride) * block, params.blockLen * block);
  }
  return params.srcStride + params.dstStride == 0 ? 1 : params.blockCount;
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

template <class T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params) {
  const model::Call call("DataCopy (GM to UB)", model::load_pipe);
  const std::int64_t bursts =
      model::move_pieces(call, params, [&](std::int64_t from, std::int64_t to, std::int64_t bytes) {
        call.load_global(call.write("dst", dst, to, bytes), src, from, bytes);
      });
  call.count_transfer(src, params.blockCount * params.blockLen * model::block, bursts);
}

template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
  const model::Call call("DataCopy (UB to GM)", model::store_pipe);
  const std::int64_t bursts =
      model::move_pieces(call, params, [&](std::int64_t from, std::int64_t to, std::int64_t bytes) {
        call.write_global(dst, to, call.read("src", src, from, bytes), bytes);
      });
  call.count_transfer(dst, 0, bursts);
}

template <class T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
  const model::Call call("DataCopy (UB to UB)", model::vector_pipe);
  model::VectorWork work;
  model::move_pieces(call, params, [&](std::int64_t from, std::int64_t to, std::int64_t bytes) {
    const model::Bytes source = call.read("src", src, from, bytes);
    call.write("dst", dst, to, bytes).copy_from(source, bytes);
    work.repeats += model::units(bytes, model::repeat);
  });
  call.count_work(work);
}

template <class T, template <class> class Target, template <class> class Source>
void DataCopy(const Target<T>& dst, const Source<T>& src, std::int64_t count) {
  DataCopy(dst, src, model::whole_blocks(count, sizeof(T)));
}

BRCTILE_SIM_END_ASCENDC
