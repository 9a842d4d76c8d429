#pragma once

#include <cstdint>

#include "../stack.hpp"

// The geometry of `transpose`, which moves a box from one placement in UB to any other.
//
// TransDataTo5HD reads one block from each of 16 runs, and writes the first elements of them all
// as one run, the second ones as another, and so on. A *turn* is those calls for a whole box. It
// makes a run of any axes that are not in the present run. So it takes:
//
// - One turn, if the two runs have no axis in common.
// - Two turns otherwise, by way of a run of the axes that are in neither. If those are too short, a
//   long axis is *folded*: it is cut into pieces, and the pieces count as such an axis.
// - Or three turns: first to the axes outside the old run, and then to those that only it had.
//
// A turn pads both sides to 16 elements, so it writes to scratch. Copy then puts the runs in their
// places, and repeats them along the axes on which an input is broadcast.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The number of addresses in each list of TransDataTo5HD.
inline constexpr std::uint32_t turn_runs = 16;
inline constexpr std::uint32_t max_turns = 3;

/// The turns write to two buffers in turn.
BRCTILE_DETAIL_SHARED Area::Index scratch_of_turn(std::uint32_t turn) {
  return turn == 2 ? Area::padded : Area::blocks;
}

/// From one run to the next, after a turn that makes runs of `lanes` lanes.
BRCTILE_DETAIL_SHARED std::uint32_t turned_pitch(std::uint32_t lanes, std::uint32_t per_block) {
  return odd_pitch(round_up(lanes, turn_runs), per_block);
}

/// A box on its way from one placement to another. It counts in lanes of at most 4 bytes.
struct Passage {
  Box box;
  Placement from;
  Placement to;
  Route route;
  std::uint32_t lane_bytes;
  std::uint32_t unfolded_extent;  ///< Of the folded axis. Its pieces may cover more.

  [[nodiscard]] BRCTILE_DETAIL_SHARED std::uint32_t per_block() const {
    return block_bytes / lane_bytes;
  }

  /// For single bytes, a call takes only half of each block of the old run.
  [[nodiscard]] BRCTILE_DETAIL_SHARED bool reads_high_halves(const Run& old_run) const {
    return lane_bytes == 1 && box.size_of(old_run) > turn_runs;
  }

  /// The run that a turn makes. Turns count from 1.
  [[nodiscard]] BRCTILE_DETAIL_SHARED Run run_after(std::uint32_t turn) const {
    if (turn == route.turns) {
      return to.run;
    }
    std::uint32_t wanted = ~from.run.set & ~to.run.set;
    if (route.turns == max_turns) {
      wanted = turn == 1 ? ~from.run.set : from.run.set & ~to.run.set;
    }
    Run run{};
    for (std::uint32_t axis = max_box_rank; axis-- > 0;) {
      if ((wanted >> axis & 1) != 0 && from.steps[axis] != 0 && box.extents[axis] > 1) {
        run.add(axis);
      }
    }
    return run;
  }

  /// Whether a turn from `before` to `run` repeats along an axis, and leaves it outside the runs.
  [[nodiscard]] BRCTILE_DETAIL_SHARED bool is_outside(std::uint32_t axis, const Placement& before,
                                                      const Run& run) const {
    return before.steps[axis] != 0 && !before.run.has(axis) && !run.has(axis);
  }

  /// Where a turn leaves the box.
  [[nodiscard]] BRCTILE_DETAIL_SHARED Placement turned(const Placement& before,
                                                       std::uint32_t turn) const {
    Placement after = placement_of(run_after(turn), box);
    const std::uint32_t pitch = turned_pitch(after.size, per_block());
    for (std::uint32_t i = 0; i < before.run.count; ++i) {
      after.steps[before.run.axes[i]] = pitch * before.steps[before.run.axes[i]];
    }
    const std::uint32_t lanes_of_call = at_most(per_block(), turn_runs);
    after.size = pitch * round_up(box.size_of(before.run),
                                  reads_high_halves(before.run) ? per_block() : lanes_of_call);
    for (std::uint32_t axis = max_box_rank; axis-- > 0;) {
      if (is_outside(axis, before, after.run)) {
        after.place(axis, box);
      }
    }
    return after;
  }

  /// The lanes that the first turn may read. The last piece of a folded axis can make them more
  /// than `from` has.
  [[nodiscard]] BRCTILE_DETAIL_SHARED std::uint32_t source_reach() const {
    std::uint32_t reach = round_up(box.size_of(from.run), per_block());
    for (std::uint32_t axis = 0; axis < max_box_rank; ++axis) {
      reach += from.run.has(axis) ? 0 : (box.extents[axis] - 1) * from.steps[axis];
    }
    return reach;
  }
};

/// The same placement for elements of two words.
BRCTILE_DETAIL_SHARED Placement in_words(const Placement& elements) {
  Placement words{{}, {}, 2 * elements.size};
  words.run.add(word_axis);
  for (std::uint32_t i = 0; i < elements.run.count; ++i) {
    words.run.add(elements.run.axes[i]);
  }
  for (std::uint32_t axis = 0; axis < max_box_rank; ++axis) {
    words.steps[axis] = axis == word_axis ? 1 : 2 * elements.steps[axis];
  }
  return words;
}

/// If the inner axes of a run fill whole blocks, they can count as a run by themselves. This gives
/// up the outer axes that the run shares with `other`, as long as `least_lanes` are left.
BRCTILE_DETAIL_SHARED Run without_shared_axes(const Passage& passage, const Placement& own,
                                              const Run& other, std::uint32_t least_lanes) {
  Run run = own.run;
  for (std::uint32_t count = run.count; count-- > 0;) {
    const std::uint32_t inner_lanes = own.steps[own.run.axes[count]];
    if (other.has(own.run.axes[count]) && inner_lanes % passage.per_block() == 0 &&
        inner_lanes >= least_lanes) {
      run = own.run.innermost(count);
    }
  }
  return run;
}

