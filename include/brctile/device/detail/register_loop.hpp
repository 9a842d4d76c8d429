#pragma once

#include <cstdint>
#include <type_traits>

#include "program.hpp"
#include "register_calls.hpp"

// Unrolls a formula's element stage as register loops, and as calls where a loop would not pay.

BRCTILE_DETAIL_BEGIN_KERNEL

template <class Lowered, int StageIndex, int First, bool Apart>
BRCTILE_DEVICE void run_segments(const Frame& frame);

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

/// `first` is the turn's first element.
template <class Part, bool InTurn, int Position, class... All>
__simd_callee__ inline void run_register_steps([[maybe_unused]] std::uint32_t first,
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
    run_register_steps<Part, InTurn, Position + 1>(first, active, all...);
  }
}

/// Declares the registers one by one, and then runs the loop.
template <class Part, class... All>
__simd_callee__ inline void run_turns(std::uint32_t count, std::uint16_t turns, All&... all) {
  constexpr int declared = static_cast<int>(sizeof...(All)) - Part::segment.loop.parameter_count;
  if constexpr (declared < Part::segment.loop.registers + Part::segment.loop.masks) {
    std::conditional_t<(declared < Part::segment.loop.registers), Words, reg::MaskReg> next;
    run_turns<Part>(count, turns, all..., next);
  } else {
    reg::MaskReg active;
    run_register_steps<Part, false, 0>(0, active, all...);
    for (std::uint16_t turn = 0; turn < turns; ++turn) {
      active = reg::UpdateMask<float>(count);
      run_register_steps<Part, true, 0>(turn * formula::turn_elems, active, all...);
    }
  }
}

template <class Part, class... Parameters>
__simd_vf__ inline void vector_function(std::uint32_t count, std::uint16_t turns,
                                        Parameters... parameters) {
  run_turns<Part>(count, turns, parameters...);
}

/// Collects the parameters one by one, and then starts the vector function.
template <class Part, class... Parameters>
BRCTILE_DEVICE void run_loop(const Frame& frame, Parameters... parameters) {
  if constexpr (sizeof...(Parameters) == Part::segment.loop.parameter_count) {
    const auto turns = static_cast<std::uint16_t>(units_for(frame.count, formula::turn_elems));
    asc_vf_call<vector_function<Part, Parameters...>>(frame.count, turns, parameters...);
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
  if constexpr (!Part::segment.is_loop) {
    run_calls<Lowered, StageIndex, First, end>(frame);
  } else if (!formula::is_spared(spared_by, frame.hoisted)) {
    run_loop<Part>(frame);
  }
  if constexpr (end < Lowered::program.stages[StageIndex].end) {
    run_segments<Lowered, StageIndex, end, Apart>(frame);
  }
}

#endif

BRCTILE_DETAIL_END_KERNEL
