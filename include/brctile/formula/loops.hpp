#pragma once

#include <cstdint>

#include "../shared/register_loop.hpp"
#include "record.hpp"
#include "schedule.hpp"

// The back end for DAV_3510's registers. It takes the program of the other back end, and fuses
// stretches of its steps into loops. Inside a loop, each buffer becomes a register. What crosses
// the loop's ends stays in its buffer, so both back ends run on the same tiling data.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula {

/// Elements of 8 bytes and the 8-bit floats do not fit a lane of 32 bits. An integer Div and
/// the exact Div are routines of many calls.
constexpr bool has_register_call(const Step& step) {
  const bool is_shift = step.op == Op::shift_left || step.op == Op::shift_right;
  return step.type.bytes <= 4 && step.result.bytes <= 4 && !is_float8(step.type) &&
         !is_float8(step.result) && step.op != Op::quotient && step.op != Op::exact_divide &&
         !(is_shift && is_vector(step.operands[1]));
}

/// A reduction gives one element for each row, but it runs over the whole tile.
constexpr bool runs_per_row(const Step& step) { return step.is_per_row && !is_reduction(step.op); }

/// Whether the register-level call takes a number as its last operand.
constexpr bool has_scalar_form(Op op, Type type) {
  const Typing typing = primitive_of[op].typing;
  return type != mask && (op == Op::add || op == Op::duplicate || op == Op::shift_left ||
                          op == Op::shift_right || typing == Typing::extreme ||
                          typing == Typing::comparison || (op == Op::multiply && type != bfloat16));
}

/// Adds a program's steps to a loop, one at a time.
template <class AnyProgram>
class LoopBuilder {
 public:
  constexpr LoopBuilder(const AnyProgram& program, RegisterLoop& loop)
      : program_(program), loop_(loop) {}

  /// False if the loop cannot take the step. It is then of no use.
  constexpr bool add(const Step& step) {
    RegisterStep call{Action::call, step.op, step.type, step.result, 0, {}, false, -1, {}};
    const int last = step.op == Op::duplicate ? 0 : 1;
    loads_read_ = 0;
    loop_.is_per_row = runs_per_row(step);
    loop_.goes_by_rows = loop_.goes_by_rows || is_row_step(step.op, step.spread);
    if (step.op == Op::spread) {
      transfer(Action::load_spread, step.operands[0], step.type, written(step));
      return has_room();
    }
    for (int i = 0; i < 3; ++i) {
      const Place operand = step.operands[i];
      const Type type = i == 2 ? mask : step.type;
      if (operand.store == Store::number && i == last && has_scalar_form(step.op, type)) {
        take_number(call, operand);
      } else if (operand.store != Store::none) {
        call.operands[i] = operand.store == Store::number ? filled(operand, type)
                                                          : read(operand, type, i == step.spread);
      }
    }
    // A mask is filled before the loop, so inside it there is only a copy to make.
    if (step.op == Op::copy || (step.op == Op::duplicate && step.type == mask)) {
      call.op = Op::copy;
      call.operands[1] = call.operands[0];
    }
    if (is_reduction(step.op)) {
      call.action = Action::reduce;
      call.target = static_cast<std::uint8_t>(loop_.registers++);
      call.parameter = parameter_for(place_in(Store::partial, 0), uint32);
      ++transfers_;
    } else {
      call.target = written(step);
    }
    loop_.turn[loop_.turn_count++] = call;
    ++calls_;
    busy_ += unit_cycles(step.op, step.type, step.result);
    return has_room();
  }

  /// Whether the loop may end before the step at `position`.
  [[nodiscard]] constexpr bool may_end_at(int position) const { return position > must_reach_; }

  /// Stores what the steps from `end` on will read. Gives the loop's cycles.
  constexpr Cycles finish(int end) {
    for (const Buffer& buffer : buffers_) {
      if (buffer.is_written && buffer.last_use >= end) {
        transfer(Action::store, buffer.place, buffer.type, buffer.value - 1);
      }
    }
    const Cycles cycles = loop_cycles(calls_, busy_, transfers_);
    return {cycles.fixed, loop_.is_per_row ? 0 : cycles.slope};
  }

 private:
  struct Buffer {
    int value;  ///< Its register, plus 1.
    int mask;   ///< The same for when it holds a mask.
    std::uint8_t loaded_bytes;
    bool is_written;
    std::uint64_t loads;  ///< The buffers whose loads its value depends on.
    // Of the last result that was written to it.
    Place place;
    Type type;
    int last_use;
  };

