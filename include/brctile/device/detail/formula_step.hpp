#pragma once

#include <cstdint>
#include <type_traits>

#include "program.hpp"
#include "register_loop.hpp"
#include "walker.hpp"

// The compute step of a formula.

BRCTILE_DETAIL_BEGIN_KERNEL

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

/// The numbers and the buffers of a program. `Sizes` has the most of each kind that it may have.
template <class Sizes>
class Workspace {
 public:
  template <class... Attributes>
  BRCTILE_DEVICE explicit Workspace(Attributes... attributes)
      : attributes_{both_ways(attributes)...} {}

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void start(const TileState& state,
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
    for (int i = 0; i < needed.small_buffers; ++i) {
      const int first = layout.temporary_bounds[needed.temporaries] + i * repeat_blocks;
      small_buffers_[i] =
          tensor_at<std::uint8_t>(*state.ub, {static_cast<std::uint16_t>(first), repeat_blocks});
    }
  }

  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE Frame frame(std::uint32_t count) {
    require_room(count <= capacity_);
    return {*state_,  count,   hoisted_, temporaries_, small_buffers_,
            results_, nullptr, numbers_, attributes_};
  }

  /// The fills of the launch have to serve tiles of any size.
  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE Frame launch_frame() {
    return frame(capacity_);
  }

  /// Calls `program.run_input(frame, input)` to turn an input's staged elements into the results of
  /// its stage. Padding can make those more than a temporary holds, so they are taken in stretches.
  template <class Program>
  BRCTILE_DEVICE void hoist(const Job& job, const LoadData& load, const formula::Stage& stage,
                            const Program& program) {
    const std::uint32_t elems = job.axes.staged_elems;
    require_room(stage.results != 0 && load.tile_bytes == stage.result_bytes &&
                 holds(load.areas[Area::prepared], stage, elems) &&
                 holds(tiles_of(load), stage, job.axes.elems));
    hoisted_ |= 1U << stage.input;
    const std::uint32_t stretch = capacity_ & ~std::uint32_t{block_bytes - 1};
    for (std::uint32_t first = 0; first < elems; first += stretch) {
      const Local<std::uint8_t> staged = job.staged<std::uint8_t>()[first * load.source_bytes];
      point_results(stage, load.areas[Area::prepared], first);
      Frame at = frame(at_most(elems - first, stretch));
      at.staged = &staged;
      finish_vector_calls();
      program.run_input(at, stage.input);
    }
    point_results(stage, tiles_of(load), 0);
  }

 private:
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
};

/// Runs the stages of one chip's program.
template <class Lowered, bool WithLoops>
struct Runner {
  using Level = formula::Level;
  static constexpr int stage_count = Lowered::program.stage_count;
  static constexpr bool may_hoist = Lowered::program.last_result != 0;

  /// The stages of one level, from `Index` on. Of the inputs' stages, it runs that of `input`.
  template <Level Wanted, int Index = 0>
  static BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void run([[maybe_unused]] const Frame& frame,
                                                        [[maybe_unused]] std::uint32_t input = 0) {
    if constexpr (Index < stage_count) {
      constexpr formula::Stage stage = Lowered::program.stages[Index];
      if constexpr (stage.level == Wanted && Wanted == Level::element && WithLoops) {
        // If nothing is hoisted, no step is left out, and so the loops can be longer.
        if (may_hoist && frame.hoisted != 0) {
          run_segments<Lowered, Index, stage.first, may_hoist>(frame);
        } else {
          run_segments<Lowered, Index, stage.first, false>(frame);
        }
      } else if constexpr (stage.level == Wanted) {
        if (stage.input == input) {
          run_calls<Lowered, Index, stage.first, stage.end>(frame);
        }
      }
      run<Wanted, Index + 1>(frame, input);
    }
  }

  template <class Space>
  static BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void start(Space& space, const TileState& state) {
    constexpr formula::Buffers buffers = Lowered::program;
    space.start(state, buffers);
    BRCTILE_DETAIL_COMPUTE_STEP();
    run<Level::launch>(space.launch_frame());
    if constexpr (buffers.temporaries + buffers.small_buffers != 0) {
      finish_vector_calls();
    }
  }

  /// Gives the number of results.
  template <class Space>
  static BRCTILE_DEVICE std::uint32_t hoist([[maybe_unused]] Space& space,
                                            [[maybe_unused]] const Job& job,
                                            [[maybe_unused]] const LoadData& load,
                                            [[maybe_unused]] std::uint32_t input) {
    require_room(may_hoist);
    if constexpr (may_hoist) {
      constexpr formula::Stages stages = Lowered::program;
      const formula::Stage stage = stage_of(stages, Level::input, input);
      space.hoist(job, load, stage, Runner{});
      return stage.results;
    }
    return 0;
  }

  static BRCTILE_DEVICE void run_input(const Frame& frame, std::uint32_t input) {
    run<Level::input>(frame, input);
  }
};

/// `Kernel` has a program for each architecture, and `Sizes` suits both.
template <class Kernel, class Sizes>
class FormulaStep : public ProgramStep {
 public:
  template <class... Attributes>
  BRCTILE_DEVICE explicit FormulaStep(Attributes... attributes) : space_(attributes...) {}

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void start(const TileState& state) {
    if (BRCTILE_DETAIL_USES_3510) {
      return On3510::start(space_, state);
    }
    On2201::start(space_, state);
  }

  BRCTILE_DEVICE std::uint32_t run_section(const Job& job, const LoadData& load,
                                           std::uint32_t input) {
    if (BRCTILE_DETAIL_USES_3510) {
      return On3510::hoist(space_, job, load, input);
    }
    return On2201::hoist(space_, job, load, input);
  }

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void compute(const device::Tile& tile) {
    const Frame frame = space_.frame(tile.internal().count);
    if (BRCTILE_DETAIL_USES_3510) {
      return On3510::template run<formula::Level::element>(frame);
    }
    On2201::template run<formula::Level::element>(frame);
  }

 private:
  /// In a build for one architecture, both names stand for that one.
  template <bool Is3510>
  using On = Runner<typename Kernel::template For<Is3510 ? Arch::dav_3510 : Arch::dav_2201>,
                    Is3510 && BRCTILE_DETAIL_WANTS_LOOPS>;
  using On3510 = On<BRCTILE_DETAIL_HAS_3510>;
  using On2201 = On<!BRCTILE_DETAIL_HAS_2201>;

  Workspace<Sizes> space_;
};

BRCTILE_DETAIL_END_KERNEL
