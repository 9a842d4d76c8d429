#pragma once

#include <cstdint>
#include <type_traits>

#include "steps.hpp"

// Unrolls the steps of a formula's program as calls on UB buffers.

BRCTILE_DETAIL_BEGIN_KERNEL

/// What the places of a step stand for.
struct Frame {
  const TileState& state;
  std::uint32_t count;
  /// The steps run that one of these sections needs.
  std::uint32_t sections;
  const Local<std::uint8_t>* temporaries;
  const Local<std::uint8_t>* small_buffers;
  const Local<std::uint8_t>* const* exports;
  const Local<std::uint8_t>* staged_input;  ///< Before the broadcast: the only input that is read.
  formula::Number* numbers;
  const formula::Number* attributes;
};

/// When steps run.
enum class Phase : std::uint8_t { once, before_broadcast, tile };

/// Null for an operand that is not in UB.
template <formula::Store Store, Phase When>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE const Local<std::uint8_t>* buffer_of(
    [[maybe_unused]] const Frame& frame, [[maybe_unused]] int index) {
  if constexpr (Store == formula::Store::input) {
    return When == Phase::before_broadcast ? frame.staged_input : &frame.state.feeds[index].tile;
  } else if constexpr (Store == formula::Store::output) {
    return &frame.state.outlets[index].tile;
  } else if constexpr (Store == formula::Store::temporary) {
    return frame.temporaries + index;
  } else if constexpr (Store == formula::Store::small) {
    return frame.small_buffers + index;
  } else if constexpr (Store == formula::Store::exported) {
    return frame.exports[index];
  } else {
    return nullptr;
  }
}

/// Unrolls the steps of `Steps::group` from `Position` on.
template <class Steps, Phase When, int Position>
BRCTILE_DEVICE void run_steps([[maybe_unused]] const Frame& frame) {
  if constexpr (Position < Steps::group.length) {
    using formula::Store;
    constexpr formula::Step step = Steps::group.steps[Position];
    using T = typename ElementOf<step.type.kind, step.type.bytes>::type;
    using Result = typename ElementOf<step.result.kind, step.result.bytes>::type;
    [[maybe_unused]] constexpr bool is_mask = step.type.kind == formula::Kind::mask;
    // Register 0 stands for an operand that is not a number.
    [[maybe_unused]] constexpr int first =
        step.operands[0].store == Store::number ? step.operands[0].index : 0;
    [[maybe_unused]] constexpr int second =
        step.operands[1].store == Store::number ? step.operands[1].index : 0;
    [[maybe_unused]] formula::Number* const numbers = frame.numbers;
    if constexpr (step.target.store == Store::number) {
      formula::Number& target = numbers[step.target.index];
      if constexpr (step.op == Op::real || step.op == Op::integer) {
        target = formula::Number{step.number.real, step.number.integer};
      } else if constexpr (step.op == Op::scalar) {
        target = as_number(from_bits<T>(frame.state.feeds[step.number.integer].value));
      } else if constexpr (step.op == Op::attribute || step.op == Op::integer_attribute) {
        target = frame.attributes[step.number.integer];
      } else if constexpr (step.op == Op::first_lane) {
        target = first_lane<T, is_mask>(frame.small_buffers[step.operands[0].index]);
      } else {
        target = number_step<step.op, std::conditional_t<std::is_integral_v<T>, T, float>, Result>(
            numbers[first], numbers[second], numbers[step.operands[2].index]);
      }
    } else if constexpr (When != Phase::before_broadcast ||
                         step.sections != formula::main_section) {
      // A barrier may also stand between two other steps, so it stays if its own step is left out.
      if constexpr (step.waits || When == Phase::before_broadcast) {
        finish_vector_calls();
      }
      constexpr bool always =
          When != Phase::before_broadcast && (step.sections & formula::main_section) != 0;
      if (always || (step.sections & frame.sections) != 0) {
        const Local<std::uint8_t>& target =
            *buffer_of<step.target.store, When>(frame, step.target.index);
        // A fill that is kept has to serve tiles of any size.
        constexpr bool is_kept = When == Phase::once && step.target.store == Store::temporary;
        const Operands at{
            is_kept ? static_cast<std::uint32_t>(target.GetSize() / sizeof(T)) : frame.count,
            target,
            {buffer_of<step.operands[0].store, When>(frame, step.operands[0].index),
             buffer_of<step.operands[1].store, When>(frame, step.operands[1].index),
             buffer_of<step.operands[2].store, When>(frame, step.operands[2].index)}};
        vector_step<step.op, T, Result, is_mask, second != 0>(at, numbers[first + second]);
      }
    }
    run_steps<Steps, When, Position + 1>(frame);
  }
}

/// The steps from `First` to before `End`.
template <class Lowered, Phase When, int First, int End>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void run_program(const Frame& frame) {
  using Steps = formula::GroupOf<Lowered, First, End>;
  run_steps<Steps, When, 0>(frame);
  if constexpr (!Steps::group.is_last) {
    run_program<Lowered, When, First + formula::StepGroup::room, End>(frame);
  }
}

BRCTILE_DETAIL_END_KERNEL
