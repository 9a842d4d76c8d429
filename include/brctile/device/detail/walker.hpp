#pragma once

#include <cstdint>
#include <type_traits>

#include "../tile.hpp"
#include "load/lookup.hpp"
#include "load/parts.hpp"
#include "load/table.hpp"
#include "position.hpp"

BRCTILE_DETAIL_BEGIN_KERNEL

/// The base of a compute step that runs a formula's program. Such a step has three members:
/// - `start(state)` is called once for each core.
/// - `run_input_stage(job, load, input)` replaces `prepare`. It gives the number of results.
/// - `compute(tile)` is called for each tile, as for any step.
struct ProgramStep {};

template <class Operator, class = void>
inline constexpr bool has_prepare = false;
template <class Operator>
inline constexpr bool has_prepare<Operator, std::void_t<decltype(&Operator::prepare)>> = true;

/// Whether the launch reads no element of an input twice: each tile has its own part of it, and no
/// axis of a view overlaps the axes with smaller strides.
BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE bool is_read_once(const WalkData& walk,
                                                            const std::int64_t* strides) {
  for (int axis = 0; axis < walk.rank; ++axis) {
    const bool in_loop =
        axis < walk.ub_split_axis || (axis == walk.ub_split_axis && walk.ub_outer > 1);
    std::int64_t inner_reach = 0;
    for (int other = 0; other < walk.rank; ++other) {
      inner_reach += other != axis && strides[other] <= strides[axis]
                         ? (walk.dims[other] - 1) * strides[other]
                         : 0;
    }
    if (strides[axis] == 0 ? in_loop : strides[axis] <= inner_reach) {
      return false;
    }
  }
  return true;
}

BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool bypasses_l2(const TilingView& tiling,
                                                       std::uint32_t input) {
  return tiling.layout->bypasses_l2 != 0 &&
         is_read_once(*tiling.walk, tiling.operands[input].strides);
}

/// How often a core goes through each of its tiles.
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE std::uint32_t passes_of(const WalkData& walk) {
  return walk.row_passes == 0 ? 1 : walk.row_passes;
}

/// The role of an input. If `Parts` is false, the answers are constants, so the compiler leaves out
/// the code for indices and pairs.
template <bool Parts>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool is_index(const TilingView& tiling, std::uint32_t input) {
  return Parts && tiling.operands[input].origin == Origin::index;
}
template <bool Parts>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool brings_pairs(const TilingView& tiling,
                                                        std::uint32_t input) {
  return Parts && tiling.moves_pairs(input);
}

/// Follows a plan of any rank, and runs the loaders. Its cursor and its loaders are out of line,
/// and nothing is set before `start`. So a launch that needs no walker runs none of their code.
/// `Has` is an `Extras`.
template <int Inputs, class Has>
class Walker {
 public:
  /// Starts the feeds that are marked `Supply::loader`.
  BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void start(TilingView tiling, std::int64_t core,
                                                       std::int64_t tiles, TileState& state) {
    tiling_ = tiling;
    feeds_ = state.feeds;
    ub_ = state.ub;
    fetched_ = 0;
    at_.cursor.start(*tiling_.walk, tiling_.operands, core, tiles);
    if (is_stacked()) {
      at_.stack = full_stack(full_tile(*tiling_.walk), tiling_.walk->stack);
    }
    start_rows(state);
    if constexpr (Has::lookups) {
      indices_.start(tiling, state);
    }
    BRCTILE_DETAIL_UNROLL
    for (std::uint32_t index = 0; index < Inputs; ++index) {
      if (index < tiling_.walk->inputs && feeds_[index].supply == Supply::loader) {
        start_loader(index);
      }
    }
  }

  [[nodiscard]] BRCTILE_DEVICE const Position<Inputs>& position() const { return at_; }
  /// What the compute step gets of the current tile.
  [[nodiscard]] BRCTILE_DEVICE std::uint32_t tile_elems() const {
    return is_stacked() ? at_.stack.padded_elems() : static_cast<std::uint32_t>(at_.cursor.elems());
  }
  [[nodiscard]] BRCTILE_DEVICE bool has_fetched() const { return fetched_ != 0; }

  /// Moves on, unless this is the core's first tile, and fetches each input that has moved.
  BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void fetch(Streamer& streamer, bool is_first) {
    if (!is_first) {
      advance();
    }
    if (is_stacked()) {
      return fetch_stack(is_first);
    }
    const bool keeps = !is_first && tiling_.layout->keep_tiles != 0;
    BRCTILE_DETAIL_UNROLL
    for (std::uint32_t index = 0; index < Inputs; ++index) {
      State& state = states_[index];
      const std::int64_t offset = at_.cursor.input_offset(static_cast<int>(index));
      if (index < tiling_.walk->inputs &&
          !(keeps && state.held_offset == offset && at_.cursor.rows() <= state.held_rows)) {
        state.held_offset = offset;
        state.held_rows = at_.cursor.rows();
        if (feeds_[index].supply == Supply::stream) {
          streamer.fetch(feeds_[index], *ub_, offset,
                         static_cast<std::uint32_t>(at_.cursor.elems()));
        } else if (feeds_[index].supply == Supply::loader) {
          run_fetch(index);
        }
      }
    }
  }

