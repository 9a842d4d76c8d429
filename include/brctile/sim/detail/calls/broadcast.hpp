#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

#include "../machine/strided_copy.hpp"
#include "lanes.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// The axes of a dense broadcast, innermost first, with neighbours of one kind merged.
inline std::vector<CopyAxis> broadcast_axes(const Call& call, const std::uint32_t* target,
                                            const std::uint32_t* source, int rank) {
  std::vector<CopyAxis> axes;
  std::int64_t source_stride = 1;
  std::int64_t target_stride = 1;
  for (int i = rank - 1; i >= 0; --i) {
    call.range("dstShape", target[i], 1, below_power_of_two(32) / target_stride);
    if (source[i] != 1 && source[i] != target[i]) {
      call.fail(Fault::field_range, "srcShape[", i, "] is ", source[i], "; expected 1 or ",
                target[i]);
    }
    const bool stretched = source[i] != target[i];
    if (!axes.empty() && stretched == (axes.back().source_stride == 0)) {
      axes.back().extent *= target[i];
    } else {
      axes.push_back(CopyAxis{target[i], stretched ? 0 : source_stride, target_stride});
    }
    source_stride *= source[i];
    target_stride *= target[i];
  }
  return axes;
}

inline void broadcast(const Call& call, Region dst, Region src, const std::vector<CopyAxis>& axes,
                      std::int64_t width) {
  std::int64_t source_elems = 1;
  for (const CopyAxis& axis : axes) {
    source_elems *= axis.source_extent();
  }
  if (call.on_3510()) {
    call.use_spare_ub(512, call.state().stack_end);
    for (const CopyAxis& axis : axes) {
      const bool doubled = width == 8 && axis.source_stride == 1 && axis.target_stride == 1;
      call.range("a merged axis, in lanes,", axis.extent * (doubled ? 2 : 1), 1, 65535);
    }
  }
  const std::int64_t bytes = axes.back().extent * axes.back().target_stride * width;
  const Bytes source = call.read("src", src, 0, source_elems * width);
  const Bytes target = call.write("dst", dst, 0, round_up(bytes, block));
  strided_copy(width, target.data, source.data, axes);
  if (source.first_undefined(source_elems * width) < 0) {
    std::fill_n(target.undefined, bytes, 0);
  } else {
    strided_copy(width, target.undefined, source.undefined, axes);
  }
  (target + bytes).spoil(round_up(bytes, block) - bytes);
  restore_mask();
}

/// Takes the scratch of the vendor's code for DAV_2201, and gives the cycles of its steps.
inline std::int64_t static_broadcast_on_2201(const Call& call, const Region* scratch,
                                             std::int64_t source_elems, std::int64_t rows,
                                             std::int64_t columns, int axis, std::int64_t width) {
  const std::int64_t lane = std::max<std::int64_t>(width, 2);
  const std::int64_t row_bytes = columns * lane;
  std::int64_t needed = width == 1 ? block : 0;
  std::int64_t cycles = 0;
  if (source_elems == 1 || source_elems == rows * columns) {
    cycles = units(rows * row_bytes, repeat);
    const bool reads_the_value = source_elems != rows * columns && call.state().compute_depth == 0;
    call.state().counters->scalar_reads += reads_the_value ? 1 : 0;
  } else if (axis == 0) {
    needed = block;
    cycles = 1 + rows * units(row_bytes, repeat);
  } else {
    const std::int64_t padded = row_bytes % block == 0 ? 0 : round_up(row_bytes, block);
    needed = block / lane * (block + padded);
    cycles = units(rows, 8) + rows * (units(row_bytes, repeat) + units(padded, 128));
  }
  if (width == 1) {
    needed += 2 * (round_up(source_elems, 16) + round_up(rows * columns, 16));
    cycles += units(source_elems, 128) + units(rows * columns, 128);
  }
  use_scratch(call, scratch, needed);
  return cycles;
}

/// No figure is published for a Broadcast on DAV_3510. It is counted as a copy of its result.
inline std::int64_t broadcast_repeats(const std::uint32_t* shape, int rank, std::int64_t width) {
  return units(std::accumulate(shape, shape + rank, width, std::multiplies<>()), repeat);
}

struct StaticBroadcast {
  const std::uint32_t* dst_shape;
  const std::uint32_t* src_shape;
  int rank;
  int axis;
};