  [[nodiscard]] constexpr bool has_room() const {
    return is_possible_ && calls_ <= RegisterLoop::max_calls &&
           loop_.registers <= RegisterLoop::max_registers &&
           loop_.masks <= RegisterLoop::max_masks &&
           loop_.parameter_count + written_buffers_ <= RegisterLoop::max_parameters;
  }

  constexpr std::uint8_t register_in(Buffer& buffer, Type type) {
    int& index = type == mask ? buffer.mask : buffer.value;
    if (index == 0) {
      index = ++(type == mask ? loop_.masks : loop_.registers);
    }
    return static_cast<std::uint8_t>(index - 1);
  }

  constexpr std::int8_t parameter_for(Place place, Type type) {
    for (const int i : below(loop_.parameter_count)) {
      const LoopParameter& known = loop_.parameters[i];
      if (is_same_place(known.place, place) && known.type == type) {
        return static_cast<std::int8_t>(i);
      }
    }
    loop_.parameters[loop_.parameter_count] = {place, type};
    return static_cast<std::int8_t>(loop_.parameter_count++);
  }

  /// A literal is part of the code, unless it first has to be turned into a 16-bit float.
  constexpr void take_number(RegisterStep& call, Place number) {
    const Step maker = program_.maker_of(number);
    const bool is_literal = maker.op == Op::real || maker.op == Op::integer;
    call.with_number = true;
    call.literal = is_literal ? maker.number : Number{};
    call.parameter = is_literal && (call.type == float32 || is_integer(call.type))
                         ? std::int8_t{-1}
                         : parameter_for(number, call.type);
  }

  /// A value of the launch is the same in every turn, so its register is filled before the loop.
  constexpr std::uint8_t filled(Place number, Type type) {
    for (const int i : below(loop_.set_up_count)) {
      if (filled_with_[i] == number.index && loop_.set_up[i].type == type) {
        return loop_.set_up[i].target;
      }
    }
    RegisterStep fill{Action::call, Op::duplicate, type, type, 0, {}, false, -1, {}};
    take_number(fill, number);
    fill.target = static_cast<std::uint8_t>(type == mask ? loop_.masks++ : loop_.registers++);
    filled_with_[loop_.set_up_count] = number.index;
    loop_.set_up[loop_.set_up_count++] = fill;
    return fill.target;
  }

  constexpr void transfer(Action action, Place place, Type type, int index) {
    const auto in = static_cast<std::uint8_t>(index);
    const Type bits{Kind::unsigned_integer, type.bytes};
    const std::int8_t parameter = parameter_for(place, bits);
    loop_.turn[loop_.turn_count++] = {action, Op::none, bits, bits, in, {}, false, parameter, {}};
    ++transfers_;
  }

  /// In UB a mask has a bit for each element, and in a register it has four. So no mask crosses the
  /// ends of a loop. Nor does a `spread`, which a loop loads straight from the values of the rows.
  constexpr std::uint8_t read(Place place, Type type, bool is_spread) {
    if (const Step fill = place.store == Store::temporary ? program_.maker_of(place) : Step{};
        fill.op != Op::none) {
      return filled(fill.operands[0], fill.type);
    }
    Buffer& buffer = buffers_[buffer_number(place)];
    const std::uint8_t index = register_in(buffer, type);
    if (!buffer.is_written && buffer.loaded_bytes == 0) {
      is_possible_ = is_possible_ && type != mask && !is_spread;
      buffer.loaded_bytes = type.bytes;
      buffer.loads = buffer_bit(place);
      transfer(Action::load, place, type, index);
    }
    loads_read_ |= buffer.loads;
    return index;
  }

  /// Loads and stores run out of order. So a buffer that was loaded may be stored only with a value
  /// that depends on that load. With another width, it would reach the elements of other turns.
  constexpr std::uint8_t written(const Step& step) {
    Buffer& buffer = buffers_[buffer_number(step.target)];
    const bool follows_load =
        buffer.loaded_bytes == step.result.bytes && (loads_read_ & buffer_bit(step.target)) != 0;
    const bool can_be_stored =
        step.result != mask && step.op != Op::spread && (buffer.loaded_bytes == 0 || follows_load);
    if (!can_be_stored && step.last_use > must_reach_) {
      must_reach_ = step.last_use;
    }
    buffer.loads = loads_read_;
    written_buffers_ += buffer.is_written ? 0 : 1;
    buffer.is_written = true;
    buffer.place = step.target;
    buffer.type = step.result;
    buffer.last_use = step.last_use;
    return register_in(buffer, step.result);
  }

