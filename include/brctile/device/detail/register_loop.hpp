#pragma once

#include <cstdint>
#include <type_traits>

#include "program.hpp"
#include "register_calls.hpp"

// Unrolls a formula's element stage as register loops, and as calls where a loop would not pay.

BRCTILE_DETAIL_BEGIN_KERNEL

template <class Lowered, int StageIndex, int First, bool Apart>
BRCTILE_DEVICE void run_segments(const Frame& frame);

/// What a register loop goes over.
struct LoopExtent {
  std::uint32_t count;  ///< Of one row.
  std::uint16_t turns;
  std::uint16_t rows;
};

BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE LoopExtent extent_of(const Frame& frame, bool is_per_row,
                                                           bool goes_by_rows) {
  const std::uint32_t count = goes_by_rows ? frame.rows().length
                              : is_per_row ? frame.rows().rows
                                           : frame.count;
  return {count, static_cast<std::uint16_t>(units_for(count, formula::turn_elems)),
          static_cast<std::uint16_t>(goes_by_rows ? frame.rows().rows : 1)};
}

/// After a loop that has left one result for each turn in the first scratch buffer.
template <Op Which>
BRCTILE_DEVICE void finish_reduction(const Frame& frame, std::uint32_t reduction) {
  const RowFrame& rows = frame.rows();
  const std::uint32_t turns = rows.pitch / formula::turn_elems;
  reduce_rows<Which>(
      rows, frame.small_buffers[reduction].ReinterpretCast<float>(),
      {rows.scratch[0].ReinterpretCast<float>(), turns, units_for(turns, per_block<float>)}, 1,
      reduction);
}

#if BRCTILE_DETAIL_WANTS_LOOPS

// A vector function takes only numbers and addresses, and the vendor's code never puts registers in
// an array. So a loop hands all that it has from one function to the next: its parameters, then its
// registers, then its masks.

template <int Index, class First, class... Rest>
__simd_callee__ inline auto& pick([[maybe_unused]] First& first, [[maybe_unused]] Rest&... rest) {
  if constexpr (Index == 0) {
    return first;
  } else {
    return pick<Index - 1>(rest...);
  }
}

/// `first` is the turn's first element. `partial` is the place of its result in a reduction.
template <class Part, bool InTurn, int Position, class... All>
__simd_callee__ inline void run_register_steps([[maybe_unused]] std::uint32_t first,
                                               [[maybe_unused]] std::uint32_t row,
                                               [[maybe_unused]] std::uint32_t partial,
                                               [[maybe_unused]] reg::MaskReg& active,
                                               [[maybe_unused]] All&... all) {
  if constexpr (Position <
                (InTurn ? Part::segment.loop.turn_count : Part::segment.loop.set_up_count)) {
    using formula::Action;
    constexpr formula::RegisterStep step =
        (InTurn ? Part::segment.loop.turn : Part::segment.loop.set_up)[Position];
    using T = typename ElementOf<step.type.kind, step.type.bytes>::type;
    using Result = typename ElementOf<step.result.kind, step.result.bytes>::type;
    constexpr int words = Part::segment.loop.parameter_count;
    constexpr int masks = words + Part::segment.loop.registers;
    [[maybe_unused]] constexpr int operands = step.type.kind == formula::Kind::mask ? masks : words;
    auto& target =
        pick<(step.result.kind == formula::Kind::mask ? masks : words) + step.target>(all...);
    if constexpr (step.action == Action::load) {
      load_lanes(target, pick<step.parameter>(all...) + first);
    } else if constexpr (step.action == Action::store) {
      store_lanes(pick<step.parameter>(all...) + first, target, active);
    } else if constexpr (step.action == Action::load_spread) {
      load_spread(target, pick<step.parameter>(all...) + row);
    } else if constexpr (step.action == Action::reduce) {
      reduce_lanes<step.op>(pick<step.parameter>(all...) + partial, target,
                            pick<words + step.operands[0]>(all...), active);
    } else if constexpr (step.with_number && step.parameter >= 0) {
      register_call<step.op>(target, pick<operands + step.operands[0]>(all...),
                             pick<step.parameter>(all...), active);
    } else if constexpr (step.with_number && std::is_integral_v<T>) {
      // A branch of its own, because the vendor's compiler refuses even an unused cast from a float
      // to an unsigned integer.
      constexpr auto literal = static_cast<T>(step.literal.integer);
      register_call<step.op>(target, pick<operands + step.operands[0]>(all...), literal, active);
    } else if constexpr (step.with_number) {
      constexpr auto literal = static_cast<T>(step.literal.real);
      register_call<step.op>(target, pick<operands + step.operands[0]>(all...), literal, active);
    } else if constexpr (step.op == Op::where) {
      register_call<step.op, T, Result>(target, pick<words + step.operands[0]>(all...),
                                        pick<words + step.operands[1]>(all...),
                                        pick<masks + step.operands[2]>(all...));
    } else {
      register_call<step.op, T, Result>(target, pick<operands + step.operands[0]>(all...),
                                        pick<operands + step.operands[1]>(all...), active);
    }
    run_register_steps<Part, InTurn, Position + 1>(first, row, partial, active, all...);
  }
}

