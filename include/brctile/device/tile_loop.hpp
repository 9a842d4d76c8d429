#pragma once

#include <cstdint>
#include <type_traits>

#include "cursor.hpp"
#include "detail/handoff.hpp"
#include "detail/loader.hpp"
#include "tile.hpp"

BRCTILE_BEGIN_NAMESPACE

namespace detail::kernel {

template <class Operator, class = void>
inline constexpr bool has_prepare = false;
template <class Operator>
inline constexpr bool has_prepare<Operator, std::void_t<decltype(&Operator::prepare)>> = true;

/// What one input has in UB.
struct Held {
  Axes axes;
  std::int64_t offset;  ///< -1 before the first load.
  std::int64_t rows;
  Span stage;
  bool fresh;  ///< Fetched for this tile, and not yet expanded.
};

/// One core's inputs, from tile to tile.
template <int Inputs>
class InputTiles {
 public:
  BRCTILE_DEVICE InputTiles(const device::TilingData<Inputs>& tiling_data, TileState& tile_state)
      : tiling_(tiling_data), state_(tile_state) {
    for (int i = 0; i < state_.inputs; ++i) {
      held_[i].offset = -1;
      held_[i].stage = tiling_.loads[i].areas[Area::stage];
      reshape(i, tiling_.walk.ub_former);
      set_up(*state_.ub, tiling_.loads[i], held_[i].axes);
    }
  }

  BRCTILE_DEVICE void fetch_all(const device::TileCursor<Inputs>& cursor) {
    const bool keep = tiling_.layout.keep_tiles != 0;
    for (int i = 0; i < state_.inputs; ++i) {
      const LoadData& load = tiling_.loads[i];
      Held& held = held_[i];
      // A tail is the start of a full tile, so one that may be kept is always loaded whole.
      const bool whole = keep && tiling_.walk.strides[i][tiling_.walk.ub_split_axis] == 0;
      const std::int64_t rows = whole ? tiling_.walk.ub_former : cursor.rows();
      const bool kept = keep && held.offset == cursor.input_offset(i) && rows <= held.rows;
      held.fresh = !kept && load.load != Load::scalar;
      if (!held.fresh) {
        continue;
      }
      if (rows != held.rows) {
        reshape(i, rows);
      }
      held.offset = cursor.input_offset(i);
      if (load.load != Load::duplicate) {
        switch_slot(load, held.stage);
        fetch(*state_.ub, load, held.axes, held.stage, state_.addresses[i], held.offset);
      }
    }
  }

  template <class Operator>
  BRCTILE_DEVICE void expand_all(Operator& op) {
    for (int i = 0; i < state_.inputs; ++i) {
      const LoadData& load = tiling_.loads[i];
      const Held& held = held_[i];
      if (!held.fresh) {
        continue;
      }
      Span latest = held.stage;
      if (load.areas[Area::prepared].blocks != 0) {
        prepare(op, device::Intermediate(*state_.ub, load, latest, i, held.axes.staged_elems));
        latest = load.areas[Area::prepared];
      }
      const bool expands = load.areas[Area::tile].blocks != 0;
      if (load.load == Load::duplicate) {
        duplicate_rows(*state_.ub, load, state_.addresses[i], held.offset, held.axes);
      } else if (expands) {
        expand(*state_.ub, load, held.axes, latest);
      }
      state_.input_tiles[i] = expands ? load.areas[Area::tile] : latest;
    }
  }

 private:
  BRCTILE_DEVICE void reshape(int input, std::int64_t rows) {
    held_[input].rows = rows;
    find_axes(tiling_.walk, input, tiling_.loads[input], rows, held_[input].axes);
  }

  /// Each input alternates on its own. The slot it leaves was last read a tile ago or more, so the
  /// slot it takes was last read two tiles ago or more, which the tile loop has waited for.
  static BRCTILE_DEVICE void switch_slot(const LoadData& load, Span& stage) {
    const Span first = load.areas[Area::stage];
    const bool to_second = load.slots == 2 && stage.start == first.start;
    stage.start = static_cast<std::uint16_t>(first.start + (to_second ? first.blocks : 0));
  }

  template <class Operator>
  static BRCTILE_DEVICE void prepare([[maybe_unused]] Operator& op,
                                     [[maybe_unused]] const device::Intermediate& step) {
    if constexpr (has_prepare<Operator>) {
      BRCTILE_DETAIL_COMPUTE_STEP();
      op.prepare(step);
      finish_vector_calls();
    } else {
      BRCTILE_DETAIL_TRAP("the plan has an intermediate result, but the operator has no prepare");
    }
  }

