#pragma once

#include <cstdint>

#include "detail/broadcast_source.hpp"
#include "detail/handoff.hpp"
#include "detail/one_axis_source.hpp"
#include "tile.hpp"

BRCTILE_DETAIL_BEGIN_KERNEL

template <int Inputs>
BRCTILE_DEVICE BroadcastSource<Inputs> source_of(const device::TilingData<Inputs>& tiling) {
  return BroadcastSource<Inputs>(tiling);
}

template <int Inputs>
BRCTILE_DEVICE OneAxisSource<Inputs> source_of(const device::OneAxisTilingData<Inputs>& tiling) {
  return OneAxisSource<Inputs>(tiling);
}

/// The next address that is not null. CANN passes null for an omitted optional tensor, which the
/// plan leaves out.
template <int Given>
BRCTILE_DEVICE Address next_address(Address const (&addresses)[Given], int& position) {
  Address address = nullptr;
  while (address == nullptr) {
    BRCTILE_DETAIL_REQUIRE(position < Given,
                           "the plan has more inputs or outputs than the kernel passed");
    address = addresses[position++];
  }
  return address;
}

BRCTILE_DEVICE void store(const TileState& state, int index, Address address) {
  const std::uint32_t width = state.layout->output_bytes[index];
  const AscendC::DataCopyExtParams params{1, static_cast<std::uint32_t>(state.count) * width, 0, 0,
                                          0};
  AscendC::DataCopyPad(
      global_at<std::uint8_t>(address)[static_cast<std::uint64_t>(state.offset) * width],
      tensor_at<std::uint8_t>(*state.ub, output_span(*state.layout, index, state.slot)), params);
}

template <class Operator>
BRCTILE_DEVICE void compute(Operator& op, const TileState& state) {
  BRCTILE_DETAIL_COMPUTE_STEP();
  AscendC::ResetMask();  // On DAV_2201, Gather and GatherMask leave a partial mask.
  op.compute(device::Tile(state));
  finish_vector_calls();
}

/// The three pipes run apart, so while one tile is computed the next is fetched and the last is
/// stored. A pipe waits only for the buffer half that it needs.
template <class Source, int Outputs, class Operator>
BRCTILE_DEVICE void run_tiles(AscendC::TPipe& pipe, Source& source, Feed* feeds, TileState& state,
                              Address const (&targets)[Outputs], Operator& op) {
  const Handoff<AscendC::HardEvent::MTE2_V> fetched(pipe);
  const Handoff<AscendC::HardEvent::V_MTE2> consumed(pipe);
  const Handoff<AscendC::HardEvent::V_MTE3> computed(pipe);
  const Handoff<AscendC::HardEvent::MTE3_V> stored(pipe);
  for (std::int64_t tile = 0; !source.done(); ++tile, source.next()) {
    const int slot = static_cast<int>(tile & 1);
    const bool slot_was_used = tile >= 2;
    const bool slot_will_be_used = source.has_two_more();
    state.slot = slot;
    state.count = static_cast<std::int32_t>(source.count());
    state.offset = source.offset();
    state.is_first = tile == 0;

    if (slot_was_used) {
      consumed.wait(slot);
    }
    for (int i = 0; i < Source::max_feeds && i < state.inputs; ++i) {
      source.fetch(feeds[i], i, *state.ub);
    }
    fetched.pass(slot);
    source.expand(feeds, *state.ub, op);

    if (slot_was_used) {
      stored.wait(slot);
    }
    compute(op, state);
    if (slot_will_be_used) {
      consumed.signal(slot);
    }

    computed.pass(slot);
    for (int i = 0; i < Outputs && i < state.layout->outputs; ++i) {
      store(state, i, targets[i]);
    }
    if (slot_will_be_used) {
      stored.signal(slot);
    }
  }
  fetched.release(pipe);
  consumed.release(pipe);
  computed.release(pipe);
  stored.release(pipe);
}

BRCTILE_DETAIL_END_KERNEL

BRCTILE_BEGIN_NAMESPACE

namespace device {

/// Runs this core's share of the plan: loads and broadcasts each tile, calls `op.compute(tile)`
/// and stores the outputs. `tiling` is a `TilingData` or a `OneAxisTilingData`. Null addresses are
/// skipped. An output may be the same memory as a dense input of its shape and element size.
/// Launch it on vector cores only.
template <int Inputs, int GivenInputs, int GivenOutputs, class Operator,
          template <int> class Tiling>
BRCTILE_DEVICE void for_each_tile(AscendC::TPipe& pipe, const Tiling<Inputs>& tiling,
                                  GM_ADDR const (&inputs)[GivenInputs],
                                  GM_ADDR const (&outputs)[GivenOutputs], Operator&& op) {
  namespace kernel = detail::kernel;
  BRCTILE_DETAIL_CHECK_TILING(tiling);
  BRCTILE_DETAIL_REQUIRE(tiling.layout.arch == BRCTILE_DETAIL_ARCH,
                         "the plan is for the other architecture");
  auto source = kernel::source_of(tiling);
  if (source.done()) {
    return;
  }
  kernel::Ub ub;
  pipe.InitBuffer(ub, static_cast<std::uint32_t>(tiling.layout.total_blocks) * detail::block_bytes);
  kernel::Feed feeds[Inputs];
  kernel::TileState state{&ub, &tiling.layout, feeds, source.inputs(), 0, 0, 0, true};
  for (int i = 0, position = 0; i < Inputs && i < state.inputs; ++i) {
    feeds[i].address = kernel::next_address(inputs, position);
    source.start(feeds[i], i, ub);
  }
  kernel::Address targets[GivenOutputs] = {};
  for (int i = 0, position = 0; i < tiling.layout.outputs; ++i) {
    targets[i] = kernel::next_address(outputs, position);
  }
  kernel::run_tiles(pipe, source, feeds, state, targets, op);
}

}  // namespace device

BRCTILE_END_NAMESPACE