/// From an input's stage to its tile, or from an output's tile to its stage, before any fold.
BRCTILE_DETAIL_SHARED Passage unfolded_passage(const StackedOperand& operand, bool is_store,
                                               std::uint32_t part_elems) {
  const Placement stage = operand.in_stage();
  const Placement tile = operand.in_tile(part_elems);
  Passage passage{operand.box(), is_store ? tile : stage,        is_store ? stage : tile,
                  operand.route, at_most(operand.tile_bytes, 4), 0};
  if (operand.tile_bytes == 8) {
    passage.box.extents[word_axis] = 2;
    passage.from = in_words(passage.from);
    passage.to = in_words(passage.to);
  }
  if (passage.route.turns != 0) {
    // Copy takes a cycle for each run, so it gets no runs of less than half a repeat.
    passage.to.run = without_shared_axes(passage, passage.to, passage.from.run,
                                         repeat_bytes / 2 / passage.lane_bytes);
    passage.from.run = without_shared_axes(passage, passage.from, passage.to.run, 0);
  }
  return passage;
}

/// Folds the axis that the route names, if it names one.
BRCTILE_DETAIL_SHARED Passage folded(Passage passage) {
  const std::uint32_t axis = passage.route.fold_axis;
  const std::uint32_t piece = passage.route.fold_size;
  if (piece != 0) {
    passage.unfolded_extent = passage.box.extents[axis];
    passage.box.extents[piece_axis] = units_for(passage.unfolded_extent, piece);
    passage.box.extents[axis] = piece;
    passage.from.steps[piece_axis] = piece * passage.from.steps[axis];
    passage.to.steps[piece_axis] = piece * passage.to.steps[axis];
  }
  return passage;
}

/// What the buffers of an operand have to hold.
struct StackedSizes {
  std::uint32_t stage_elems;
  std::uint32_t tile_elems;  ///< Of one part, for pairs.
  std::uint64_t scratch_bytes[2];
};

/// The first turn may read beyond the elements of its source, so that buffer gets room to spare.
BRCTILE_DETAIL_SHARED StackedSizes sizes_of(const StackedOperand& operand, bool is_store) {
  StackedSizes sizes{operand.in_stage().size, operand.stack->padded_elems(), {}};
  // The parts of pairs are sized one by one, so any distance between them will do.
  const Passage passage = folded(unfolded_passage(operand, is_store, block_bytes));
  const std::uint32_t reach = passage.source_reach() * passage.lane_bytes / operand.tile_bytes;
  std::uint32_t& source_elems = is_store ? sizes.tile_elems : sizes.stage_elems;
  if (reach > source_elems) {
    source_elems = reach;
  }
  Placement placement = passage.from;
  for (std::uint32_t turn = 1; turn <= passage.route.turns; ++turn) {
    placement = passage.turned(placement, turn);
    std::uint64_t& scratch = sizes.scratch_bytes[scratch_of_turn(turn) - Area::blocks];
    if (std::uint64_t{placement.size} * passage.lane_bytes > scratch) {
      scratch = std::uint64_t{placement.size} * passage.lane_bytes;
    }
  }
  return sizes;
}

/// A piece has to start on a block on both sides, so its size is a multiple of this. It is 0 for an
/// axis that cannot be folded, because it lies inside a run.
BRCTILE_DETAIL_SHARED std::uint32_t fold_granule(const Passage& unfolded, std::uint32_t axis) {
  const Run& from = unfolded.from.run;
  const Run& to = unfolded.to.run;
  if ((from.has(axis) && from.outermost() != axis) || (to.has(axis) && to.outermost() != axis)) {
    return 0;
  }
  return steps_to_align(unfolded.from.steps[axis] | unfolded.to.steps[axis], unfolded.per_block());
}

/// Whether DMA alone can give an operand's stage the rows of the tile, with bursts of its route.
BRCTILE_DETAIL_SHARED bool stages_rows(const StackedOperand& operand) {
  const Run row = operand.row();
  const Run& burst = operand.burst;
  bool follows_row = !operand.has_pairs && burst.count <= row.count;
  for (std::uint32_t i = 0; follows_row && i < row.count; ++i) {
    follows_row = i < burst.count ? burst.axes[i] == row.axes[i] : operand.varies_on(row.axes[i]);
  }
  return follows_row && (burst.count == row.count ||
                         operand.box().size_of(burst) * operand.source_bytes % block_bytes == 0);
}

/// The calls of one turn read the same 16 offsets again after `indices` indices of the new run's
/// outermost axis. So a call can repeat along the `count` whole periods of the run.
struct Periods {
  std::uint32_t indices;
  std::uint32_t lanes;  ///< In one period.
  std::uint32_t count;
  std::uint32_t rest;  ///< The lanes after the last period.
};

BRCTILE_DETAIL_SHARED Periods periods_of(const Passage& passage, const Run& run) {
  const std::uint32_t lanes = passage.box.size_of(run);
  const std::uint32_t extent = run.count == 0 ? 1 : passage.box.extents[run.outermost()];
  const std::uint32_t indices =
      steps_to_align(lanes / extent, round_up(turn_runs, passage.per_block()));
  const std::uint32_t period = lanes / extent * indices;
  return {indices, period, extent / indices, lanes % period};
}

}  // namespace detail
BRCTILE_END_NAMESPACE