/// Declares the registers one by one, and then runs the loop. It goes over `rows` rows of `count`
/// elements. A loop that need not know the rows takes the whole tile as one.
template <class Part, class... All>
__simd_callee__ inline void run_turns(std::uint32_t count, std::uint16_t turns, std::uint16_t rows,
                                      All&... all) {
  constexpr int declared = static_cast<int>(sizeof...(All)) - Part::segment.loop.parameter_count;
  if constexpr (declared < Part::segment.loop.registers + Part::segment.loop.masks) {
    std::conditional_t<(declared < Part::segment.loop.registers), Words, reg::MaskReg> next;
    run_turns<Part>(count, turns, rows, all..., next);
  } else {
    reg::MaskReg active;
    run_register_steps<Part, false, 0>(0, 0, 0, active, all...);
    constexpr std::uint32_t floats = per_block<float>;
    const std::uint32_t partial_pitch = (turns + floats - 1) / floats * floats;
    const std::uint16_t row_count = Part::segment.loop.goes_by_rows ? rows : 1;
    for (std::uint16_t row = 0; row < row_count; ++row) {
      std::uint32_t left = count;
      for (std::uint16_t turn = 0; turn < turns; ++turn) {
        active = reg::UpdateMask<float>(left);
        run_register_steps<Part, true, 0>((std::uint32_t{row} * turns + turn) * formula::turn_elems,
                                          row, row * partial_pitch + turn, active, all...);
      }
    }
  }
}

template <class Part, class... Parameters>
__simd_vf__ inline void vector_function(std::uint32_t count, std::uint16_t turns,
                                        std::uint16_t rows, Parameters... parameters) {
  run_turns<Part>(count, turns, rows, parameters...);
}

/// Collects the parameters one by one, and then starts the vector function.
template <class Part, class... Parameters>
BRCTILE_DEVICE void run_loop(const Frame& frame, Parameters... parameters) {
  if constexpr (sizeof...(Parameters) == Part::segment.loop.parameter_count) {
    const LoopExtent extent =
        extent_of(frame, Part::segment.loop.is_per_row, Part::segment.loop.goes_by_rows);
    asc_vf_call<vector_function<Part, Parameters...>>(extent.count, extent.turns, extent.rows,
                                                      parameters...);
  } else {
    constexpr formula::LoopParameter next = Part::segment.loop.parameters[sizeof...(Parameters)];
    using T = typename ElementOf<next.type.kind, next.type.bytes>::type;
    if constexpr (next.place.store != formula::Store::number) {
      const Local<std::uint8_t>* buffer =
          buffer_of<next.place.store, next.place.result>(frame, next.place.index);
      // NOLINTNEXTLINE(performance-no-int-to-ptr): AscendC gives the address as a number.
      run_loop<Part>(frame, parameters..., reinterpret_cast<__ubuf__ T*>(buffer->GetPhyAddr()));
    } else if constexpr (next.type.kind == formula::Kind::mask) {
      const std::uint32_t lanes =
          frame.numbers[next.place.index].integer != 0 ? formula::turn_elems : 0;
      run_loop<Part>(frame, parameters..., lanes);
    } else {
      run_loop<Part>(frame, parameters..., as_element<T>(frame.numbers[next.place.index]));
    }
  }
}

/// The steps from `First` on.
template <class Lowered, int StageIndex, int First, bool Apart>
BRCTILE_DEVICE void run_segments(const Frame& frame) {
  using Part = formula::SegmentOf<Lowered, First, Apart>;
  constexpr int end = Part::segment.end;
  [[maybe_unused]] constexpr BitSet spared_by = Part::segment.spared_by;
  [[maybe_unused]] constexpr BitSet idle_passes = Part::segment.idle_passes;
  if constexpr (!Part::segment.is_loop) {
    run_calls<Lowered, StageIndex, First, end>(frame);
  } else if (!formula::is_spared(spared_by, frame.hoisted) && !frame.skips(idle_passes)) {
    run_loop<Part>(frame);
  }
  if constexpr (Part::segment.is_loop && Part::segment.reduction.op != Op::none) {
    constexpr formula::Step reduction = Part::segment.reduction;
    if (!frame.skips(reduction.idle_passes)) {
      finish_reduction<reduction.op>(frame, reduction.target.index);
    }
  }
  if constexpr (end < Lowered::program.stages[StageIndex].end) {
    run_segments<Lowered, StageIndex, end, Apart>(frame);
  }
}

#endif

BRCTILE_DETAIL_END_KERNEL
