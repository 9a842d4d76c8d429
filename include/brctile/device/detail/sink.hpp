#pragma once

#include <cstdint>

#include "../../shared/rows.hpp"
#include "../../shared/store.hpp"
#include "feed.hpp"
#include "load/gather.hpp"
#include "load/transpose.hpp"
#include "walker.hpp"

// A sink takes the computed tiles to global memory.

BRCTILE_DETAIL_BEGIN_KERNEL

/// For the one-axis form, whose outputs are dense.
struct DenseSink {
  static BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE Footprint start_outlet(Address address,
                                                                      std::uint32_t width,
                                                                      PlanAxes extents,
                                                                      std::uint32_t /*output*/) {
    std::int64_t elems = extents.dims[0];
    for (std::uint32_t axis = 1; axis < extents.rank; ++axis) {
      elems *= extents.dims[axis];
    }
    return dense_footprint(number_of(address), width, elems);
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

/// Runs the stores of the outputs that are views. It is out of line, and nothing is set before
/// `start`.
template <int Inputs, int Outputs, class Has>
class Storer {
 public:
  BRCTILE_DEVICE void set_address(std::uint32_t output, Address address) {
    views_[output].address = address;
  }

  /// The walk has been started.
  BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void start(TilingView tiling,
                                                       Walker<Inputs, Has>& walker,
                                                       TileState& state) {
    tiling_ = tiling;
    walker_ = &walker;
    for (std::uint32_t output = 0; output < state.outputs; ++output) {
      if (has_steps(output)) {
        start_view(state, output);
      }
    }
  }

  BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void arrange(const TileState& state) {
    for (std::uint32_t output = 0; output < state.outputs; ++output) {
      if (has_steps(output)) {
        fill_stage(state, output);
      }
    }
  }

  BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void store(std::uint32_t output) {
    if (has_steps(output) && is_complete(output)) {
      const Job& job = views_[output].jobs->write;
      if (is_looked_up<Has>(tiling_.output(output))) {
        walker_->template copy_entries<Way::out>(job, tiling_.output(output));
      } else {
        copy_runs<std::uint8_t, Way::out>(job);
      }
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
    /// What `tail` is for: the axes on which its tile is short, or 0 if it is not set.
    std::uint32_t tails;
    Jobs full;
    Jobs tail;
  };

  /// The odd part of pairs is a view too, but the even part's steps store it.
  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool has_steps(std::uint32_t output) const {
    return tiling_.output(output).has_store != 0 &&
           tiling_.output(output).steps.load != Load::paired;
  }

  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool is_complete(std::uint32_t output) const {
    return !Has::rows || walker_->position().completes(tiling_.output(output));
  }

  BRCTILE_DEVICE void start_view(TileState& state, std::uint32_t output) {
    const LoadData& steps = tiling_.output(output).steps;
    View& view = views_[output];
    view.tails = 0;
    view.stage.start(steps.areas[Area::stage], steps.slots);
    describe(view.full, *state.ub, output, tiling_.walk->ub_former);
    if (steps.load == Load::copy) {
      state.outlets[output].buffers = view.stage;
      return;
    }
    if (steps.load == Load::gather) {
      GatherLoader::set_up(view.full.gather);
    }
    const Span tile = steps.areas[Area::tile];
    if (tiling_.moves_pairs(tiling_.walk->inputs + output)) {
      state.outlets[output].buffers.start(part_of(tile, 0), 1);
      state.outlets[output + 1].buffers.start(part_of(tile, 1), 1);
    } else {
      state.outlets[output].buffers.start(tile, 1);
    }
  }

  BRCTILE_DEVICE void fill_stage(const TileState& state, std::uint32_t output) {
    View& view = views_[output];
    const Span stage = view.stage.turn();
    if (!is_complete(output)) {
      return;
    }
    const WalkData& walk = *tiling_.walk;
    const std::uint32_t tails = walk.stack.exists() ? walker_->position().tails
                                : walker_->position().cursor.rows() != walk.ub_former
                                    ? 1U << walk.ub_split_axis
                                    : 0;
    if (tails != 0 && tails != view.tails) {
      view.tails = tails;
      describe(view.tail, *state.ub, output, walker_->position().cursor.rows());
    }
    view.jobs = tails != 0 ? &view.tail : &view.full;
    Job& write = view.jobs->write;
    write.offset = walker_->position().cursor.offset_in(tiling_.output(output).strides);
    write.stage = stage;
    if (write.load.load == Load::gather) {
      view.jobs->gather.load.areas[Area::tile] = write.stage;
      GatherLoader::expand(view.jobs->gather);
    } else if (write.load.load == Load::transpose) {
      transpose(write, true, write.load.areas[Area::tile], write.stage);
    }
  }

  BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void describe(Jobs& jobs, Ub& ub, std::uint32_t output,
                                                          std::int64_t rows) const {
    const WalkData& walk = *tiling_.walk;
    const OperandData& store = tiling_.output(output);
    const bool has_pairs = tiling_.moves_pairs(tiling_.walk->inputs + output);
    Job& write = jobs.write;
    write.ub = &ub;
    write.load = store.steps;
    write.address = views_[output].address;
    write.bypass_l2 = false;
    const bool is_per_row = Has::rows && store.is_per_row != 0;
    if (walk.stack.exists() && !is_per_row) {
      return set_stacked_axes(write, walker_->position().stack, store, has_pairs);
    }
    const TileAxes tile{walk.dims, walk.rank, walk.ub_split_axis, walk.ub_former, rows};
    set_axes(write, is_per_row ? without_row(tile) : tile, store.strides, has_pairs);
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
  Walker<Inputs, Has>* walker_;
  View views_[Outputs];
};

/// For general tiling data. A launch with dense outputs never enters the storer.
template <class Tiling, int Inputs, class Has, class Stores>
class ViewSink {
 public:
  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE ViewSink(const Tiling& tiling, Stores& idle_storer,
                                                 Walker<Inputs, Has>& walker)
      : tiling_(tiling), storer_(idle_storer), walker_(walker) {}

  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE Footprint start_outlet(Address address,
                                                                             std::uint32_t width,
                                                                             PlanAxes extents,
                                                                             std::uint32_t output) {
    if (!is_view(output)) {
      return DenseSink::start_outlet(address, width, extents, output);
    }
    storer_.set_address(output, address);
    if (is_looked_up<Has>(view_of(tiling_).output(output))) {
      return table_footprint(number_of(address), view_of(tiling_), tiling_.walk.inputs + output);
    }
    return strided_footprint(number_of(address), width, extents,
                             view_of(tiling_).output(output).strides);
  }

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void start(TileState& state) {
    if (tiling_.walk.has_stores != 0) {
      storer_.start(view_of(tiling_), walker_, state);
    }
  }

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void arrange(const TileState& state) {
    if (tiling_.walk.has_stores != 0) {
      storer_.arrange(state);
    }
  }

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void store(const TileState& state, std::uint32_t output,
                                                   Streamer& streamer) {
    if (is_view(output)) {
      storer_.store(output);
    } else {
      DenseSink::store(state, output, streamer);
    }
  }

 private:
  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool is_view(std::uint32_t output) const {
    return tiling_.walk.has_stores != 0 && view_of(tiling_).output(output).has_store != 0;
  }

  const Tiling& tiling_;
  Stores& storer_;
  Walker<Inputs, Has>& walker_;
};

BRCTILE_DETAIL_END_KERNEL
