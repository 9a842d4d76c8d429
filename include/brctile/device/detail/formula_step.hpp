#pragma once

#include <cstdint>
#include <type_traits>

#include "program.hpp"
#include "register_loop.hpp"
#include "walker.hpp"

// The compute step of a formula. It runs each stage of the program when its level is due.

BRCTILE_DETAIL_BEGIN_KERNEL

using formula::Level;

/// Another release may have planned the formula for other calls. Its plan runs only if it has the
/// buffers and the free UB that this program needs.
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void require_room(bool has_room) {
  BRCTILE_DETAIL_REQUIRE(has_room,
                         "the plan lacks a temporary or free UB that this formula needs; if "
                         "another release made it, pass it to brctile::replan");
}

/// An integer as a float too. A chip converts only signed integers, so a large uint64 is halved
/// first, with the bit that falls off kept for the rounding.
template <class T>
BRCTILE_DEVICE formula::Number both_ways(T attribute) {
  formula::Number number = as_number(attribute);
  if constexpr (std::is_integral_v<T>) {
    const auto bits = static_cast<std::uint64_t>(number.integer);
    number.real = std::is_unsigned_v<T> && number.integer < 0
                      ? 2 * static_cast<float>(static_cast<std::int64_t>(bits >> 1 | (bits & 1)))
                      : static_cast<float>(number.integer);
  }
  return number;
}

/// Traps at an attribute that would wrap around where the formula chooses it or divides by it.
template <class Kernel, int Index = 0, class First, class... Others>
BRCTILE_DEVICE void require_ranges([[maybe_unused]] First attribute,
                                   [[maybe_unused]] Others... others) {
  using Range = typename Kernel::template RangeOf<Index>;
  if constexpr (Range::low != INT64_MIN || Range::high != INT64_MAX) {
    const auto bits = static_cast<std::int64_t>(+attribute);
    const std::int64_t value = std::is_unsigned_v<First> && bits < 0 ? INT64_MAX : bits;
    BRCTILE_DETAIL_REQUIRE(value >= Range::low && value <= Range::high,
                           "an IntegerAttribute does not fit the type of a tensor or an output, "
                           "and would wrap around");
  }
  if constexpr (sizeof...(Others) != 0) {
    require_ranges<Kernel, Index + 1>(others...);
  }
}

/// The rows of a formula that has none.
struct NoRows {};

/// Follows the rows from tile to tile.
class FormulaRows {
 public:
  /// `RowSpace` describes the temporary with this index. Gives the blocks of each small buffer.
  BRCTILE_DEVICE std::uint16_t start(const TileState& state, const formula::LongRows& program,
                                     int small_buffers, int temporary) {
    TilePlace& at = *state.rows;
    program_ = program;
    at.idle_passes = program_.idle_passes;
    at.frame = &frame_;
    frame_.at = &at;
    measure();
    const RowSpace parts = row_space(frame_.rows, frame_.pitch, at.pieces);
    require_room(at.stack.row_granule == repeat_floats &&
                 (at.pieces == 1 || static_cast<int>(at.passes) == program.passes));
    if (small_buffers != 0) {
      const Span space = temporary_span(*state.layout, temporary);
      require_room(parts.blocks(small_buffers, program.reductions) <= space.blocks);
      const Local<std::uint8_t> all = tensor_at<std::uint8_t>(*state.ub, space);
      frame_.scratch[0] = all[small_buffers * parts.value_blocks * block_bytes];
      frame_.scratch[1] = frame_.scratch[0][parts.scratch_blocks[0] * block_bytes];
      frame_.carry_bytes = parts.carry_blocks * block_bytes;
      frame_.first_carry = parts.scratch_blocks[1] * block_bytes;
    }
    return static_cast<std::uint16_t>(parts.value_blocks);
  }

  /// For each tile.
  BRCTILE_DEVICE void measure() {
    const Stack& stack = frame_.at->stack;
    frame_.rows = stack.rows();
    frame_.length = stack.extents[stack.rank - 1];
    frame_.pitch = stack.pitch();
  }

 private:
  formula::LongRows program_;
  RowFrame frame_;
};

