#pragma once

#include <cstdint>

#include "../../shared/rows.hpp"
#include "load/rows.hpp"
#include "steps.hpp"

// The steps that lead from a tile to one value for each row, and back.
//
// BlockReduceSum and WholeReduceSum both add neighbours in pairs, then neighbouring pairs, and so
// on. So a row is always added up as one binary tree, however it is shared among the calls.

BRCTILE_DETAIL_BEGIN_KERNEL

/// The rows of the current tile, and the buffers of `RowSpace` that follow the small ones.
struct RowFrame {
  const TilePlace* at;
  std::uint32_t rows;
  std::uint32_t length;  ///< Of a row, or of the tile's piece of it.
  std::uint32_t pitch;
  Local<std::uint8_t> scratch[2];
  std::uint32_t first_carry;  ///< In bytes, from the start of the second scratch buffer.
  std::uint32_t carry_bytes;  ///< For each reduction.

  [[nodiscard]] BRCTILE_DEVICE Local<float> carries_of(std::uint32_t reduction) const {
    return scratch[1][first_carry + reduction * carry_bytes].ReinterpretCast<float>();
  }

  /// From the block of one repeat to that of the next, in a `spread`. One row needs only one block.
  [[nodiscard]] BRCTILE_DEVICE std::uint8_t spread_step() const { return rows == 1 ? 0 : 1; }
};

/// Rows of floats in UB.
struct FloatRows {
  Local<float> data;
  std::uint32_t length;
  std::uint32_t pitch_blocks;
};

/// One result for each block of `source`. `Mask` is a number of lanes, or their bits.
template <Op Which, class Mask>
BRCTILE_DEVICE void reduce_blocks(const Local<float>& target, const Local<float>& source, Mask mask,
                                  Loop repeats) {
  const auto source_step = static_cast<std::int32_t>(repeats.source_step);
  const auto target_step = static_cast<std::int32_t>(repeats.target_step);
  for (std::uint32_t done = 0; done < repeats.count; done += max_repeats) {
    const auto count = static_cast<std::int32_t>(at_most(repeats.count - done, max_repeats));
    const Local<float> to = target[done * target_step * per_block<float>];
    const Local<float> from = source[done * source_step * per_block<float>];
    if constexpr (Which == Op::row_sum) {
      AscendC::BlockReduceSum(to, from, count, mask, target_step, 1, source_step);
    } else if constexpr (Which == Op::row_max) {
      AscendC::BlockReduceMax(to, from, count, mask, target_step, 1, source_step);
    } else {
      AscendC::BlockReduceMin(to, from, count, mask, target_step, 1, source_step);
    }
  }
}

/// One result for each of a few rows, which are at most a repeat long.
template <Op Which>
BRCTILE_DEVICE void reduce_repeats(const Local<float>& target, const FloatRows& from,
                                   std::uint32_t rows) {
  const auto lanes = static_cast<std::int32_t>(from.length);
  const auto count = static_cast<std::int32_t>(rows);
  const auto step = static_cast<std::int32_t>(from.pitch_blocks);
  [[maybe_unused]] constexpr auto no_index = AscendC::ReduceOrder::ORDER_ONLY_VALUE;
  if constexpr (Which == Op::row_sum) {
    AscendC::WholeReduceSum(target, from.data, lanes, count, 1, 1, step);
  } else if constexpr (Which == Op::row_max) {
    AscendC::WholeReduceMax(target, from.data, lanes, count, 1, 1, step, no_index);
  } else {
    AscendC::WholeReduceMin(target, from.data, lanes, count, 1, 1, step, no_index);
  }
}

/// Gives rows of an eighth of the length. The padding of the old rows is masked out.
template <Op Which>
BRCTILE_DEVICE FloatRows shorten(const Local<float>& target, const FloatRows& from,
                                 std::uint32_t rows) {
  const std::uint32_t whole = from.length / repeat_floats;
  const std::uint32_t pitch_blocks = units_for(from.length, repeat_floats);
  if (whole != 0) {
    Nest nest;
    nest.add(whole, repeat_blocks, 1);
    nest.add(rows, from.pitch_blocks, pitch_blocks);
    const Loop repeats = nest.take_longest();
    do {
      reduce_blocks<Which>(target[nest.target() * per_block<float>],
                           from.data[static_cast<std::uint32_t>(nest.source()) * per_block<float>],
                           std::int32_t{repeat_floats}, repeats);
    } while (nest.advance());
  }
  if (whole != pitch_blocks) {
    reduce_blocks<Which>(target[whole * per_block<float>], from.data[whole * repeat_floats],
                         static_cast<std::int32_t>(from.length % repeat_floats),
                         Loop{rows, from.pitch_blocks, pitch_blocks});
  }
  finish_vector_calls();
  return {target, units_for(from.length, per_block<float>), pitch_blocks};
}

