#pragma once

#include <cstdint>

#include "rows.hpp"

// Moves an operand of a stacked tile between its stage and its tile. shared/load/transpose.hpp
// describes the method.

BRCTILE_DETAIL_BEGIN_KERNEL

/// The address of a buffer in UB, as TransDataTo5HD takes it.
BRCTILE_DEVICE std::uint64_t address_of(Ub& ub, Span buffer) {
  return reinterpret_cast<std::uint64_t>(tensor_at<std::uint8_t>(ub, buffer).GetPhyAddr());
}

/// One turn of a passage. Its offsets and its steps count in bytes.
class Turn {
 public:
  BRCTILE_DEVICE Turn(const Passage& passage, const Placement& before, const Placement& after,
                      std::uint64_t source, std::uint64_t target)
      : passage_(passage),
        before_(before),
        after_(after),
        source_(source),
        target_(target),
        width_(passage.lane_bytes),
        pitch_(turned_pitch(passage.box.size_of(after.run), passage.per_block()) * width_) {}

  BRCTILE_DEVICE void run() {
    const Periods periods = periods_of(passage_, after_.run);
    if (periods.count != 0) {
      const std::uint32_t step = periods.indices * before_.steps[after_.run.outermost()] * width_;
      write_lanes(periods.lanes, Loop{periods.count, step, periods.lanes * width_});
      source_ += std::uint64_t{periods.count} * step;
      target_ += std::uint64_t{periods.count} * periods.lanes * width_;
    }
    write_lanes(periods.rest, Loop{1, 0, 0});
    finish_vector_calls();
  }

 private:
  /// Writes the next `lanes` lanes of each new run, and those of its later `periods`.
  BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void write_lanes(std::uint32_t lanes, Loop periods) {
    const Box& box = passage_.box;
    Nest along_run;
    for (std::uint32_t i = 0; i < after_.run.count; ++i) {
      const std::uint32_t axis = after_.run.axes[i];
      along_run.add(box.extents[axis], std::int64_t{before_.steps[axis]} * width_, 0);
    }
    Nest others;
    others.add(units_for(box.size_of(before_.run), passage_.per_block()), block_bytes,
               passage_.per_block() * pitch_);
    others.add(periods.count, periods.source_step, periods.target_step);
    for (std::uint32_t axis = max_box_rank; axis-- > 0;) {
      if (passage_.is_outside(axis, before_, after_.run)) {
        others.add(box.extents[axis], std::int64_t{before_.steps[axis]} * width_,
                   after_.steps[axis] * width_);
      }
    }
    const Loop repeats = others.take_longest();
    std::uint32_t offsets[turn_runs];
    for (std::uint32_t first = 0; first < lanes; first += turn_runs) {
      for (std::uint32_t i = 0; i < turn_runs; ++i) {
        // The padding repeats the first lane, so that nothing beyond the source is read.
        offsets[i] = first + i < lanes ? static_cast<std::uint32_t>(along_run.source()) : 0;
        along_run.advance();
      }
      do {
        for (std::uint32_t done = 0; done < repeats.count; done += max_repeats) {
          call(offsets, static_cast<std::uint32_t>(others.source() + done * repeats.source_step),
               others.target() + done * repeats.target_step + first * width_,
               Loop{at_most(repeats.count - done, max_repeats), repeats.source_step,
                    repeats.target_step});
        }
      } while (others.advance());
      if (width_ == 1) {  // The next lanes may fill the other halves of the same blocks.
        finish_vector_calls();
      }
    }
  }

