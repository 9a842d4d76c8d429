#pragma once

#include <cstdint>
#include <type_traits>

#include "row_steps.hpp"

// Unrolls the steps of a formula's program as calls on UB buffers.

BRCTILE_DETAIL_BEGIN_KERNEL

/// What the places of a step stand for.
struct Frame {
  const TileState& state;
  std::uint32_t count;
  BitSet hoisted;  ///< The inputs whose stages run before the broadcast.
  const Local<std::uint8_t>* temporaries;
  const Local<std::uint8_t>* small_buffers;
  const Local<std::uint8_t>* results;  ///< Of the hoisted inputs.
  const Local<std::uint8_t>* staged;
  formula::Number* numbers;
  const formula::Number* attributes;

  /// Only for a formula with rows.
  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE const RowFrame& rows() const {
    return *state.rows->frame;
  }

  /// Whether a row is in pieces, and the current pass is one of `idle_passes`.
  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool skips(BitSet idle_passes) const {
    return idle_passes != 0 && state.rows->is_in(idle_passes);
  }

  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE std::uint32_t count_for(
      formula::Store target, bool is_per_row) const {
    return is_per_row                        ? rows().rows
           : target == formula::Store::small ? formula::small_elems
                                             : count;
  }

  [[nodiscard]] BRCTILE_DEVICE formula::Number row_length() const {
    const Stack& stack = state.rows->stack;
    return {static_cast<float>(stack.dims[stack.rank - 1]), 0};
  }
};

/// Null for an operand that is not in UB. `Result` is `Place::result`.
template <formula::Store Store, int Result>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE const Local<std::uint8_t>* buffer_of(
    [[maybe_unused]] const Frame& frame, [[maybe_unused]] int index) {
  if constexpr (Result != 0) {
    return has(frame.hoisted, formula::input_of_result(Result)) ? frame.results + Result
                                                                : buffer_of<Store, 0>(frame, index);
  } else if constexpr (Store == formula::Store::input) {
    return &frame.state.feeds[index].tile;
  } else if constexpr (Store == formula::Store::output) {
    return &frame.state.outlets[index].tile;
  } else if constexpr (Store == formula::Store::temporary) {
    return frame.temporaries + index;
  } else if constexpr (Store == formula::Store::small) {
    return frame.small_buffers + index;
  } else if constexpr (Store == formula::Store::staged) {
    return frame.staged;
  } else if constexpr (Store == formula::Store::partial) {
    return frame.rows().scratch;
  } else {
    return nullptr;
  }
}

/// Unrolls the steps of `Steps::group` from `Position` on.
template <class Steps, int Position>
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
      } else if constexpr (step.op == Op::row_length) {
        target = frame.row_length();
      } else if constexpr (step.op == Op::first_lane) {
        target = first_lane<T, is_mask>(frame.small_buffers[step.operands[0].index]);
      } else {
        target = number_step<step.op, std::conditional_t<std::is_integral_v<T>, T, float>, Result>(
            numbers[first], numbers[second], numbers[step.operands[2].index]);
      }
    } else {
      // A barrier may also stand between two other steps, so it stays if its own step is left out.
      if constexpr (step.waits) {
        finish_vector_calls();
      }
      if (!formula::is_spared(step.spared_by, frame.hoisted) && !frame.skips(step.idle_passes)) {
        constexpr formula::Place a = step.operands[0];
        constexpr formula::Place b = step.operands[1];
        constexpr formula::Place c = step.operands[2];
        const Operands at{
            frame.count_for(step.target.store, step.is_per_row),
            *buffer_of<step.target.store, step.target.result>(frame, step.target.index),
            {buffer_of<a.store, a.result>(frame, a.index),
             buffer_of<b.store, b.result>(frame, b.index),
             buffer_of<c.store, c.result>(frame, c.index)}};
        if constexpr (formula::is_row_step(step.op, step.spread)) {
          row_step<step.op, step.spread>(frame.rows(), at, step.target.index);
        } else {
          vector_step<step.op, T, Result, is_mask, second != 0>(at, numbers[first + second]);
        }
      }
    }
    run_steps<Steps, Position + 1>(frame);
  }
}

/// The steps of a stage from `First` to before `End`.
template <class Lowered, int StageIndex, int First, int End>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void run_calls(const Frame& frame) {
  using Steps = formula::GroupOf<Lowered, StageIndex, First, End>;
  run_steps<Steps, 0>(frame);
  if constexpr (Steps::group.end < End) {
    run_calls<Lowered, StageIndex, Steps::group.end, End>(frame);
  }
}

BRCTILE_DETAIL_END_KERNEL
