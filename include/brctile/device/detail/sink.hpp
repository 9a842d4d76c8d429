#pragma once

#include <cstdint>

#include "../../shared/store.hpp"
#include "../cursor.hpp"
#include "feed.hpp"
#include "load/gather.hpp"

// A sink takes the computed tiles to global memory.

BRCTILE_DETAIL_BEGIN_KERNEL

/// For the one-axis form, whose outputs are dense.
struct DenseSink {
  static BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE Footprint start_outlet(Address address,
                                                                      std::uint32_t width,
                                                                      Extents extents,
                                                                      std::uint32_t /*output*/) {
    std::int64_t elems = extents.dims[0];
    for (std::uint32_t axis = 1; axis < extents.rank; ++axis) {
      elems *= extents.dims[axis];
    }
    return dense_footprint(address, width, elems);
  }

  static BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void start(TileState& /*state*/) {}
  /// On the vector pipe, after the compute step.
  static BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void arrange(const TileState& /*state*/) {}
  /// On the DMA pipe.
  static BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void store(const TileState& state,
                                                          std::uint32_t output,
                                                          Streamer& streamer) {
    streamer.store(state.outlets[output], state.offset, state.count);
  }
};

/// For general tiling data. The code for views is out of line, so dense outputs never reach it.
template <int Inputs, int Outputs>
class ViewSink {
 public:
  /// The cursor is started if some output is a view.
  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE ViewSink(const TilingView& tiling,
                                                 Cursor<Inputs>& tile_cursor)
      : tiling_(tiling), cursor_(tile_cursor) {
    for (std::uint32_t output = 0; output < Outputs; ++output) {
      if (is_planned(output, tiling.layout.outputs) && tiling.output(output).has_store != 0) {
        with_stores_ |= 1U << output;
      }
    }
  }

  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool has_stores() const {
    return with_stores_ != 0;
  }

  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE Footprint start_outlet(Address address,
                                                                             std::uint32_t width,
                                                                             Extents extents,
                                                                             std::uint32_t output) {
    if (has(with_stores_, output)) {
      views_[output].address = address;
      return strided_footprint(address, width, extents, tiling_.output(output).strides);
    }
    return DenseSink::start_outlet(address, width, extents, output);
  }

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void start(TileState& state) {
    for (std::uint32_t output = 0; output < Outputs; ++output) {
      if (has_steps(output)) {
        start_view(state, output);
      }
    }
  }

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void arrange(const TileState& state) {
    for (std::uint32_t output = 0; output < Outputs; ++output) {
      if (has_steps(output)) {
        fill_stage(state, output);
      }
    }
  }

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void store(const TileState& state, std::uint32_t output,
                                                   Streamer& streamer) {
    if (!has(with_stores_, output)) {
      DenseSink::store(state, output, streamer);
    } else if (has_steps(output)) {
      copy_runs<std::uint8_t, Way::out>(views_[output].jobs->write);
    }
  }

 private:
  /// For tiles of one size.
  struct Jobs {
    Job write;
    Job gather;  ///< For `Load::gather` only.
  };

  struct View {
    Jobs* jobs;  ///< Those for the current tile.
    Address address;
    DoubleBuffer stage;
    bool has_tail;
    Jobs full;
    Jobs tail;
  };

  /// The odd part of pairs is a view too, but the even part's steps store it.
  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool has_steps(std::uint32_t output) const {
    return has(with_stores_, output) && tiling_.output(output).steps.load != Load::paired;
  }

  BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void start_view(TileState& state,
                                                            std::uint32_t output) {
    const LoadData& steps = tiling_.output(output).steps;
    View& view = views_[output];
    view.has_tail = false;
    view.stage.start(steps.areas[Area::stage], steps.slots);
    describe(view.full, *state.ub, output, tiling_.walk.ub_former);
    if (steps.load == Load::copy) {
      state.outlets[output].buffers = view.stage;
      return;
    }
    GatherLoader::set_up(view.full.gather);
    const Span tile = steps.areas[Area::tile];
    if (tiling_.moves_pairs(tiling_.walk.inputs + output)) {
      state.outlets[output].buffers.start(part_of(tile, 0), 1);
      state.outlets[output + 1].buffers.start(part_of(tile, 1), 1);
    } else {
      state.outlets[output].buffers.start(tile, 1);
    }
  }

  BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void fill_stage(const TileState& state,
                                                            std::uint32_t output) {
    View& view = views_[output];
    const bool is_tail = cursor_.rows() != tiling_.walk.ub_former;
    if (is_tail && !view.has_tail) {
      view.has_tail = true;
      describe(view.tail, *state.ub, output, cursor_.rows());
    }
    view.jobs = is_tail ? &view.tail : &view.full;
    Job& write = view.jobs->write;
    write.offset = cursor_.offset_in(tiling_.output(output).strides);
    write.stage = view.stage.turn();
    if (write.load.load == Load::gather) {
      view.jobs->gather.load.areas[Area::tile] = write.stage;
      GatherLoader::expand(view.jobs->gather);
    }
  }

  BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void describe(Jobs& jobs, Ub& ub, std::uint32_t output,
                                                          std::int64_t rows) const {
    const WalkData& walk = tiling_.walk;
    const OperandData& store = tiling_.output(output);
    const bool has_pairs = tiling_.moves_pairs(tiling_.walk.inputs + output);
    Job& write = jobs.write;
    write.ub = &ub;
    write.load = store.steps;
    write.address = views_[output].address;
    write.bypass_l2 = false;
    set_axes(write, {walk.dims, walk.rank, walk.ub_split_axis, walk.ub_former, rows}, store.strides,
             has_pairs);
    if (store.steps.load == Load::gather) {
      // The loader of `span_gather` does the work. The computed tile takes the place of its stage.
      Job& gather = jobs.gather;
      gather.ub = &ub;
      gather.stage = store.steps.areas[Area::tile];
      arrange_into(gather.axes, write.axes, store.steps.pitch_elems,
                   has_pairs ? part_of(gather.stage, 0).blocks * std::uint32_t{block_bytes} : 0);
      gather.load = store.steps;
      gather.load.load = Load::span_gather;
      gather.load.tile_bytes = static_cast<std::uint8_t>(gather.axes.tile_bytes);
      place_in_stage(gather.axes, gather.load);
    }
  }

  TilingView tiling_;
  std::uint32_t with_stores_ = 0;  ///< A bit for each output that is a view.
  const Cursor<Inputs>& cursor_;
  View views_[Outputs];
};

BRCTILE_DETAIL_END_KERNEL
