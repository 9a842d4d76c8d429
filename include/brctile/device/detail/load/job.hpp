#pragma once

#include <cstdint>

#include "../../../shared/load/pairs.hpp"
#include "../nest.hpp"

// What a loader works from. Loads only move bits, so they go by element size and not by type.

BRCTILE_DETAIL_BEGIN_KERNEL

/// An input's geometry, with the place of each axis in the stage.
struct Axes : Geometry {
  std::uint32_t stage_strides[max_collapsed_rank];
  std::uint32_t staged_run_elems;
  std::uint32_t staged_elems;  ///< Padding included.
};

/// Sets what `Axes` adds to its geometry.
BRCTILE_DEVICE void place_in_stage(Axes& axes, const LoadData& load) {
  axes.staged_run_elems = axes.staged_elems = 1;
  bool in_run = true;
  for (std::uint32_t axis = 0; axis < axes.rank; ++axis) {
    if (load.load == Load::span_gather) {  // The stage is a plain copy of global memory.
      axes.stage_strides[axis] = static_cast<std::uint32_t>(axes.strides[axis]);
      axes.staged_elems += (axes.extents[axis] - 1) * axes.stage_strides[axis];
    } else if (axes.strides[axis] == 0) {
      axes.stage_strides[axis] = 0;
    } else {
      if (in_run && axis >= load.run_axes) {
        in_run = false;
        axes.staged_elems = load.pitch_elems;
      }
      axes.stage_strides[axis] = axes.staged_elems;
      axes.staged_elems *= axes.extents[axis];
    }
    axes.staged_run_elems = in_run ? axes.staged_elems : axes.staged_run_elems;
  }
}

/// One input in one tile. Only `offset` and `stage` differ between tiles of one size.
struct Job {
  Ub* ub;
  LoadData load;
  Axes axes;
  StackedOperand stacked;  ///< For a tile on two axes only.
  Address address;
  std::int64_t offset;  ///< Of the tile's first element in the input.
  bool bypass_l2;
  Span stage;  ///< Where `fetch` writes and `expand` reads.

  template <class T>
  [[nodiscard]] BRCTILE_DEVICE Local<T> area(Area::Index index) const {
    return tensor_at<T>(*ub, load.areas[index]);
  }
  template <class T>
  [[nodiscard]] BRCTILE_DEVICE Local<T> staged() const {
    return tensor_at<T>(*ub, stage);
  }
  template <class T>
  [[nodiscard]] BRCTILE_DEVICE AscendC::GlobalTensor<T> source() const {
    return global_at<T>(address, bypass_l2);
  }
  [[nodiscard]] BRCTILE_DEVICE Lanes lanes() const {
    return lanes_from(load.lane_bytes, load.tile_bytes);
  }
};

/// Sets the axes of a job whose `load` is set.
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void set_axes(Job& job, const TileAxes& tile,
                                                    const std::int64_t* strides, bool has_pairs) {
  if (has_pairs) {
    fuse_pairs_into(job.axes, tile, strides, job.load.tile_bytes);
  } else {
    fuse_axes_into(job.axes, tile, strides, job.load.source_bytes, job.load.tile_bytes);
  }
  place_in_stage(job.axes, job.load);
}

/// The same for a tile on two axes. The job follows `stack`, which has to outlive it.
BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void set_stacked_axes(Job& job, const Stack& stack,
                                                                const OperandData& operand,
                                                                bool has_pairs) {
  job.stacked = {&stack, operand.strides, job.load.source_bytes, job.load.tile_bytes, has_pairs, {},
                 {}};
  job.stacked.set_route(operand.route);
  job.axes.staged_elems = describe_bursts(job.axes, job.axes.stage_strides, job.stacked);
  job.axes.staged_run_elems = job.axes.run_elems;
}

/// Calls `Step::run<T>(job)` with the unsigned type of `width` bytes.
template <class Step>
BRCTILE_DEVICE void with_width(std::uint32_t width, const Job& job) {
  if (width == 1) {
    Step::template run<std::uint8_t>(job);
  } else if (width == 2) {
    Step::template run<std::uint16_t>(job);
  } else if (width == 4) {
    Step::template run<std::uint32_t>(job);
  } else {
    Step::template run<std::uint64_t>(job);
  }
}

/// Calls `Step::run<Lane>(job, tile, stage)` with the load's lanes. Single bytes travel as half,
/// which holds each of them exactly.
template <class Step>
BRCTILE_DEVICE void expand_by_lanes(const Job& job) {
  const Span* areas = job.load.areas;
  if (job.load.lane_bytes == 4) {
    Step::template run<std::uint32_t>(job, areas[Area::tile], job.stage);
    return;
  }
  const bool as_half = job.lanes().as_half();
  if (as_half) {
    AscendC::Cast(job.area<half>(Area::wide_source), job.staged<std::uint8_t>(),
                  AscendC::RoundMode::CAST_NONE, job.axes.staged_elems);
    finish_vector_calls();
  }
  Step::template run<std::uint16_t>(job, areas[as_half ? Area::wide_tile : Area::tile],
                                    as_half ? areas[Area::wide_source] : job.stage);
  if (as_half) {
    AscendC::Cast(job.area<std::uint8_t>(Area::tile), job.area<half>(Area::wide_tile),
                  AscendC::RoundMode::CAST_RINT, job.axes.elems);
    finish_vector_calls();
  }
}

BRCTILE_DETAIL_END_KERNEL