  /// DMA for an input or an output that is looked up, in the current tile.
  template <Way Direction>
  BRCTILE_DEVICE void copy_entries([[maybe_unused]] const Job& job,
                                   [[maybe_unused]] const OperandData& operand) {
    if constexpr (Has::lookups) {
      indices_.template copy_entries<Direction>(job, operand, at_.cursor);
    }
  }

  /// Turns what the loaders have fetched into tiles.
  template <class Operator>
  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void expand([[maybe_unused]] Operator& op) {
    for (std::uint32_t index = 0; fetched_ != 0; ++index, fetched_ >>= 1) {
      if ((fetched_ & 1) != 0) {
        Job& job = *states_[index].job;
        if (is_index<Has::parts>(tiling_, index)) {
          advance_index(states_[index].full, job.offset - states_[index].counted_from);
          states_[index].counted_from = job.offset;
        }
        const Span tile =
            has_intermediate(job.load) ? prepare(job, index, op) : AllLoaders::expand(job);
        if (brings_pairs<Has::parts>(tiling_, index) && is_stacked()) {
          point_at_parts(index, tile);
        } else if (brings_pairs<Has::parts>(tiling_, index)) {
          part_pairs(*ub_, tiling_.operands[index + 1].steps, tile, job.axes.elems / 2);
        } else {
          feeds_[index].tile = tensor_at<std::uint8_t>(*ub_, tile);
        }
      }
    }
  }

 private:
  struct State {
    std::int64_t held_offset;  ///< Of what is in UB.
    std::int64_t held_rows;
    // The rest is for a loader. An input has two geometries at most, and each is worked out once.
    Job* job;                   ///< The one for what is in UB.
    std::int64_t counted_from;  ///< For an index: the first number in its stage.
    bool has_tail;
    Job full;
    Job tail;
  };

  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool is_stacked() const {
    return tiling_.walk->stack.exists();
  }

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void start_rows(TileState& state) {
    const WalkData& walk = *tiling_.walk;
    if (walk.row_passes != 0) {
      BRCTILE_DETAIL_REQUIRE(Has::rows || walk.formula == 0,
                             "the plan has a reduction; pass its formula to device::run");
      state.rows = &at_;
    }
    if constexpr (Has::rows) {
      at_.piece = 0;
      at_.pieces = walk.row_pieces();
      at_.pass = 0;
      at_.passes = passes_of(walk);
    }
  }

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void advance() {
    if constexpr (Has::rows) {
      if (++at_.piece == at_.pieces) {
        at_.piece = 0;
        if (++at_.pass != at_.passes) {
          return at_.cursor.rewind();
        }
        at_.pass = 0;
      }
    }
    at_.cursor.next();
  }

  /// The first tile loads every input, because a register loop may read one that its pass ignores.
  [[nodiscard]] BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool is_idle(std::uint32_t index,
                                                                   bool is_first) const {
    if (!Has::rows || is_first || at_.pieces == 1) {
      return false;
    }
    const std::uint32_t last_part = brings_pairs<Has::parts>(tiling_, index) ? index + 1 : index;
    return at_.is_in(at_.idle_passes[index] & at_.idle_passes[last_part]);
  }

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void start_loader(std::uint32_t index) {
    Job& job = states_[index].full;
    describe(job, index, tiling_.walk->ub_former);
    feeds_[index].buffers.start(job.load.areas[Area::stage], job.load.slots);
    states_[index].has_tail = false;
    AllLoaders::set_up(job);
    if (is_index<Has::parts>(tiling_, index)) {
      start_index(job);
      states_[index].counted_from = 0;
    } else if (brings_pairs<Has::parts>(tiling_, index) && !is_stacked()) {
      const LoadData& odd = tiling_.operands[index + 1].steps;
      start_pairs(*ub_, odd);
      point_at_parts(index, odd.areas[Area::tile]);
    }
  }

  BRCTILE_DEVICE void point_at_parts(std::uint32_t even, Span both) {
    feeds_[even].tile = tensor_at<std::uint8_t>(*ub_, part_of(both, 0));
    feeds_[even + 1].tile = tensor_at<std::uint8_t>(*ub_, part_of(both, 1));
  }

