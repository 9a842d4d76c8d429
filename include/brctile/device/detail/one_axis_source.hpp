#pragma once

#include <cstdint>

#include "../cursor.hpp"
#include "feed.hpp"

BRCTILE_DETAIL_BEGIN_KERNEL

/// One core's tiles under `OneAxisTilingData`.
template <int Inputs>
class OneAxisSource {
 public:
  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE explicit OneAxisSource(
      const device::OneAxisTilingData<Inputs>& tiling_data)
      : tiling_(tiling_data) {}

  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE std::uint32_t inputs() const {
    std::uint32_t count = 0;
    for (const OneAxisInput& input : tiling_.inputs) {
      count += input.bytes != 0 ? 1 : 0;
    }
    return count;
  }

  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE PlanAxes extents() const {
    return {&tiling_.elems, 1};
  }
  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE std::int64_t tiles_of(
      std::int64_t core) const {
    const std::int64_t elems = share_of_core(tiling_.elems, tiling_.core_elems, core);
    return elems == 0 ? 0 : (elems - 1) / tiling_.tile_elems + 1;
  }

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE Footprint start_feed(Feed& feed, std::uint32_t index,
                                                             Ub& ub) const {
    const OneAxisInput& input = tiling_.inputs[index];
    feed.width = input.bytes;
    if (input.load == Load::copy) {
      start_stream(feed, input.buffer, input.slots, tiling_.layout.bypasses_l2 != 0);
      return dense_footprint(number_of(feed.address), input.bytes, tiling_.elems);
    }
    start_one_value(feed, ub, input.load, input.buffer);
    return dense_footprint(number_of(feed.address), input.bytes, 1);
  }

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void start(TileState& state, std::int64_t core,
                                                   std::int64_t /*tiles*/) const {
    state.offset = core * tiling_.core_elems;
  }
  template <std::uint32_t Feeds>
  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void fetch(TileState& state, Streamer& streamer) const {
    fetch_along_one_axis<Feeds>(state, streamer, tiling_.elems, tiling_.tile_elems);
  }

  template <class Operator>
  BRCTILE_DEVICE void expand(Operator& /*op*/) const {}

 private:
  const device::OneAxisTilingData<Inputs>& tiling_;
};

BRCTILE_DETAIL_END_KERNEL
