#pragma once

#include <cstdint>

#include "axes.hpp"

// Expansion by the vendor's Broadcast, whose shapes run outermost first.

BRCTILE_BEGIN_NAMESPACE
namespace detail::kernel {

struct BroadcastShapes {
  std::uint32_t target[max_collapsed_rank];
  std::uint32_t source[max_collapsed_rank];
};

BRCTILE_DEVICE BroadcastShapes broadcast_shapes_of(const Axes& axes) {
  BroadcastShapes shapes{};
  for (int axis = 0; axis < axes.rank; ++axis) {
    shapes.target[axes.rank - 1 - axis] = axes.extents[axis];
    shapes.source[axes.rank - 1 - axis] = axes.source_strides[axis] == 0 ? 1 : axes.extents[axis];
  }
  return shapes;
}

#if BRCTILE_DETAIL_HAS_2201
/// `T` is half or float, the types that the call takes; it only moves their bits.
template <class T>
BRCTILE_DEVICE void broadcast_static(Ub& ub, const LoadData& load, const Axes& axes, Span stage) {
  const BroadcastShapes shapes = broadcast_shapes_of(axes);
  const Local<T> tile = tensor_at<T>(ub, load.areas[Area::tile]);
  const Local<T> source = tensor_at<T>(ub, stage);
  Local<std::uint8_t> scratch = tensor_at<std::uint8_t>(ub, load.areas[Area::padded]);
  if (axes.source_strides[0] == 0) {
    AscendC::Broadcast<T, 2, 1>(tile, source, shapes.target, shapes.source, scratch);
  } else {
    AscendC::Broadcast<T, 2, 0>(tile, source, shapes.target, shapes.source, scratch);
  }
  finish_vector_calls();
}
#endif

#if BRCTILE_DETAIL_HAS_3510
template <class T>
BRCTILE_DEVICE void broadcast_dynamic(const Local<T>& tile, const Local<T>& stage,
                                      const Axes& axes) {
  const BroadcastShapes shapes = broadcast_shapes_of(axes);
  AscendC::BroadcastTiling tiling;
  AscendC::GetBroadcastTilingInfo<T>(static_cast<std::uint32_t>(axes.rank), shapes.target,
                                     shapes.source, false, tiling);
  AscendC::Broadcast<T>(tile, stage, shapes.target, shapes.source, &tiling);
}
#endif

}  // namespace detail::kernel
BRCTILE_END_NAMESPACE
