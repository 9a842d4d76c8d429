#pragma once

#include <cstdint>

#include "walker.hpp"

BRCTILE_DETAIL_BEGIN_KERNEL

/// One core's tiles under general tiling data. Most launches have one axis, and inputs that are
/// dense or have one element. Those never enter the walker, and so never reach the loaders' code.
template <class Tiling, int Inputs, class Has>
class BroadcastSource {
 public:
  /// A store needs the walker's cursor, whatever the inputs are.
  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE BroadcastSource(const Tiling& tiling,
                                                        Walker<Inputs, Has>& idle_walker)
      : tiling_(tiling),
        walker_(idle_walker),
        walks_(tiling.walk.rank != 1 || tiling.walk.has_stores != 0) {}

  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE std::uint32_t inputs() const {
    return tiling_.walk.inputs;
  }
  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE PlanAxes extents() const {
    return {tiling_.walk.dims, tiling_.walk.rank};
  }
  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE std::int64_t tiles_of(
      std::int64_t core) const {
    return tiles_on_core(tiling_.walk, core) * (Has::rows ? passes_of(tiling_.walk) : 1);
  }

  /// An input that needs a loader is left for the walker to start. Gives what the input reads.
  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE Footprint start_feed(Feed& feed, std::uint32_t index,
                                                             Ub& ub) {
    const LoadData& load = tiling_.operands[index].steps;
    Address address = feed.address;
    feed.width = load.tile_bytes;
    if (is_looked_up<Has>(tiling_.operands[index])) {
      feed.supply = load.load == Load::paired ? Supply::none : Supply::loader;
      walks_ = true;
      return table_footprint(number_of(address), view_of(tiling_), index);
    }
    if (Has::parts && (load.load == Load::paired || load.load == Load::indices)) {
      feed.supply = Supply::none;
    } else if (load.load == Load::copy && !has_intermediate(load) &&
               !brings_pairs<Has::parts>(view_of(tiling_), index) &&
               !is_index<Has::parts>(view_of(tiling_), index) && is_one_stretch(index)) {
      start_stream(feed, load.areas[Area::stage], load.slots, bypasses_l2(view_of(tiling_), index));
      if (!walks_) {
        return dense_footprint(number_of(address), load.source_bytes, tiling_.walk.dims[0]);
      }
    } else if (load.load == Load::scalar ||
               (load.load == Load::duplicate && has_one_element(index))) {
      start_one_value(feed, ub, load.load, load.areas[Area::tile]);
    } else {
      feed.supply = Supply::loader;
      walks_ = true;
    }
    if (is_index<Has::parts>(view_of(tiling_), index)) {
      return dense_footprint(0, load.source_bytes, 0);
    }
    return strided_footprint(number_of(address), load.source_bytes, extents(),
                             tiling_.operands[index].strides);
  }

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void start(TileState& state, std::int64_t core,
                                                   std::int64_t tiles) {
    if (walks_) {
      walker_.start(view_of(tiling_), core, tiles, state);
    } else {
      state.offset = core * tiling_.walk.block_former * tiling_.walk.ub_former;
    }
  }

  template <std::uint32_t Feeds>
  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void fetch(TileState& state, Streamer& streamer) {
    if (walks_) {
      walker_.fetch(streamer, state.is_first);
      state.offset = walker_.position().cursor.output_offset();
      state.count = walker_.tile_elems();
    } else {
      fetch_along_one_axis<Feeds>(state, streamer, tiling_.walk.dims[0], tiling_.walk.ub_former);
    }
  }

  template <class Operator>
  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void expand(Operator& op) {
    if (walks_ && walker_.has_fetched()) {
      walker_.expand(op);
    }
  }

 private:
  /// Whether each tile of a copied input is one stretch of global memory. Without the walker, the
  /// input is read at the output's offset, so its stride has to be 1.
  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool is_one_stretch(
      std::uint32_t index) const {
    const std::uint32_t axis_starts = tiling_.operands[index].steps.axis_starts;
    return walks_ ? (axis_starts & (axis_starts - 1)) == 0 && !tiling_.walk.stack.exists()
                  : tiling_.operands[index].strides[0] == 1;
  }

  [[nodiscard]] BRCTILE_DEVICE bool has_one_element(std::uint32_t index) const {
    for (int axis = 0; axis < tiling_.walk.rank; ++axis) {
      if (tiling_.operands[index].strides[axis] != 0) {
        return false;
      }
    }
    return true;
  }

  const Tiling& tiling_;
  Walker<Inputs, Has>& walker_;
  bool walks_;
};

BRCTILE_DETAIL_END_KERNEL