  /// The pitch of a stack depends on its size, so no input is kept when the size changes. Stacks
  /// come in several sizes, and the job for tails serves whichever is current.
  BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void fetch_stack(bool is_first) {
    const std::uint32_t tails = at_.cursor.measure(at_.stack.extents);
    const bool is_resized = is_first || tails != at_.tails;
    at_.tails = tails;
    for (std::uint32_t index = 0; index < Inputs && index < tiling_.walk->inputs; ++index) {
      State& state = states_[index];
      const std::int64_t offset = at_.cursor.input_offset(static_cast<int>(index));
      if (feeds_[index].supply == Supply::loader && is_resized) {
        describe(state.tail, index, at_.cursor.rows());
        state.held_offset = -1;
      }
      if (feeds_[index].supply == Supply::loader && state.held_offset != offset &&
          !is_idle(index, is_first)) {
        state.held_offset = offset;
        state.job = &state.tail;
        run_job(index);
      }
    }
  }

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void run_fetch(std::uint32_t index) {
    const WalkData& walk = *tiling_.walk;
    State& state = states_[index];
    state.job = &state.full;
    if (state.held_rows != walk.ub_former) {
      use_tail(index);
    }
    run_job(index);
  }

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void run_job(std::uint32_t index) {
    State& state = states_[index];
    state.job->offset = state.held_offset;
    state.job->stage = feeds_[index].buffers.turn();
    fetched_ |= 1U << index;
    if (is_looked_up<Has>(tiling_.operands[index])) {
      copy_entries<Way::in>(*state.job, tiling_.operands[index]);
    } else if (!is_index<Has::parts>(tiling_, index)) {
      AllLoaders::fetch(*state.job);
    }
  }

  BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void use_tail(std::uint32_t index) {
    const WalkData& walk = *tiling_.walk;
    State& state = states_[index];
    // A tail is the start of a full tile, so a tile that may be kept is always loaded whole.
    if (tiling_.layout->keep_tiles != 0 &&
        tiling_.operands[index].strides[walk.ub_split_axis] == 0) {
      state.held_rows = walk.ub_former;
      return;
    }
    if (!state.has_tail) {
      state.has_tail = true;
      describe(state.tail, index, state.held_rows);
    }
    state.job = &state.tail;
  }

  /// Computes an input's intermediate results, and expands each. Returns where their tiles are.
  template <class Operator>
  BRCTILE_DEVICE Span prepare(Job& job, [[maybe_unused]] std::uint32_t index,
                              [[maybe_unused]] Operator& op) {
    std::uint32_t results = 1;
    if constexpr (std::is_base_of_v<ProgramStep, Operator> || has_prepare<Operator>) {
      BRCTILE_DETAIL_COMPUTE_STEP();
      AscendC::ResetMask();
      if constexpr (std::is_base_of_v<ProgramStep, Operator>) {
        results = op.run_input_stage(job, tiling_.operands[index].steps, index);
      } else {
        op.prepare(device::Intermediate(*ub_, job.load, job.stage, static_cast<int>(index),
                                        job.axes.staged_elems));
      }
      finish_vector_calls();
    } else {
      BRCTILE_DETAIL_TRAP("the plan has an intermediate result, but the operator has no prepare");
    }
    const Span* areas = tiling_.operands[index].steps.areas;
    for (std::uint32_t result = 0; result < results; ++result) {
      job.stage = piece_of(areas[Area::prepared], result, results);
      job.load.areas[Area::tile] = piece_of(areas[Area::tile], result, results);
      AllLoaders::expand(job);
    }
    return detail::tiles_of(tiling_.operands[index].steps);
  }

  BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void describe(Job& job, std::uint32_t index,
                                                          std::int64_t rows) const {
    const WalkData& walk = *tiling_.walk;
    job.ub = ub_;
    job.load = tiling_.operands[index].steps;
    job.address = feeds_[index].address;
    job.bypass_l2 = !is_looked_up<Has>(tiling_.operands[index]) && bypasses_l2(tiling_, index);
    const bool has_pairs = brings_pairs<Has::parts>(tiling_, index);
    if (is_stacked()) {
      set_stacked_axes(job, at_.stack, tiling_.operands[index], has_pairs);
    } else {
      set_axes(job, {walk.dims, walk.rank, walk.ub_split_axis, walk.ub_former, rows},
               tiling_.operands[index].strides, has_pairs);
    }
  }

  TilingView tiling_;
  Feed* feeds_;
  Ub* ub_;
  Position<Inputs> at_;
  /// A bit for each input that a loader has fetched and not yet expanded.
  std::uint32_t fetched_;
  State states_[Inputs];
  std::conditional_t<Has::lookups, IndexList, NoIndexList> indices_;
};

BRCTILE_DETAIL_END_KERNEL