inline void run_static_broadcast(const Call& call, Region dst, Region src,
                                 const StaticBroadcast& form, const Region* scratch,
                                 std::int64_t width) {
  const auto [dst_shape, src_shape, rank, axis] = form;
  const std::vector<CopyAxis> axes = broadcast_axes(call, dst_shape, src_shape, rank);
  const std::int64_t rows = rank == 2 ? dst_shape[0] : 1;
  const std::int64_t columns = dst_shape[rank - 1];
  const std::int64_t source_elems =
      std::int64_t{rank == 2 ? src_shape[0] : 1} * src_shape[rank - 1];
  if (source_elems != 1 && source_elems != rows * columns) {
    call.range("srcShape[axis]", src_shape[axis], 1, 1);
    if (axis == 0 && columns * width % block != 0) {
      call.fail(Fault::misaligned, "srcShape[1] is ", columns,
                "; on axis 0 a row is a multiple of 32 bytes");
    }
  }
  call.count_work({call.on_3510() ? broadcast_repeats(dst_shape, rank, width)
                                  : static_broadcast_on_2201(call, scratch, source_elems, rows,
                                                             columns, axis, width)});
  broadcast(call, dst, src, axes, width);
}

inline namespace BRCTILE_DETAIL_BUILD {

/// Both forms of the static Broadcast. Without `scratch`, it works in the UB that is left.
template <class T, std::int32_t Dim, std::int32_t Axis>
void broadcast_statically(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                          const std::uint32_t* dst_shape, const std::uint32_t* src_shape,
                          const Region* scratch) {
  static_assert((Dim == 1 || Dim == 2) && Axis >= 0 && Axis < Dim);
  const Call call("Broadcast", vector_pipe);
  call.types<T>(rules::Broadcast.support);
  run_static_broadcast(call, dst, src, {dst_shape, src_shape, Dim, Axis}, scratch, sizeof(T));
}

}  // namespace BRCTILE_DETAIL_BUILD
}  // namespace sim::detail
BRCTILE_END_NAMESPACE

BRCTILE_SIM_BEGIN_ASCENDC

template <class T, std::int32_t Dim, std::int32_t Axis, bool ReusesSource = false, class... Scratch>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const std::uint32_t* dst_shape,
               const std::uint32_t* src_shape, const LocalTensor<Scratch>&... scratch) {
  static_assert(sizeof...(Scratch) <= 1, "Broadcast takes at most one sharedTmpBuffer");
  const model::Region given[] = {scratch..., {}};
  model::broadcast_statically<T, Dim, Axis>(dst, src, dst_shape, src_shape,
                                            sizeof...(Scratch) == 1 ? given : nullptr);
}

/// The older spelling.
template <class T, std::int32_t Dim, std::int32_t Axis, bool ReusesSource = false, class... Scratch>
void BroadCast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const std::uint32_t* dst_shape,
               const std::uint32_t* src_shape, const LocalTensor<Scratch>&... scratch) {
  Broadcast<T, Dim, Axis, ReusesSource>(dst, src, dst_shape, src_shape, scratch...);
}

struct BroadcastTiling {
  int rank = 0;
  std::uint32_t dst_shape[9] = {};
  std::uint32_t src_shape[9] = {};
};

template <class T>
void GetBroadcastTilingInfo(std::uint32_t rank, const std::uint32_t* dst_shape,
                            const std::uint32_t* src_shape, bool inner_padding,
                            BroadcastTiling& tiling) {
  model::require_3510("GetBroadcastTilingInfo");
  if (rank < 1 || rank > 9 || inner_padding) {
    model::stop(model::Fault::field_range, "GetBroadcastTilingInfo", "rank is ", rank,
                " and srcInnerPad ", inner_padding, "; expected 1 to 9, and 0");
  }
  tiling.rank = static_cast<int>(rank);
  std::copy_n(dst_shape, rank, tiling.dst_shape);
  std::copy_n(src_shape, rank, tiling.src_shape);
}

template <class T>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const std::uint32_t* dst_shape,
               const std::uint32_t* src_shape, BroadcastTiling* tiling) {
  const model::Call call = model::start_vector_call<model::rules::DynamicBroadcast, T>();
  const int rank = tiling == nullptr ? 0 : tiling->rank;
  if (rank == 0 || !std::equal(dst_shape, dst_shape + rank, tiling->dst_shape) ||
      !std::equal(src_shape, src_shape + rank, tiling->src_shape)) {
    call.fail(model::Fault::field_range, "tiling was not made for these shapes");
  }
  model::broadcast(call, dst, src, model::broadcast_axes(call, dst_shape, src_shape, rank),
                   sizeof(T));
  call.count_work({model::broadcast_repeats(dst_shape, rank, sizeof(T))});
}

BRCTILE_SIM_END_ASCENDC