  const device::TilingData<Inputs>& tiling_;
  TileState& state_;
  Held held_[Inputs]{};
};

template <class Operator>
BRCTILE_DEVICE void compute(Operator& op, const TileState& state) {
  BRCTILE_DETAIL_COMPUTE_STEP();
  op.compute(device::Tile(state));
  finish_vector_calls();
}

BRCTILE_DEVICE void store_all(const TileState& state, const Address* outputs) {
  const LayoutData& layout = *state.layout;
  for (int i = 0; i < layout.outputs; ++i) {
    const std::uint32_t width = layout.output_bytes[i];
    store(outputs[i], state.offset * width,
          tensor_at<std::uint8_t>(*state.ub, output_span(layout, i, state.slot)),
          static_cast<std::uint32_t>(state.count) * width);
  }
}

/// The three pipes run apart, so while one tile is computed the next is fetched and the last is
/// stored. A pipe waits only for the buffer half that it needs.
template <int Inputs, class Operator>
BRCTILE_DEVICE void run_tiles(AscendC::TPipe& pipe, const device::TilingData<Inputs>& tiling,
                              device::TileCursor<Inputs>& cursor, TileState& state,
                              const Address* outputs, Operator& op) {
  const Handoff<AscendC::HardEvent::MTE2_V> fetched(pipe);
  const Handoff<AscendC::HardEvent::V_MTE2> consumed(pipe);
  const Handoff<AscendC::HardEvent::V_MTE3> computed(pipe);
  const Handoff<AscendC::HardEvent::MTE3_V> stored(pipe);
  InputTiles<Inputs> inputs(tiling, state);
  for (std::int64_t tile = 0; !cursor.done(); ++tile, cursor.next()) {
    const int slot = static_cast<int>(tile & 1);
    const bool slot_was_used = tile >= 2;
    const bool slot_will_be_used = cursor.remaining() > 2;
    state.slot = slot;
    state.count = static_cast<std::int32_t>(cursor.elems());
    state.offset = cursor.output_offset();

    if (slot_was_used) {
      consumed.wait(slot);
    }
    inputs.fetch_all(cursor);
    fetched.pass(slot);

    inputs.expand_all(op);
    if (slot_was_used) {
      stored.wait(slot);
    }
    compute(op, state);
    if (slot_will_be_used) {
      consumed.signal(slot);
    }

    computed.pass(slot);
    store_all(state, outputs);
    if (slot_will_be_used) {
      stored.signal(slot);
    }
  }
  fetched.release(pipe);
  consumed.release(pipe);
  computed.release(pipe);
  stored.release(pipe);
}

}  // namespace detail::kernel

namespace device {

/// Runs this core's share of the plan: loads and broadcasts each tile, calls `op.compute(tile)`
/// and stores the outputs. An output may be the same memory as a dense input of its shape and
/// element size. Launch it on vector cores only.
template <int Inputs, int GivenInputs, int GivenOutputs, class Operator>
BRCTILE_DEVICE void for_each_tile(AscendC::TPipe& pipe, const TilingData<Inputs>& tiling,
                                  GM_ADDR const (&inputs)[GivenInputs],
                                  GM_ADDR const (&outputs)[GivenOutputs], Operator&& op) {
  const int usable_inputs = static_cast<int>(detail::kernel::at_most(Inputs, GivenInputs));
  BRCTILE_DETAIL_REQUIRE(tiling.walk.format == tiling_format,
                         "the tiling data is not in a format that this release reads");
  BRCTILE_DETAIL_REQUIRE(tiling.layout.arch == BRCTILE_DETAIL_ARCH,
                         "the plan is for the other architecture");
  BRCTILE_DETAIL_REQUIRE(
      tiling.walk.inputs <= usable_inputs && tiling.layout.outputs <= GivenOutputs,
      "the plan has more inputs or outputs than the kernel passed");
  TileCursor<Inputs> cursor(tiling.walk, AscendC::GetBlockIdx());
  if (cursor.done()) {
    return;
  }
  detail::kernel::Ub ub;
  pipe.InitBuffer(ub, static_cast<std::uint32_t>(tiling.layout.total_blocks) * detail::block_bytes);
  detail::kernel::TileState state{};
  state.ub = &ub;
  state.layout = &tiling.layout;
  state.loads = tiling.loads;
  state.addresses = inputs;
  state.inputs = tiling.walk.inputs;
  detail::kernel::run_tiles(pipe, tiling, cursor, state, outputs, op);
}

}  // namespace device
BRCTILE_END_NAMESPACE
