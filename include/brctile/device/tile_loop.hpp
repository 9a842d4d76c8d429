#pragma once

#include <cstdint>
#include <type_traits>

#include "detail/broadcast_source.hpp"
#include "detail/handoff.hpp"
#include "detail/one_axis_source.hpp"
#include "detail/sink.hpp"
#include "tile.hpp"

BRCTILE_DETAIL_BEGIN_KERNEL

/// The next address that is not null. CANN passes null for an omitted optional tensor, which the
/// plan leaves out.
template <int Given>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE Address next_address(Address const (&addresses)[Given],
                                                           int& position) {
  Address address = nullptr;
  while (address == nullptr) {
    BRCTILE_DETAIL_REQUIRE(position < Given,
                           "the plan has more inputs or outputs than the kernel passed");
    address = addresses[position++];
  }
  return address;
}

template <class Operator>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void compute(Operator& op, const TileState& state) {
  BRCTILE_DETAIL_COMPUTE_STEP();
  AscendC::ResetMask();  // On DAV_2201, Gather and GatherMask leave a partial mask.
  op.compute(device::Tile(state));
  finish_vector_calls();
}

/// The three pipes run apart, so while one tile is computed the next is fetched and the last is
/// stored. A pipe waits only for the buffer half that it needs.
template <std::uint32_t Feeds, std::uint32_t Outlets, class Source, class Sink, class Operator>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void run_tiles(AscendC::TPipe& pipe, Source& source,
                                                     Sink& sink, std::int64_t tiles,
                                                     TileState& state, Operator& op) {
  const Handoff<AscendC::HardEvent::MTE2_V> fetched(pipe);
  const Handoff<AscendC::HardEvent::V_MTE2> consumed(pipe);
  const Handoff<AscendC::HardEvent::V_MTE3> computed(pipe);
  const Handoff<AscendC::HardEvent::MTE3_V> stored(pipe);
  Streamer streamer;
  for (std::int64_t tile = 0; tile != tiles; ++tile) {
    const int slot = static_cast<int>(tile & 1);
    const bool slot_was_used = tile >= 2;
    const bool slot_will_be_used = tile < tiles - 2;
    state.is_first = tile == 0;

    if (slot_was_used) {
      consumed.wait(slot);
    }
    source.template fetch<Feeds>(state, streamer);
    fetched.pass(slot);
    source.expand(op);

    if (slot_was_used) {
      stored.wait(slot);
    }
    BRCTILE_DETAIL_UNROLL
    for (std::uint32_t i = 0; i < Outlets; ++i) {
      if (is_planned(i, state.outputs)) {
        state.outlets[i].tile = tensor_at<std::uint8_t>(*state.ub, state.outlets[i].buffers.turn());
      }
    }
    compute(op, state);
    sink.arrange(state);
    if (slot_will_be_used) {
      consumed.signal(slot);
    }

    computed.pass(slot);
    BRCTILE_DETAIL_UNROLL
    for (std::uint32_t i = 0; i < Outlets; ++i) {
      if (is_planned(i, state.outputs)) {
        sink.store(state, i, streamer);
      }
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

/// Tiles are written while others are still read, so the result would depend on timing.
template <int Outlets>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void require_not_overwritten(
    const Footprint& input, const Footprint (&written)[Outlets], std::uint32_t outputs,
    PlanAxes extents) {
  for (std::uint32_t i = 0; i < Outlets; ++i) {
    if (is_planned(i, outputs)) {
      BRCTILE_DETAIL_REQUIRE(
          is_in_place(written[i], input, extents) || are_apart(written[i], input, extents),
          "an output overlaps an input that is not the same tensor; copy that input first");
    }
  }
}

/// Sets up UB, the inputs and the outputs, and runs this core's tiles.
template <class Source, class Sink, int GivenInputs, int GivenOutputs, class Operator>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void run_core(AscendC::TPipe& pipe, Source& source,
                                                    Sink&& sink, const LayoutData& layout,
                                                    Address const (&inputs)[GivenInputs],
                                                    Address const (&outputs)[GivenOutputs],
                                                    Operator& op) {
  BRCTILE_DETAIL_REQUIRE(layout.arch == BRCTILE_DETAIL_ARCH,
                         "the plan is for the other architecture");
  BRCTILE_DETAIL_REQUIRE(source.tiles_of(AscendC::GetBlockNum()) == 0,
                         "the launch has fewer cores than the plan; launch Plan::used_cores()");
  const std::int64_t core = AscendC::GetBlockIdx();
  const std::int64_t tiles = source.tiles_of(core);
  if (tiles == 0) {
    return;
  }
  Ub ub;
  pipe.InitBuffer(ub, static_cast<std::uint32_t>(layout.total_blocks) * block_bytes);
  BRCTILE_DETAIL_LOOP_BUFFER(layout.total_blocks * block_bytes);
  Feed feeds[GivenInputs];
  Outlet outlets[GivenOutputs];
  TileState state{&ub, &layout, feeds, outlets, source.inputs(), layout.outputs,
                  0,   0,       true,  nullptr};
  BRCTILE_DETAIL_REQUIRE(state.inputs <= GivenInputs && state.outputs <= GivenOutputs,
                         "the plan has more inputs or outputs than the kernel passed");
  const PlanAxes extents = source.extents();
  Footprint written[GivenOutputs] = {};
  int position = 0;
  BRCTILE_DETAIL_UNROLL
  for (std::uint32_t i = 0; i < GivenOutputs; ++i) {
    if (is_planned(i, state.outputs)) {
      Address address = next_address(outputs, position);
      start_outlet(outlets[i], address, layout, i);
      written[i] = sink.start_outlet(address, layout.output_bytes[i], extents, i);
      for (std::uint32_t earlier = 0; earlier < i; ++earlier) {
        BRCTILE_DETAIL_REQUIRE(are_apart(written[i], written[earlier], extents),
                               "two outputs overlap");
      }
    }
  }
  position = 0;
  BRCTILE_DETAIL_UNROLL
  for (std::uint32_t i = 0; i < GivenInputs; ++i) {
    if (is_planned(i, state.inputs)) {
      feeds[i].address = next_address(inputs, position);
      const Footprint read = source.start_feed(feeds[i], i, ub);
      require_not_overwritten(read, written, state.outputs, extents);
    } else {
      feeds[i].supply = Supply::none;
    }
  }
  source.start(state, core, tiles);
  sink.start(state);
  if constexpr (std::is_base_of_v<ProgramStep, Operator>) {
    op.start(state);
  }
  run_tiles<GivenInputs, GivenOutputs>(pipe, source, sink, tiles, state, op);
}

BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool is_empty_table(const OperandData& operand) {
  return operand.looked_up_by != 0 && operand.entries.value() == 0;
}

/// A table without entries is the only empty tensor that a launch with elements can have. Its
/// address may be null, like that of an omitted tensor, so only counting tells the two apart.
template <int Given>
BRCTILE_DEVICE bool are_empty_tables_null(const OperandData* operands, std::uint32_t count,
                                          Address const (&tensors)[Given]) {
  int spare = 0;
  for (Address tensor : tensors) {
    spare += tensor != nullptr ? 1 : 0;
  }
  for (std::uint32_t i = 0; i < count; ++i) {
    spare -= operands[i].origin == Origin::next_tensor && !is_empty_table(operands[i]) ? 1 : 0;
  }
  return spare == 0;
}

/// The kernel passes an address for each tensor. This gives one for each of `count` operands. An
/// operand that touches no memory gets that of the first input, because it may not be null.
template <class Has, int Operands, int Given, int GivenInputs>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void find_parts(Address (&parts)[Operands],
                                                      const OperandData* operands,
                                                      std::uint32_t count,
                                                      Address const (&tensors)[Given],
                                                      Address const (&inputs)[GivenInputs]) {
  const bool has_null_tables = Has::lookups && are_empty_tables_null(operands, count, tensors);
  Address tensor = nullptr;
  int position = 0;
  for (std::uint32_t i = 0; i < Operands && i < count; ++i) {
    const bool is_null = has_null_tables && is_empty_table(operands[i]);
    if (operands[i].origin == Origin::next_tensor && !is_null) {
      tensor = next_address(tensors, position);
    } else if (operands[i].origin == Origin::index || is_null) {
      int first = 0;
      tensor = next_address(inputs, first);
    }
    parts[i] = tensor + operands[i].start * operands[i].steps.source_bytes;
  }
}

/// Traps unless the kernel can read the tiling data. Gives the hash of its formula.
template <int Inputs>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE std::uint16_t open_tiling(
    const device::OneAxisTilingData<Inputs>& tiling) {
  BRCTILE_DETAIL_CHECK_TILING(tiling, tiling.format, device::one_axis_format);
  BRCTILE_DETAIL_REQUIRE(tiling.format == device::one_axis_format,
                         "the tiling data has another format");
  return tiling.formula;
}

template <int Inputs, int Outputs>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE std::uint16_t open_tiling(
    const device::ViewTilingData<Inputs, Outputs>& tiling) {
  BRCTILE_DETAIL_CHECK_TILING(tiling, tiling.walk.format, device::tiling_format);
  BRCTILE_DETAIL_REQUIRE(tiling.walk.format == device::tiling_format &&
                             tiling.walk.inputs <= Inputs && tiling.layout.outputs <= Outputs,
                         "the tiling data has another format, or more operands than its struct");
  return tiling.walk.formula;
}

// `run_core` for each form of tiling data, after `open_tiling`. `Has` is an `Extras`.

template <class Has, int Inputs, int GivenInputs, int GivenOutputs, class Operator>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void run_plan(AscendC::TPipe& pipe,
                                                    const device::OneAxisTilingData<Inputs>& tiling,
                                                    Address const (&inputs)[GivenInputs],
                                                    Address const (&outputs)[GivenOutputs],
                                                    Operator& op) {
  OneAxisSource<Inputs> source(tiling);
  run_core(pipe, source, DenseSink{}, tiling.layout, inputs, outputs, op);
}

template <class Has, int Inputs, int Outputs, int GivenInputs, int GivenOutputs, class Operator>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void run_plan(
    AscendC::TPipe& pipe, const device::ViewTilingData<Inputs, Outputs>& data,
    Address const (&inputs)[GivenInputs], Address const (&outputs)[GivenOutputs], Operator& op) {
  using Tiling = device::ViewTilingData<Inputs, Outputs>;
  // Without parts, each output that has a store is one of the tensors that the kernel passes.
  using Stores = std::conditional_t<Has::parts, Storer<Inputs, Outputs, Has>,
                                    Storer<Inputs, GivenOutputs, Has>>;
  Walker<Inputs, Has> walker;
  Stores storer;
  BroadcastSource<Tiling, Inputs, Has> source(data, walker);
  ViewSink<Tiling, Inputs, Has, Stores> sink(data, storer, walker);
  if constexpr (!Has::parts) {
    BRCTILE_DETAIL_REQUIRE(
        data.walk.has_parts == 0,
        "the plan has parts, an index or a lookup; pass its formula to device::run");
    run_core(pipe, source, sink, data.layout, inputs, outputs, op);
  } else if (data.walk.fused_product != 0) {  // The address of an empty tensor may be null.
    Address sources[Inputs] = {};
    Address targets[Outputs] = {};
    find_parts<Has>(sources, data.operands, data.walk.inputs, inputs, inputs);
    find_parts<Has>(targets, &view_of(data).output(0), data.layout.outputs, outputs, inputs);
    run_core(pipe, source, sink, data.layout, sources, targets, op);
  }
}

BRCTILE_DETAIL_END_KERNEL

BRCTILE_BEGIN_NAMESPACE

namespace device {

/// Runs this core's share of the plan: loads and broadcasts each tile, calls `op.compute(tile)`
/// and stores the outputs. `tiling` is tiling data in either form. Null addresses are skipped. An
/// output may be the same memory as an input that has its shape, its strides and its element size.
/// It traps if they overlap in another way, and on too few cores. Launch it on vector cores only.
template <class Tiling, int GivenInputs, int GivenOutputs, class Operator>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void for_each_tile(AscendC::TPipe& pipe, const Tiling& tiling,
                                                         GM_ADDR const (&inputs)[GivenInputs],
                                                         GM_ADDR const (&outputs)[GivenOutputs],
                                                         Operator&& op) {
  namespace kernel = detail::kernel;
  kernel::open_tiling(tiling);
  constexpr bool is_program = std::is_base_of_v<kernel::ProgramStep, std::decay_t<Operator>>;
  kernel::run_plan<kernel::Extras<is_program, is_program, is_program>>(pipe, tiling, inputs,
                                                                       outputs, op);
}

}  // namespace device

BRCTILE_END_NAMESPACE