  const AnyProgram& program_;
  RegisterLoop& loop_;
  Buffer buffers_[buffer_count]{};
  std::uint16_t filled_with_[RegisterLoop::max_registers + RegisterLoop::max_masks + 4]{};
  std::uint64_t loads_read_ = 0;  ///< By the step that is being added.
  int written_buffers_ = 0;
  int must_reach_ = -1;
  bool is_possible_ = true;
  std::uint32_t calls_ = 0;
  std::uint32_t busy_ = 0;
  std::uint32_t transfers_ = 0;
};

/// The end of the longest loop that can start at `first`.
template <class AnyProgram>
constexpr int longest_loop(const AnyProgram& program, int first, bool apart) {
  RegisterLoop loop{};
  LoopBuilder<AnyProgram> builder(program, loop);
  const int stage_end = stage_of(program, Level::element).end;
  int end = first;
  for (int position = first; position < stage_end; ++position) {
    const Step& step = program.steps[position];
    const Step& start = program.steps[first];
    const bool belongs =
        (!apart || step.spared_by == start.spared_by) && runs_per_row(step) == runs_per_row(start);
    if (!belongs || !has_register_call(step) || !builder.add(step)) {
      break;
    }
    if (builder.may_end_at(position + 1)) {
      end = position + 1;
    }
    if (is_reduction(step.op)) {
      break;
    }
  }
  return end;
}

struct TimedSegment : Segment {
  Cycles cycles;
};

/// The kernel is compiled before the size of its tiles is known, so it goes by a usual one.
constexpr std::uint64_t for_usual_tile(const Cycles& cycles) {
  constexpr std::uint64_t elems = 8192;
  return cycles.fixed + cycles.slope * elems / slope_elems;
}

/// The loop that starts at `first`, if it takes fewer cycles than calls for a small tile and for a
/// usual one. Else the one step there.
template <class AnyProgram>
constexpr TimedSegment loop_or_call(const AnyProgram& program, int first, bool apart) {
  const int end = longest_loop(program, first, apart);
  TimedSegment made{};
  LoopBuilder<AnyProgram> builder(program, made.loop);
  Cycles as_calls;
  Cycles as_loop;
  made.idle_passes = ~BitSet{0};
  for (const int position : starting_at(first, end)) {
    const Step& step = program.steps[position];
    builder.add(step);
    as_calls += cycles_of(step, target_3510.rates);
    made.idle_passes &= step.idle_passes;
    if (is_reduction(step.op)) {
      made.reduction = step;
      as_loop.fixed = (Rates::reduction_calls - 1) * target_3510.rates.sum_cycles;
    }
  }
  as_loop += builder.finish(end);
  made.is_loop =
      as_loop.fixed < as_calls.fixed && for_usual_tile(as_loop) < for_usual_tile(as_calls);
  made.end = made.is_loop ? end : first + 1;
  made.spared_by = apart ? program.steps[first].spared_by : 0;
  made.cycles = made.is_loop ? as_loop : cycles_of(program.steps[first], target_3510.rates);
  return made;
}

/// Calls are taken a few at a time, so that a long program needs no deep nest of templates.
template <class AnyProgram>
constexpr Segment segment_from(const AnyProgram& program, int first, bool apart) {
  constexpr int most_calls = 8;
  const int stage_end = stage_of(program, Level::element).end;
  Segment segment = loop_or_call(program, first, apart);
  while (!segment.is_loop && segment.end < stage_end && segment.end - first < most_calls &&
         !loop_or_call(program, segment.end, apart).is_loop) {
    ++segment.end;
  }
  return segment;
}

/// What a tile takes with register loops, if these inputs are hoisted.
template <class AnyProgram>
constexpr Cycles cycles_with_loops(const AnyProgram& program, BitSet hoisted) {
  const Stage stage = stage_of(program, Level::element);
  Cycles cycles;
  for (int position = stage.first; position < stage.end;) {
    const TimedSegment segment = loop_or_call(program, position, hoisted != 0);
    if (!is_spared(segment.spared_by, hoisted)) {
      cycles += segment.cycles;
    }
    position = segment.end;
  }
  return cycles;
}

template <class Lowered, int First, bool Apart>
struct SegmentOf {
  static constexpr Segment segment = segment_from(own_copy(Lowered::program), First, Apart);
};

}  // namespace detail::formula
BRCTILE_END_NAMESPACE
