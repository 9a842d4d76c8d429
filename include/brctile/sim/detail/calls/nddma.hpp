#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "../machine/strided_copy.hpp"
#include "tensors.hpp"

BRCTILE_SIM_BEGIN_ASCENDC

/// Index 0 is the innermost axis.
template <std::uint8_t Dim>
struct NdDmaLoopInfo {
  std::uint64_t loopSrcStride[Dim] = {};
  std::uint32_t loopDstStride[Dim] = {};
  std::uint32_t loopSize[Dim] = {};
  std::uint8_t loopLpSize[Dim] = {};
  std::uint8_t loopRpSize[Dim] = {};
};

template <class T, std::uint8_t Dim>
struct NdDmaParams {
  NdDmaLoopInfo<Dim> loopInfo;
  T constantValue;
};

/// A pad size that is not `unsetPad` holds for every axis.
struct NdDmaConfig {
  static constexpr std::uint16_t unsetPad = 0xffff;
  bool isNearestValueMode = false;
  std::uint16_t loopLpSize = unsetPad;
  std::uint16_t loopRpSize = unsetPad;
  bool ascOptimize = false;
};

inline constexpr NdDmaConfig kDefaultNdDmaConfig{};

BRCTILE_SIM_END_ASCENDC

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// The elements from the first that is written to the last. No two loops may interleave.
inline std::int64_t nddma_target_reach(const Call& call, std::vector<CopyAxis> axes) {
  std::sort(axes.begin(), axes.end(),
            [](const CopyAxis& a, const CopyAxis& b) { return a.target_stride < b.target_stride; });
  std::int64_t reach = 1;
  for (const CopyAxis& axis : axes) {
    if (axis.extent > 1 && axis.target_stride < reach) {
      call.fail(Fault::overlap, "loopDstStride is ", axis.target_stride,
                " around loops that cover ", reach, " elements");
    }
    reach += (axis.extent - 1) * axis.target_stride;
  }
  return reach;
}

/// Records each run of the first `rank` axes as read. The bytes that a stride steps over are not
/// read, so another core may write them.
inline void read_runs(const Call& call, GlobalPlace source, const CopyAxis* axes, int rank,
                      std::int64_t width, std::int64_t offset = 0) {
  if (rank == 0 || (rank == 1 && axes[0].source_stride == 1)) {
    static_cast<void>(call.read_global(source, offset, (rank == 0 ? 1 : axes[0].extent) * width));
    return;
  }
  const CopyAxis outer = axes[rank - 1];
  for (std::int64_t i = 0; i < outer.source_extent(); ++i) {
    read_runs(call, source, axes, rank - 1, width, offset + i * outer.source_stride * width);
  }
}

/// Each source element counts once. A burst lasts while both sides are contiguous.
inline void count_nddma(const Call& call, GlobalPlace source, const std::vector<CopyAxis>& axes,
                        std::int64_t width) {
  std::int64_t elems = 1;
  std::int64_t run = 1;
  for (const CopyAxis& axis : axes) {
    elems *= axis.source_extent();
    run *= axis.source_stride == run && axis.target_stride == run ? axis.extent : 1;
  }
  call.count_transfer(source, elems * width, elems / run);
}

inline void copy_by_nddma(const Call& call, Region dst, GlobalPlace src, std::vector<CopyAxis> axes,
                          std::int64_t width) {
  const int doubled = width == 8 ? 1 : 0;  // 8-byte elements move as two words.
  std::int64_t source_reach = 1;
  for (const CopyAxis& axis : axes) {
    call.range("loopSize", axis.extent, 1, below_power_of_two(20));
    call.range("loopSrcStride", axis.source_stride, 0, below_power_of_two(40 - doubled));
    call.range("loopDstStride", axis.target_stride, 0, below_power_of_two(20 - doubled));
    source_reach += (axis.extent - 1) * axis.source_stride;
  }
  call.range("the source's span in elements", source_reach, 1, below_power_of_two(40) / width);
  const std::int64_t target_reach = nddma_target_reach(call, axes);
  const Bytes target = call.write("dst", dst, 0, target_reach * width);
  strided_copy(width, target.data, call.global_span(src, source_reach * width), axes);
  if (src.buffer->output_index >= 0) {  // Only an output has a history.
    read_runs(call, src, axes.data(), static_cast<int>(axes.size()), width);
  }
  count_nddma(call, src, axes, width);

  std::int64_t elems = 1;
  for (CopyAxis& axis : axes) {
    elems *= axis.extent;
    axis.source_stride = 0;
  }
  if (elems == target_reach) {
    std::fill_n(target.undefined, elems * width, 0);
  } else {
    constexpr std::uint8_t defined[8] = {};
    strided_copy(width, target.undefined, defined, axes);
  }
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

inline void NdDmaDci() {
  model::require_3510("NdDmaDci");
  model::core().nddma_cache_fresh = true;
}

template <class T, std::uint8_t Dim, const NdDmaConfig& Config = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
              const NdDmaParams<T, Dim>& params) {
  static_assert(Dim >= 1 && Dim <= 5, "NDDMA has 1 to 5 axes");
  const model::Call call("DataCopy (NDDMA)", model::load_pipe);
  call.types<T>(model::rules::NdDma.support);
  if (!call.state().nddma_cache_fresh) {
    call.fail(model::Fault::missing_sync, "its cache may be stale; expected NdDmaDci first");
  }
  if (dst.position() != TPosition::VECIN) {
    call.fail(model::Fault::unsupported, "dst is not in VECIN");
  }
  std::vector<model::CopyAxis> axes;
  const NdDmaLoopInfo<Dim>& loops = params.loopInfo;
  for (int i = 0; i < Dim; ++i) {
    axes.push_back({loops.loopSize[i], static_cast<std::int64_t>(loops.loopSrcStride[i]),
                    loops.loopDstStride[i]});
    const int left =
        Config.loopLpSize == NdDmaConfig::unsetPad ? loops.loopLpSize[i] : Config.loopLpSize;
    const int right =
        Config.loopRpSize == NdDmaConfig::unsetPad ? loops.loopRpSize[i] : Config.loopRpSize;
    if (left != 0 || right != 0) {
      call.fail(model::Fault::not_modelled, "loopLpSize and loopRpSize are not modelled");
    }
  }
  model::copy_by_nddma(call, dst, src, axes, sizeof(T));
  // The two words of an element need an axis of their own, or else a pass each.
  const bool frees_last_axis = Config.loopLpSize == 0 && Config.loopRpSize == 0 &&
                               !Config.ascOptimize && axes.back().extent == 1;
  call.state().counters->calls += sizeof(T) == 8 && Dim == 5 && !frees_last_axis ? 1 : 0;
}

BRCTILE_SIM_END_ASCENDC