  /// Turns one block of each of 16 old runs, in each repeat.
  BRCTILE_DEVICE void call(const std::uint32_t (&offsets)[turn_runs], std::uint32_t from,
                           std::uint32_t to, Loop repeats) const {
    // With one repeat, the chip would add the strides first.
    const bool strides = repeats.count > 1;
    AscendC::TransDataTo5HDParams params(
        to % block_bytes != 0, false, static_cast<std::uint8_t>(repeats.count),
        static_cast<std::uint16_t>(strides ? repeats.target_step / block_bytes : 0),
        static_cast<std::uint16_t>(strides ? repeats.source_step / block_bytes : 0));
    std::uint64_t sources[turn_runs];
    std::uint64_t targets[turn_runs];
    for (std::uint32_t i = 0; i < turn_runs; ++i) {
      sources[i] = source_ + from + offsets[i];
      // Sixteen words take two blocks, so there are eight new runs with two addresses each.
      const std::uint32_t place = width_ == 4 ? i / 2 * pitch_ + i % 2 * block_bytes : i * pitch_;
      targets[i] = target_ + (to - to % block_bytes) + place;
    }
    if (width_ == 4) {
      AscendC::TransDataTo5HD<std::uint32_t>(targets, sources, params);
    } else if (width_ == 2) {
      AscendC::TransDataTo5HD<std::uint16_t>(targets, sources, params);
    } else {
      AscendC::TransDataTo5HD<std::uint8_t>(targets, sources, params);
    }
    if (passage_.reads_high_halves(before_.run)) {
      for (std::uint64_t& target : targets) {
        target += std::uint64_t{turn_runs} * pitch_;
      }
      params.srcHighHalf = true;
      AscendC::TransDataTo5HD<std::uint8_t>(targets, sources, params);
    }
  }

  const Passage& passage_;
  const Placement& before_;
  const Placement& after_;
  std::uint64_t source_;
  std::uint64_t target_;
  std::uint32_t width_;
  std::uint32_t pitch_;  ///< From one new run to the next.
};

/// Copies the runs of `box` from `last` to the end of the passage. They start at the piece `first`
/// of a folded axis.
BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void place_runs(Ub& ub, const Passage& passage,
                                                          const Placement& last, const Box& box,
                                                          std::uint32_t first, Span source,
                                                          Span target) {
  const std::uint32_t lanes = passage.per_block();
  Nest nest;
  for (std::uint32_t axis = max_box_rank; axis-- > 0;) {
    if (!last.run.has(axis)) {
      nest.add(box.extents[axis], last.steps[axis] / lanes, passage.to.steps[axis] / lanes);
    }
  }
  constexpr std::uint32_t words = per_block<std::uint32_t>;
  copy_rows(
      tensor_at<std::uint32_t>(ub, target)[first * passage.to.steps[piece_axis] / lanes * words],
      tensor_at<std::uint32_t>(ub, source)[first * last.steps[piece_axis] / lanes * words], nest,
      units_for(box.size_of(last.run), lanes) * words, false);
}

/// Moves a job's operand from `source` to `target`, one of which is its stage and one its tile.
BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void transpose(const Job& job, bool is_store, Span source,
                                                         Span target) {
  Ub& ub = *job.ub;
  const Span part = part_of(is_store ? source : target, 0);
  const Passage passage = folded(unfolded_passage(
      job.stacked, is_store, part.blocks * std::uint32_t{block_bytes} / job.load.tile_bytes));
  Placement placement = passage.from;
  for (std::uint32_t turn = 1; turn <= passage.route.turns; ++turn) {
    const Placement next = passage.turned(placement, turn);
    const Span scratch = job.load.areas[scratch_of_turn(turn)];
    Turn(passage, placement, next, address_of(ub, source), address_of(ub, scratch)).run();
    placement = next;
    source = scratch;
  }
  // The last piece of a folded axis may be short, and must not overwrite the next run.
  Box box = passage.box;
  const std::uint32_t piece = passage.route.fold_size;
  const std::uint32_t whole_pieces = piece == 0 ? 1 : passage.unfolded_extent / piece;
  if (whole_pieces != 0) {
    box.extents[piece_axis] = whole_pieces;
    place_runs(ub, passage, placement, box, 0, source, target);
  }
  if (whole_pieces != passage.box.extents[piece_axis]) {
    box.extents[piece_axis] = 1;
    box.extents[passage.route.fold_axis] = passage.unfolded_extent - whole_pieces * piece;
    place_runs(ub, passage, placement, box, whole_pieces, source, target);
  }
}

struct TransposeLoader : CopyLoader {
  static BRCTILE_DEVICE bool handles(Load load) { return load == Load::transpose; }

  static BRCTILE_DEVICE Span expand(const Job& job) {
    transpose(job, false, job.stage, job.load.areas[Area::tile]);
    return job.load.areas[Area::tile];
  }
};

BRCTILE_DETAIL_END_KERNEL