/// Collects the result of a row's piece in `carries`. After the last piece, `target` has the row's.
template <Op Which>
BRCTILE_DEVICE void carry_piece(const Local<float>& target, const Local<float>& carries,
                                FloatRows from, const TilePlace& at) {
  auto index = static_cast<std::uint64_t>(at.piece);
  auto last = static_cast<std::uint64_t>(at.pieces - 1);
  for (std::uint32_t first = 0; last != 0; first += repeat_floats) {
    const auto lane = static_cast<std::uint32_t>(index % repeat_floats);
    reduce_repeats<Which>(carries[first + lane], from, 1);
    if (lane + 1 != repeat_floats && index != last) {
      return;
    }
    finish_vector_calls();
    from = {carries[first], lane + 1, repeat_blocks};
    index /= repeat_floats;
    last /= repeat_floats;
  }
  reduce_repeats<Which>(target, from, 1);
}

/// `from` does not lie in the buffer `free_scratch`. `reduction` counts those of the program.
template <Op Which>
BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void reduce_rows(const RowFrame& frame,
                                                           const Local<float>& target,
                                                           FloatRows from, int free_scratch,
                                                           std::uint32_t reduction) {
  // WholeReduceSum takes 7 cycles for each row. Many rows are better shortened to one block each,
  // because BlockReduceSum then finishes eight of them in a cycle.
  const bool are_many = frame.rows >= repeat_blocks;
  for (; from.pitch_blocks > (are_many ? 1 : repeat_blocks); free_scratch ^= 1) {
    from = shorten<Which>(frame.scratch[free_scratch].ReinterpretCast<float>(), from, frame.rows);
  }
  if (are_many) {
    const std::uint64_t lanes[2] = {in_every_block<float>((1U << from.length) - 1), 0};
    reduce_blocks<Which>(target, from.data, lanes,
                         Loop{units_for(frame.rows, repeat_blocks), repeat_blocks, 1});
  } else if (frame.at->pieces == 1) {
    reduce_repeats<Which>(target, from, frame.rows);
  } else {
    carry_piece<Which>(target, frame.carries_of(reduction), from, *frame.at);
  }
  AscendC::ResetMask();
}

/// Gives each repeat of the tile a block that is filled with the value of its row.
BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void spread_rows(const RowFrame& frame,
                                                           const Local<std::uint32_t>& target,
                                                           const Local<std::uint32_t>& values) {
  const std::uint32_t row_blocks = frame.pitch / repeat_floats;
  if (row_blocks == 1 || frame.spread_step() == 0) {
    return lanes_to_blocks(target, values, frame.rows);
  }
  const Local<std::uint32_t> blocks = frame.scratch[0].ReinterpretCast<std::uint32_t>();
  lanes_to_blocks(blocks, values, frame.rows);
  Nest nest;
  nest.add(frame.rows, 1, row_blocks);
  copy_rows(target, blocks, nest, row_blocks * per_block<std::uint32_t>, true);
}

/// A call of which one source is a `spread`. All lanes of a repeat read the same block of that.
template <Op Which, int Spread>
BRCTILE_DEVICE void with_spread(const RowFrame& frame, const Operands& at) {
  // A copy is x | x, in lanes of 16 bits.
  using T = std::conditional_t<Which == Op::copy, std::uint16_t, float>;
  constexpr int second = Which == Op::copy ? 0 : 1;
  constexpr std::uint64_t lanes = repeat_bytes / sizeof(T);
  const std::uint8_t a_step = Spread == 0 ? frame.spread_step() : repeat_blocks;
  const std::uint8_t b_step = Spread == second ? frame.spread_step() : repeat_blocks;
  const AscendC::BinaryRepeatParams steps(1, Spread == 0 ? 0 : 1, Spread == second ? 0 : 1,
                                          repeat_blocks, a_step, b_step);
  const std::uint32_t repeats = at.count / repeat_floats;
  for (std::uint32_t done = 0; done < repeats; done += max_repeats) {
    const auto count = static_cast<std::uint8_t>(at_most(repeats - done, max_repeats));
    const Local<T> result = at.result<T>()[done * repeat_blocks * per_block<T>];
    const Local<T> a = at.source<T>(0)[done * a_step * per_block<T>];
    const Local<T> b = at.source<T>(second)[done * b_step * per_block<T>];
    if constexpr (Which == Op::copy) {
      AscendC::Or(result, a, b, lanes, count, steps);
    } else {
      call_on_two<Which>(result, a, b, lanes, count, steps);
    }
  }
}

/// A reduction, a `spread`, or a call that reads one as its source `Spread`.
template <Op Which, int Spread>
BRCTILE_DEVICE void row_step(const RowFrame& frame, const Operands& at,
                             [[maybe_unused]] std::uint32_t target_index) {
  if constexpr (formula::is_reduction(Which)) {
    reduce_rows<Which>(frame, at.result<float>(),
                       {at.source<float>(0), frame.length, frame.pitch / per_block<float>}, 0,
                       target_index);
  } else if constexpr (Which == Op::spread) {
    spread_rows(frame, at.result<std::uint32_t>(), at.source<std::uint32_t>(0));
  } else {
    with_spread<Which, Spread>(frame, at);
  }
}

BRCTILE_DETAIL_END_KERNEL
