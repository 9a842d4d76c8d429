#pragma once

#include <cstdint>
#include <type_traits>

#include "../cursor.hpp"
#include "../tile.hpp"
#include "load/table.hpp"

BRCTILE_DETAIL_BEGIN_KERNEL

template <class Operator, class = void>
inline constexpr bool has_prepare = false;
template <class Operator>
inline constexpr bool has_prepare<Operator, std::void_t<decltype(&Operator::prepare)>> = true;

/// Whether the launch reads no element of an input twice: each tile has its own part of it, and no
/// axis of a view overlaps the axes with smaller strides.
template <int Inputs>
BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE bool is_read_once(const device::TileWalk<Inputs>& walk,
                                                            int input) {
  const std::int64_t* strides = walk.strides[input];
  for (int axis = 0; axis < walk.rank; ++axis) {
    const bool in_loop =
        axis < walk.ub_split_axis || (axis == walk.ub_split_axis && walk.ub_outer > 1);
    std::int64_t inner_reach = 0;
    for (int other = 0; other < walk.rank; ++other) {
      inner_reach += other != axis && strides[other] <= strides[axis]
                         ? (walk.dims[other] - 1) * strides[other]
                         : 0;
    }
    if (strides[axis] == 0 ? in_loop : strides[axis] <= inner_reach) {
      return false;
    }
  }
  return true;
}

/// The inputs that need a loader. All of this is out of line, so a launch without them skips it.
template <int Inputs>
class LoadedInputs {
 public:
  BRCTILE_DEVICE explicit LoadedInputs(const device::TilingData<Inputs>& tiling_data)
      : tiling_(tiling_data) {}

  BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void start(const Feed& feed, int index, Ub& ub) {
    State& state = states_[index];
    state.stage = tiling_.loads[index].areas[Area::stage];
    state.has_tail = state.in_tail = false;
    describe(state.full, index, tiling_.walk.ub_former);
    AllLoaders::set_up(job(feed, index, ub));
  }

  BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void fetch(const Feed& feed, int index, Ub& ub) {
    State& state = states_[index];
    state.in_tail = feed.held_rows != tiling_.walk.ub_former;
    if (state.in_tail && !state.has_tail) {
      state.has_tail = true;
      describe(state.tail, index, feed.held_rows);
    }
    switch_buffer(state.stage, feed.sum_of_starts);
    AllLoaders::fetch(job(feed, index, ub));
  }

  template <class Operator>
  BRCTILE_DEVICE void expand(Feed& feed, int index, Ub& ub, [[maybe_unused]] Operator& op) {
    Job staged = job(feed, index, ub);
    if (has_intermediate(staged.load)) {
      if constexpr (has_prepare<Operator>) {
        BRCTILE_DETAIL_COMPUTE_STEP();
        AscendC::ResetMask();
        op.prepare(
            device::Intermediate(ub, staged.load, staged.stage, index, staged.axes.staged_elems));
        finish_vector_calls();
      } else {
        BRCTILE_DETAIL_TRAP("the plan has an intermediate result, but the operator has no prepare");
      }
      staged.stage = staged.load.areas[Area::prepared];
    }
    feed.tile = run_expand(staged);
  }

 private:
  /// An input has two geometries at most, and each is worked out once for a core.
  struct State {
    Axes full;
    Axes tail;
    Span stage;
    bool has_tail;
    bool in_tail;
  };

  static BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE Span run_expand(const Job& job) {
    return AllLoaders::expand(job);
  }

  BRCTILE_DEVICE void describe(Axes& axes, int index, std::int64_t rows) const {
    const device::TileWalk<Inputs>& walk = tiling_.walk;
    const LoadData& load = tiling_.loads[index];
    axes = staged_axes(fuse_axes({walk.dims, walk.rank, walk.ub_split_axis, walk.ub_former, rows},
                                 walk.strides[index], load.source_bytes, load.tile_bytes),
                       load);
  }

  BRCTILE_DEVICE Job job(const Feed& feed, int index, Ub& ub) const {
    const State& state = states_[index];
    return Job{ub,           tiling_.loads[index], state.in_tail ? state.tail : state.full,
               feed.address, feed.held_offset,     feed.bypass_l2,
               state.stage};
  }

  const device::TilingData<Inputs>& tiling_;
  State states_[Inputs];
};

