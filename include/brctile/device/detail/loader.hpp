#pragma once

#include <cstdint>

#include "block_copy.hpp"
#include "broadcast_calls.hpp"
#include "dma.hpp"
#include "duplicate.hpp"
#include "gather.hpp"

// Runs the load that the plan names, in two halves: `fetch` on the DMA pipe and `expand` on the
// vector pipe. Loads only move bits, so they go by element size and not by type.

BRCTILE_BEGIN_NAMESPACE
namespace detail::kernel {

BRCTILE_DEVICE bool is_nddma(Load load) { return load == Load::nddma || load == Load::nddma_loop; }

/// Once per core, with the axes of a full tile.
BRCTILE_DEVICE void set_up(Ub& ub, const LoadData& load, const Axes& axes) {
  if (load.load == Load::gather) {
    build_table(ub, load, axes);
  }
#if BRCTILE_DETAIL_HAS_3510
  if (is_nddma(load.load)) {
    AscendC::NdDmaDci();
  }
#endif
}

/// Calls `Step::run<T>` with the unsigned type of `width` bytes.
template <class Step, class... Args>
BRCTILE_DEVICE void with_width(std::uint32_t width, Args&... args) {
  if (width == 1) {
    Step::template run<std::uint8_t>(args...);
  } else if (width == 2) {
    Step::template run<std::uint16_t>(args...);
  } else if (width == 4) {
    Step::template run<std::uint32_t>(args...);
  } else {
    Step::template run<std::uint64_t>(args...);
  }
}

#if BRCTILE_DETAIL_HAS_3510
struct FetchNddma {
  template <class T>
  static BRCTILE_DEVICE void run(Ub& ub, const LoadData& load, const Axes& axes, Span stage,
                                 Address address, std::int64_t offset) {
    fetch_nddma(tensor_at<T>(ub, stage), address, offset, load, axes);
  }
};

struct ExpandOn3510 {
  template <class T>
  static BRCTILE_DEVICE void run(Ub& ub, const LoadData& load, const Axes& axes, Span stage) {
    const Span tile = load.areas[Area::tile];
    if (load.load == Load::ub_dynamic) {
      broadcast_dynamic(tensor_at<T>(ub, tile), tensor_at<T>(ub, stage), axes);
    } else if constexpr (sizeof(T) == 8) {  // GatherMask has no 8-byte lanes.
      run<std::uint32_t>(ub, load, axes, stage);
    } else {
      const std::uint32_t piece = nddma_elems(axes);
      pack_rows(tensor_at<T>(ub, tile), tensor_at<T>(ub, stage), axes.elems / piece,
                piece * load.tile_bytes / sizeof(T),
                load.pitch_elems * load.tile_bytes / block_bytes);
    }
  }
};
#endif

BRCTILE_DEVICE void fetch(Ub& ub, const LoadData& load, const Axes& axes, Span stage,
                          Address address, std::int64_t offset) {
#if BRCTILE_DETAIL_HAS_3510
  if (is_nddma(load.load)) {
    with_width<FetchNddma>(load.source_bytes, ub, load, axes, stage, address, offset);
    return;
  }
#endif
#if BRCTILE_DETAIL_HAS_2201
  if (load.load == Load::fill_copy && load.source_bytes == 2) {
    fetch_runs(tensor_at<std::uint16_t>(ub, stage), address, offset, load, axes);
    return;
  }
  if (load.load == Load::fill_copy) {
    fetch_runs(tensor_at<std::uint32_t>(ub, stage), address, offset, load, axes);
    return;
  }
#endif
  fetch_runs(tensor_at<std::uint8_t>(ub, stage), address, offset, load, axes);
}

template <class Lane>
BRCTILE_DEVICE void expand_lanes(Ub& ub, const LoadData& load, const Axes& axes, Span tile,
                                 Span stage) {
#if BRCTILE_DETAIL_HAS_2201
  if (load.load != Load::gather) {
    block_copy(ub, load, axes, tensor_at<Lane>(ub, tile), tensor_at<Lane>(ub, stage),
               moved_bytes(load));
    return;
  }
#endif
  gather(ub, load, axes, tensor_at<Lane>(ub, tile), tensor_at<Lane>(ub, stage));
}

/// Single bytes travel as half, which holds each of them exactly.
BRCTILE_DEVICE void expand_bytes(Ub& ub, const LoadData& load, const Axes& axes, Span stage) {
  const Span wide_stage = load.areas[Area::wide_source];
  const Span wide_tile = load.areas[Area::wide_tile];
  AscendC::Cast(tensor_at<half>(ub, wide_stage), tensor_at<std::uint8_t>(ub, stage),
                AscendC::RoundMode::CAST_NONE, axes.staged_elems);
  finish_vector_calls();
  expand_lanes<std::uint16_t>(ub, load, axes, wide_tile, wide_stage);
  AscendC::Cast(tensor_at<std::uint8_t>(ub, load.areas[Area::tile]), tensor_at<half>(ub, wide_tile),
                AscendC::RoundMode::CAST_RINT, axes.elems);
  finish_vector_calls();
}

/// Turns what was staged into the dense tile.
BRCTILE_DEVICE void expand(Ub& ub, const LoadData& load, const Axes& axes, Span stage) {
#if BRCTILE_DETAIL_HAS_3510
  if (load.load == Load::ub_dynamic || load.load == Load::nddma_loop) {
    with_width<ExpandOn3510>(load.tile_bytes, ub, load, axes, stage);
    return;
  }
#endif
#if BRCTILE_DETAIL_HAS_2201
  if (load.load == Load::broadcast_api && load.tile_bytes == 2) {
    broadcast_static<half>(ub, load, axes, stage);
    return;
  }
  if (load.load == Load::broadcast_api) {
    broadcast_static<float>(ub, load, axes, stage);
    return;
  }
#endif
  if (load.lane_bytes == 1) {
    expand_bytes(ub, load, axes, stage);
  } else if (load.lane_bytes == 2) {
    expand_lanes<std::uint16_t>(ub, load, axes, load.areas[Area::tile], stage);
  } else {
    expand_lanes<std::uint32_t>(ub, load, axes, load.areas[Area::tile], stage);
  }
}

}  // namespace detail::kernel
BRCTILE_END_NAMESPACE