/// `Program` has `buffers()`, `long_rows()`, `input_stage(input)`, and `run<Level>(frame, input)`
/// for the steps. `Sizes` has the most numbers and buffers of each kind that it may need.
template <class Program, class Sizes>
class StageRunner : public ProgramStep, public Program {
 public:
  template <class... Attributes>
  BRCTILE_DEVICE explicit StageRunner(Attributes... attributes)
      : attributes_{both_ways(attributes)...} {}

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void start(const TileState& state) {
    place_buffers(state, Program::buffers());
    BRCTILE_DETAIL_COMPUTE_STEP();
    // The fills of the launch have to serve tiles of any size.
    Program::template run<Level::launch>(frame_for(capacity_), 0);
    if constexpr (Sizes::temporaries + Sizes::small_buffers != 0) {
      finish_vector_calls();
    }
  }

  /// Turns an input's staged elements into the results of its stage, and gives their number.
  /// Padding can make those elements more than a temporary holds, so they are taken in stretches.
  BRCTILE_DEVICE std::uint32_t run_input_stage(const Job& job, const LoadData& load,
                                               std::uint32_t input) {
    if (Sizes::last_result == 0) {  // So a formula without such stages has none of the code below.
      require_room(false);
      return 0;
    }
    const formula::Stage stage = Program::input_stage(input);
    const std::uint32_t elems = job.axes.staged_elems;
    require_room(stage.results != 0 && load.tile_bytes == stage.result_bytes &&
                 holds(load.areas[Area::prepared], stage, elems) &&
                 holds(tiles_of(load), stage, job.axes.elems));
    hoisted_ |= 1U << input;
    const std::uint32_t stretch = capacity_ & ~std::uint32_t{block_bytes - 1};
    for (std::uint32_t first = 0; first < elems; first += stretch) {
      const Local<std::uint8_t> staged = job.staged<std::uint8_t>()[first * load.source_bytes];
      point_results(stage, load.areas[Area::prepared], first);
      Frame frame = frame_for(at_most(elems - first, stretch));
      frame.staged = &staged;
      finish_vector_calls();
      Program::template run<Level::input>(frame, input);
    }
    point_results(stage, tiles_of(load), 0);
    return stage.results;
  }

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void compute(const device::Tile& tile) {
    if constexpr (Sizes::has_rows) {
      if (state_->rows != nullptr) {
        rows_.measure();
      }
    }
    Program::template run<Level::element>(frame_for(tile.internal().count), 0);
  }

 private:
  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void place_buffers(const TileState& state,
                                                           const formula::Buffers& needed) {
    const LayoutData& layout = *state.layout;
    const int small_blocks = needed.small_buffers * repeat_blocks;
    require_room(
        layout.temporaries >= needed.temporaries + (small_blocks != 0 ? 1 : 0) &&
        (small_blocks == 0 || temporary_span(layout, needed.temporaries).blocks >= small_blocks) &&
        (needed.reserved_bytes == 0 ||
         layout.total_blocks * block_bytes + needed.reserved_bytes <= BRCTILE_DETAIL_UB_BYTES));
    state_ = &state;
    for (int i = 0; i < needed.temporaries; ++i) {
      const Span span = temporary_span(layout, i);
      temporaries_[i] = tensor_at<std::uint8_t>(*state.ub, span);
      capacity_ = at_most(capacity_,
                          span.blocks / repeat_blocks * (repeat_bytes / needed.temporary_bytes[i]));
    }
    require_room(capacity_ != 0);
    std::uint16_t blocks = repeat_blocks;
    if constexpr (Sizes::has_rows) {
      require_room(state.rows != nullptr || Program::long_rows().passes == 0);
      if (state.rows != nullptr) {
        blocks = rows_.start(state, Program::long_rows(), needed.small_buffers, needed.temporaries);
      }
    }
    for (int i = 0; i < needed.small_buffers; ++i) {
      const int first = layout.temporary_bounds[needed.temporaries] + i * blocks;
      small_buffers_[i] =
          tensor_at<std::uint8_t>(*state.ub, {static_cast<std::uint16_t>(first), blocks});
    }
  }

  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE Frame frame_for(std::uint32_t count) {
    require_room(count <= capacity_);
    return {*state_,  count,   hoisted_, temporaries_, small_buffers_,
            results_, nullptr, numbers_, attributes_};
  }

  static BRCTILE_DEVICE bool holds(Span pieces, const formula::Stage& stage, std::uint32_t elems) {
    return piece_of(pieces, 0, stage.results).blocks * std::uint32_t{block_bytes} >=
           round_up(elems * stage.result_bytes, repeat_bytes);
  }