/// One core's tiles under `TilingData`.
template <int Inputs>
class BroadcastSource {
 public:
  static constexpr int max_feeds = Inputs;

  BRCTILE_DEVICE explicit BroadcastSource(const device::TilingData<Inputs>& tiling_data)
      : tiling_(tiling_data),
        cursor_(checked(tiling_data.walk), AscendC::GetBlockIdx()),
        loaded_(tiling_data) {}

  [[nodiscard]] BRCTILE_DEVICE int inputs() const { return tiling_.walk.inputs; }
  [[nodiscard]] BRCTILE_DEVICE bool done() const { return cursor_.done(); }
  [[nodiscard]] BRCTILE_DEVICE bool has_two_more() const { return cursor_.remaining() > 2; }
  [[nodiscard]] BRCTILE_DEVICE std::int64_t offset() const { return cursor_.output_offset(); }
  [[nodiscard]] BRCTILE_DEVICE std::uint32_t count() const {
    return static_cast<std::uint32_t>(cursor_.elems());
  }
  BRCTILE_DEVICE void next() { cursor_.next(); }

  BRCTILE_DEVICE void start(Feed& feed, int index, Ub& ub) {
    const LoadData& load = tiling_.loads[index];
    const Supply supply = supply_of(index);
    feed.bypass_l2 =
        (tiling_.layout.reserved & bypass_l2_flag) != 0 && is_read_once(tiling_.walk, index);
    start_feed(feed, ub, supply, load.areas[supply == Supply::constant ? Area::tile : Area::stage],
               load.slots, load.tile_bytes);
    if (supply == Supply::loader) {
      loaded_.start(feed, index, ub);
    }
  }

  BRCTILE_DEVICE void fetch(Feed& feed, int index, Ub& ub) {
    if (feed.supply == Supply::value || feed.supply == Supply::constant) {
      return;
    }
    const std::int64_t offset = cursor_.input_offset(index);
    if (feed.held_offset == offset && cursor_.rows() <= feed.held_rows &&
        tiling_.layout.keep_tiles != 0) {
      return;
    }
    feed.held_offset = offset;
    feed.held_rows = cursor_.rows();
    if (feed.supply == Supply::stream) {
      stream_in(feed, ub, offset, count());
      return;
    }
    // A tail is the start of a full tile, so a tile that may be kept is always loaded whole.
    if (tiling_.layout.keep_tiles != 0 &&
        tiling_.walk.strides[index][tiling_.walk.ub_split_axis] == 0) {
      feed.held_rows = tiling_.walk.ub_former;
    }
    loaded_.fetch(feed, index, ub);
    fetched_ |= 1U << index;
  }

  template <class Operator>
  BRCTILE_DEVICE void expand(Feed* feeds, Ub& ub, Operator& op) {
    for (int index = 0; fetched_ != 0; ++index, fetched_ >>= 1) {
      if ((fetched_ & 1) != 0) {
        loaded_.expand(feeds[index], index, ub, op);
      }
    }
  }

 private:
  static BRCTILE_DEVICE const device::TileWalk<Inputs>& checked(
      const device::TileWalk<Inputs>& walk) {
    BRCTILE_DETAIL_REQUIRE(walk.format == device::tiling_format && walk.inputs <= Inputs,
                           "the tiling data is not in a format that this kernel reads");
    return walk;
  }

  [[nodiscard]] BRCTILE_DEVICE Supply supply_of(int index) const {
    const LoadData& load = tiling_.loads[index];
    if (load.load == Load::copy) {
      const bool one_fused_axis = (load.axis_starts & (load.axis_starts - 1)) == 0;
      return one_fused_axis && !has_intermediate(load) ? Supply::stream : Supply::loader;
    }
    if (load.load == Load::scalar) {
      return Supply::value;
    }
    bool one_element = load.load == Load::duplicate;
    for (int axis = 0; axis < tiling_.walk.rank; ++axis) {
      one_element = one_element && tiling_.walk.strides[index][axis] == 0;
    }
    return one_element ? Supply::constant : Supply::loader;
  }

  const device::TilingData<Inputs>& tiling_;
  device::TileCursor<Inputs> cursor_;
  std::uint32_t fetched_ =
      0;  ///< A bit for each input that a loader has fetched and not yet expanded.
  LoadedInputs<Inputs> loaded_;
};

BRCTILE_DETAIL_END_KERNEL
