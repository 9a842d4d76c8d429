#pragma once

#include <cstdint>

#include "ascendc.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail::kernel {

/// One input's fused axes in one tile, innermost first. Strides are in elements; 0 is broadcast.
struct Axes {
  int rank;
  std::uint32_t extents[max_collapsed_rank];
  std::int64_t source_strides[max_collapsed_rank];
  std::uint32_t stage_strides[max_collapsed_rank];
  std::uint32_t elems;
  std::uint32_t run_elems;
  std::uint32_t staged_elems;  ///< Padding included.
  bool broadcast;
};

BRCTILE_DEVICE void find_stage_strides(const LoadData& load, Axes& axes) {
  std::uint32_t stride = 1;
  bool in_run = true;
  axes.run_elems = 1;
  axes.broadcast = false;
  for (int axis = 0; axis < axes.rank; ++axis) {
    if (axes.source_strides[axis] == 0) {
      axes.stage_strides[axis] = 0;
      axes.broadcast = true;
      continue;
    }
    if (in_run && axis >= load.run_axes) {
      in_run = false;
      stride = load.pitch_elems;
    }
    axes.stage_strides[axis] = stride;
    stride *= axes.extents[axis];
    axes.run_elems = in_run ? stride : axes.run_elems;
  }
  axes.staged_elems = stride;
}

/// The axes for a tile of `rows` indices of the split axis, fused as the host decided.
template <int Inputs>
BRCTILE_DEVICE void find_axes(const device::TileWalk<Inputs>& walk, int input, const LoadData& load,
                              std::int64_t rows, Axes& axes) {
  axes.rank = 0;
  axes.elems = 1;
  for (int axis = walk.rank - 1; axis >= walk.ub_split_axis; --axis) {
    if ((load.axis_starts >> axis & 1) != 0 || axes.rank == 0) {
      axes.extents[axes.rank] = 1;
      axes.source_strides[axes.rank++] = walk.strides[input][axis];
    }
    const auto extent =
        static_cast<std::uint32_t>(axis == walk.ub_split_axis ? rows : walk.dims[axis]);
    axes.extents[axes.rank - 1] *= extent;
    axes.elems *= extent;
  }
  find_stage_strides(load, axes);
}

/// One loop of a copy: how often, and how far each side moves.
struct Loop {
  std::uint32_t count;
  std::int64_t source_step;
  std::uint32_t target_step;
};

/// The loops around a copy call. A call repeats along one of them by itself.
class Nest {
 public:
  BRCTILE_DEVICE Nest() {}  // NOLINT(modernize-use-equals-default): it needs the annotation.

  /// Adds an outer loop, merging it with the last one if both sides continue.
  BRCTILE_DEVICE void add(std::uint32_t count, std::int64_t source_step,
                          std::uint32_t target_step) {
    if (depth_ > 0) {
      Loop& inner = loops_[depth_ - 1];
      if (source_step == inner.source_step * inner.count &&
          target_step == inner.target_step * inner.count) {
        inner.count *= count;
        return;
      }
    }
    if (count > 1) {
      loops_[depth_++] = Loop{count, source_step, target_step};
    }
  }

  /// Removes the longest loop, for the call to do.
  BRCTILE_DEVICE Loop take_longest() {
    if (depth_ == 0) {
      return Loop{1, 0, 0};
    }
    int longest = 0;
    for (int i = 1; i < depth_; ++i) {
      longest = loops_[i].count > loops_[longest].count ? i : longest;
    }
    const Loop taken = loops_[longest];
    loops_[longest] = loops_[--depth_];
    return taken;
  }

  [[nodiscard]] BRCTILE_DEVICE std::int64_t source() const { return source_; }
  [[nodiscard]] BRCTILE_DEVICE std::uint32_t target() const { return target_; }

  /// False after the last position.
  BRCTILE_DEVICE bool advance() {
    for (int i = 0; i < depth_; ++i) {
      const Loop& loop = loops_[i];
      if (indices_[i] + 1 < loop.count) {
        ++indices_[i];
        source_ += loop.source_step;
        target_ += loop.target_step;
        return true;
      }
      source_ -= indices_[i] * loop.source_step;
      target_ -= indices_[i] * loop.target_step;
      indices_[i] = 0;
    }
    return false;
  }

 private:
  Loop loops_[max_collapsed_rank]{};
  std::uint32_t indices_[max_collapsed_rank]{};
  int depth_ = 0;
  std::int64_t source_ = 0;
  std::uint32_t target_ = 0;
};

}  // namespace detail::kernel
BRCTILE_END_NAMESPACE
