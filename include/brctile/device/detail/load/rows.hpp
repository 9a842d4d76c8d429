#pragma once

#include <cstdint>

#include "dma.hpp"

// The vector steps that several loads share: Brcb fills blocks, Copy puts each row on a block of
// its own, and GatherMask closes the gaps between the rows.

BRCTILE_DETAIL_BEGIN_KERNEL

/// Brcb: block i is filled with lane i.
template <class Lane>
BRCTILE_DEVICE void lanes_to_blocks(const Local<Lane>& blocks, const Local<Lane>& lanes,
                                    std::uint32_t count) {
  // An odd number of repeats would leave 2-byte lanes in the middle of a block.
  constexpr std::uint32_t batch = max_repeats - 1;
  const std::uint32_t repeats = units_for(count, repeat_blocks);
  for (std::uint32_t done = 0; done < repeats; done += batch) {
    AscendC::Brcb(blocks[done * repeat_blocks * per_block<Lane>], lanes[done * repeat_blocks],
                  static_cast<std::uint8_t>(at_most(repeats - done, batch)),
                  AscendC::BrcbRepeatParams(1, repeat_blocks));
  }
  finish_vector_calls();
}

/// A mask word that has the bits `of_block` for each of its blocks.
template <class Lane>
BRCTILE_DEVICE std::uint64_t in_every_block(std::uint64_t of_block) {
  return of_block * (sizeof(Lane) == 2 ? 0x0001000100010001 : 0x0101010101010101);
}

template <class Lane>
BRCTILE_DEVICE void pack_rows(const Local<Lane>& tile, const Local<Lane>& padded,
                              std::uint32_t rows, std::uint32_t row_lanes,
                              std::uint32_t pitch_blocks) {
  constexpr std::uint8_t keep_every_lane = 7;
  const AscendC::GatherMaskParams params{1, static_cast<std::uint16_t>(rows),
                                         static_cast<std::uint16_t>(pitch_blocks), 0};
  std::uint64_t kept = 0;
  AscendC::GatherMask(tile, padded, keep_every_lane, true, row_lanes, params, kept);
  finish_vector_calls();
}

/// The pattern for `pack_by_pattern`. It has a word for each block, and a bit for each 16-bit lane.
BRCTILE_DEVICE void write_row_pattern(const Local<std::uint16_t>& pattern,
                                      std::uint32_t row_bytes) {
  const std::uint32_t row_blocks = units_for(row_bytes, block_bytes);
  AscendC::Duplicate(pattern, std::uint16_t{0xFFFF},
                     static_cast<std::int32_t>(rows_per_pattern * row_blocks));
  finish_vector_calls();
  std::uint64_t last_blocks[2] = {0, 0};
  for (std::uint32_t row = 1; row <= rows_per_pattern; ++row) {
    last_blocks[0] |= std::uint64_t{1} << (row * row_blocks - 1);
  }
  const auto last_lanes = static_cast<std::uint16_t>((1U << (row_bytes % block_bytes / 2)) - 1);
  AscendC::Duplicate(pattern, last_lanes, last_blocks, 1, 1, repeat_blocks);
  finish_vector_calls();
}

/// The same result as `pack_rows`. Both buffers have room for a multiple of `rows_per_pattern`
/// rows.
template <class Lane>
BRCTILE_DEVICE void pack_by_pattern(const Local<Lane>& tile, const Local<Lane>& padded,
                                    const Local<std::uint16_t>& pattern, std::uint32_t rows,
                                    std::uint32_t row_blocks) {
  const std::uint32_t blocks = rows_per_pattern * row_blocks;
  const AscendC::GatherMaskParams params{
      1, static_cast<std::uint16_t>(units_for(rows, rows_per_pattern)),
      static_cast<std::uint16_t>(blocks), 0};
  std::uint64_t kept = 0;
  AscendC::GatherMask(tile.template ReinterpretCast<std::uint16_t>(),
                      padded.template ReinterpretCast<std::uint16_t>(), pattern, true,
                      blocks * per_block<std::uint16_t>, params, kept);
  finish_vector_calls();
}

/// Copies `row_lanes` lanes for each step of `rows`, at each position of `nest`. All count in
/// blocks, and `along` has the steps from one block of a row to the next.
template <class Lane>
BRCTILE_DEVICE void copy_strided(const Local<Lane>& target, const Local<Lane>& source, Nest& nest,
                                 std::uint32_t row_lanes, Loop along, Loop rows) {
  const auto source_step = static_cast<std::uint32_t>(rows.source_step);
  const AscendC::CopyRepeatParams params(
      static_cast<std::uint16_t>(along.count == 1 ? 1 : along.target_step),
      static_cast<std::uint16_t>(along.source_step), static_cast<std::uint16_t>(rows.target_step),
      static_cast<std::uint16_t>(source_step));
  AscendC::SetMaskCount();
  AscendC::SetVectorMask<Lane, AscendC::MaskMode::COUNTER>(static_cast<std::int32_t>(row_lanes));
  do {
    for (std::uint32_t row = 0; row < rows.count; row += max_repeats) {
      const std::uint32_t from = static_cast<std::uint32_t>(nest.source()) + row * source_step;
      AscendC::Copy<Lane, false>(target[(nest.target() + row * rows.target_step) * per_block<Lane>],
                                 source[from * per_block<Lane>], AscendC::MASK_PLACEHOLDER,
                                 static_cast<std::uint8_t>(at_most(rows.count - row, max_repeats)),
                                 params);
    }
  } while (nest.advance());
  AscendC::SetMaskNorm();
  AscendC::ResetMask();
  finish_vector_calls();
}

/// Copies a row at each position of `nest`, which counts in blocks. A `uniform` row is one block.
template <class Lane>
BRCTILE_DEVICE void copy_rows(const Local<Lane>& target, const Local<Lane>& source, Nest& nest,
                              std::uint32_t row_lanes, bool uniform) {
  // The CPU debugger sizes a row of several repeats by the repeat strides. It accepts one row a
  // call, with the strides of a row that simply goes on.
  const bool row_by_row = BRCTILE_DETAIL_IN_CPU_DEBUGGER && row_lanes * sizeof(Lane) > repeat_bytes;
  const Loop rows =
      row_by_row ? Loop{1, uniform ? 0 : repeat_blocks, repeat_blocks} : nest.take_longest();
  copy_strided(target, source, nest, row_lanes, Loop{1, uniform ? 0 : 1, 1}, rows);
}

/// Copies single blocks. A call covers two loops of `nest`: one by its block strides, and one by
/// its repeats. The CPU debugger would misjudge the first, so it gets one block a repeat.
template <class Lane>
BRCTILE_DEVICE void place_blocks(const Local<Lane>& target, const Local<Lane>& source, Nest& nest) {
  const Loop along = BRCTILE_DETAIL_IN_CPU_DEBUGGER ? Loop{1, 1, 1} : nest.take_longest();
  copy_strided(target, source, nest, along.count * per_block<Lane>, along, nest.take_longest());
}

BRCTILE_DETAIL_END_KERNEL