  /// Into the pieces of a buffer, from element `first` on.
  BRCTILE_DEVICE void point_results(const formula::Stage& stage, Span pieces, std::uint32_t first) {
    for (int i = 0; i < stage.results; ++i) {
      const Local<std::uint8_t> piece =
          tensor_at<std::uint8_t>(*state_->ub, piece_of(pieces, i, stage.results));
      results_[formula::result_number(stage.input, i)] = piece[first * stage.result_bytes];
    }
  }

  formula::Number attributes_[Sizes::attributes + 1];
  formula::Number numbers_[Sizes::registers + 1]{};
  Local<std::uint8_t> temporaries_[Sizes::temporaries + 1];
  Local<std::uint8_t> small_buffers_[Sizes::small_buffers + 1];
  Local<std::uint8_t> results_[Sizes::last_result + 1];
  const TileState* state_ = nullptr;
  std::uint32_t capacity_ = 1U << 30;  ///< The most elements that every temporary holds.
  BitSet hoisted_ = 0;
  std::conditional_t<Sizes::has_rows, FormulaRows, NoRows> rows_;
};

template <class Lowered, bool WithLoops, int Index>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void unroll_stage(const Frame& frame) {
  constexpr formula::Stage stage = Lowered::program.stages[Index];
  if constexpr (WithLoops && stage.level == Level::element) {
    // If nothing is hoisted, no step is left out, and so the loops can be longer.
    constexpr bool may_hoist = Lowered::program.last_result != 0;
    if (may_hoist && frame.hoisted != 0) {
      return run_segments<Lowered, Index, stage.first, may_hoist>(frame);
    }
    run_segments<Lowered, Index, stage.first, false>(frame);
  } else {
    run_calls<Lowered, Index, stage.first, stage.end>(frame);
  }
}

/// The stages of one level, from `Index` on. Of the inputs' stages, only that of `input` runs.
template <class Lowered, bool WithLoops, Level Wanted, int Index = 0>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void unroll_stages([[maybe_unused]] const Frame& frame,
                                                         [[maybe_unused]] std::uint32_t input) {
  if constexpr (Index < Lowered::program.stage_count) {
    constexpr formula::Stage stage = Lowered::program.stages[Index];
    if constexpr (stage.level == Wanted) {
      if (stage.input == input) {
        unroll_stage<Lowered, WithLoops, Index>(frame);
      }
    }
    unroll_stages<Lowered, WithLoops, Wanted, Index + 1>(frame, input);
  }
}

/// `Kernel` has a program for each architecture. This is the one for the chip that runs.
template <class Kernel>
class ChipProgram {
 public:
  static BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE formula::Buffers buffers() {
    constexpr formula::Buffers on_3510 = On3510::program;
    constexpr formula::Buffers on_2201 = On2201::program;
    return BRCTILE_DETAIL_USES_3510 ? on_3510 : on_2201;
  }

  static BRCTILE_DEVICE formula::LongRows long_rows() {
    constexpr formula::LongRows on_3510 = On3510::program;
    constexpr formula::LongRows on_2201 = On2201::program;
    return BRCTILE_DETAIL_USES_3510 ? on_3510 : on_2201;
  }

  static BRCTILE_DEVICE formula::Stage input_stage(std::uint32_t input) {
    constexpr formula::Stages on_3510 = On3510::program;
    constexpr formula::Stages on_2201 = On2201::program;
    return stage_of(BRCTILE_DETAIL_USES_3510 ? on_3510 : on_2201, Level::input, input);
  }

  template <Level Wanted>
  static BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void run(const Frame& frame, std::uint32_t input) {
    constexpr bool with_loops = BRCTILE_DETAIL_WANTS_LOOPS;
    if (BRCTILE_DETAIL_USES_3510) {
      return unroll_stages<On3510, with_loops, Wanted>(frame, input);
    }
    unroll_stages<On2201, with_loops && !BRCTILE_DETAIL_HAS_2201, Wanted>(frame, input);
  }

 private:
  // In a build for one architecture, both names stand for that one.
  using On3510 =
      typename Kernel::template For<BRCTILE_DETAIL_HAS_3510 ? Arch::dav_3510 : Arch::dav_2201>;
  using On2201 =
      typename Kernel::template For<BRCTILE_DETAIL_HAS_2201 ? Arch::dav_2201 : Arch::dav_3510>;
};

template <class Kernel, class Sizes>
using FormulaStep = StageRunner<ChipProgram<Kernel>, Sizes>;

BRCTILE_DETAIL_END_KERNEL
