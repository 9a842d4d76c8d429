#pragma once

#include <cstdint>

#include "dma.hpp"

// Expansion by the vendor's Broadcast, whose shapes run outermost first.

BRCTILE_DETAIL_BEGIN_KERNEL

struct BroadcastShapes {
  std::uint32_t target[max_collapsed_rank];
  std::uint32_t source[max_collapsed_rank];
};

BRCTILE_DEVICE BroadcastShapes broadcast_shapes_of(const Axes& axes) {
  BroadcastShapes shapes{};
  for (std::uint32_t axis = 0; axis < axes.rank; ++axis) {
    shapes.target[axes.rank - 1 - axis] = axes.extents[axis];
    shapes.source[axes.rank - 1 - axis] = axes.strides[axis] == 0 ? 1 : axes.extents[axis];
  }
  return shapes;
}

#if BRCTILE_DETAIL_HAS_2201
struct StaticBroadcastLoader : CopyLoader {
  static BRCTILE_DEVICE bool handles(Load load) { return load == Load::broadcast_api; }
  static BRCTILE_DEVICE Span expand(const Job& job) {
    job.load.tile_bytes == 2 ? run<half>(job) : run<float>(job);
    return job.load.areas[Area::tile];
  }

  /// `T` is half or float, the types that the call takes; it only moves their bits.
  template <class T>
  static BRCTILE_DEVICE void run(const Job& job) {
    const BroadcastShapes shapes = broadcast_shapes_of(job.axes);
    const Local<T> tile = job.area<T>(Area::tile);
    Local<std::uint8_t> scratch = job.area<std::uint8_t>(Area::padded);
    if (job.axes.strides[0] == 0) {
      AscendC::Broadcast<T, 2, 1>(tile, job.staged<T>(), shapes.target, shapes.source, scratch);
    } else {
      AscendC::Broadcast<T, 2, 0>(tile, job.staged<T>(), shapes.target, shapes.source, scratch);
    }
    finish_vector_calls();
  }
};
#endif

#if BRCTILE_DETAIL_HAS_3510
struct DynamicBroadcastLoader : CopyLoader {
  static BRCTILE_DEVICE bool handles(Load load) { return load == Load::ub_dynamic; }
  static BRCTILE_DEVICE Span expand(const Job& job) {
    with_width<DynamicBroadcastLoader>(job.load.tile_bytes, job);
    return job.load.areas[Area::tile];
  }

  template <class T>
  static BRCTILE_DEVICE void run(const Job& job) {
    const BroadcastShapes shapes = broadcast_shapes_of(job.axes);
    AscendC::BroadcastTiling tiling;
    AscendC::GetBroadcastTilingInfo<T>(job.axes.rank, shapes.target, shapes.source, false, tiling);
    AscendC::Broadcast<T>(job.area<T>(Area::tile), job.staged<T>(), shapes.target, shapes.source,
                          &tiling);
  }
};
#endif

BRCTILE_DETAIL_END_KERNEL
