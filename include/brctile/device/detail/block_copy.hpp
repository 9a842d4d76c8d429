#pragma once

#include <cstdint>

#include "axes.hpp"

// Expansion by whole blocks: Copy puts each row in its place, starting on a block, and GatherMask
// closes the gaps. fill_copy and row_copy are its two-axis cases.

BRCTILE_BEGIN_NAMESPACE
namespace detail::kernel {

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

/// Copies a row at each position of `nest`, which counts in blocks. A `uniform` row is one block.
template <class Lane>
BRCTILE_DEVICE void copy_rows(const Local<Lane>& target, const Local<Lane>& source, Nest& nest,
                              std::uint32_t row_lanes, bool uniform) {
  const Loop rows = nest.take_longest();
  const auto source_step = static_cast<std::uint32_t>(rows.source_step);
  const AscendC::CopyRepeatParams params(1, uniform ? 0 : 1,
                                         static_cast<std::uint16_t>(rows.target_step),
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

#if BRCTILE_DETAIL_HAS_2201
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

/// The same for units of 2 or 4 words: each word gets a block, and masked copies weave them.
template <class Word>
BRCTILE_DEVICE void units_to_blocks(const Local<Word>& blocks, const Local<Word>& source,
                                    const Local<Word>& word_blocks, std::uint32_t count,
                                    std::uint32_t words) {
  lanes_to_blocks(word_blocks, source, words * count);
  const std::uint32_t repeats = units_for(count, repeat_blocks);
  const AscendC::CopyRepeatParams one_block_a_unit(
      1, static_cast<std::uint16_t>(words), repeat_blocks,
      static_cast<std::uint16_t>(words * repeat_blocks));
  for (std::uint32_t word = 0; word < words; ++word) {
    const std::uint64_t mask[2] = {(words == 2 ? every_second_word : every_fourth_word) << word, 0};
    for (std::uint32_t done = 0; done < repeats; done += max_repeats) {
      AscendC::Copy(blocks[done * repeat_words],
                    word_blocks[words * done * repeat_words + word * per_block<Word>], mask,
                    static_cast<std::uint8_t>(at_most(repeats - done, max_repeats)),
                    one_block_a_unit);
    }
    finish_vector_calls();
  }
  AscendC::ResetMask();
}

/// Fills a block with each of the stage's `count` units.
template <class Lane>
BRCTILE_DEVICE Local<Lane> make_blocks(Ub& ub, const LoadData& load, const Local<Lane>& stage,
                                       std::uint32_t count, std::uint32_t unit_bytes) {
  const Local<Lane> blocks = tensor_at<Lane>(ub, load.areas[Area::blocks]);
  if (unit_bytes > sizeof(Lane)) {
    units_to_blocks(blocks, stage, tensor_at<Lane>(ub, load.areas[Area::wide_source]), count,
                    unit_bytes / sizeof(Lane));
  } else {
    lanes_to_blocks(blocks, stage, count);
  }
  return blocks;
}

/// `width` is the size of an element in `stage` and `tile`.
template <class Lane>
BRCTILE_DEVICE void block_copy(Ub& ub, const LoadData& load, const Axes& axes,
                               const Local<Lane>& tile, const Local<Lane>& stage,
                               std::uint32_t width) {
  // If Brcb is to be used on a dense first axis, that axis is the unit that a row repeats.
  const bool by_brcb = load.areas[Area::blocks].blocks != 0;
  const int row_axis = by_brcb && axes.source_strides[0] != 0 ? 1 : 0;
  const std::uint32_t unit_elems = row_axis == 1 ? axes.extents[0] : 1;
  const bool uniform = axes.source_strides[row_axis] == 0;
  const Local<Lane> source =
      by_brcb ? make_blocks(ub, load, stage, axes.staged_elems / unit_elems, unit_elems * width)
              : stage;

  const std::uint32_t row_lanes = axes.extents[row_axis] * unit_elems * width / sizeof(Lane);
  const std::uint32_t row_blocks = units_for(row_lanes, per_block<Lane>);
  std::uint32_t rows = 1;
  Nest nest;
  for (int axis = row_axis + 1; axis < axes.rank; ++axis) {
    const std::uint32_t stride = axes.stage_strides[axis];
    nest.add(axes.extents[axis], by_brcb ? stride / unit_elems : stride * width / block_bytes,
             rows * row_blocks);
    rows *= axes.extents[axis];
  }
  if (!axes.broadcast) {  // A view whose rows only need packing.
    pack_rows(tile, stage, rows, row_lanes, load.pitch_elems * width / block_bytes);
  } else if (load.areas[Area::padded].blocks == 0) {
    copy_rows(tile, source, nest, row_lanes, uniform);
  } else {
    const Local<Lane> padded = tensor_at<Lane>(ub, load.areas[Area::padded]);
    copy_rows(padded, source, nest, row_lanes, uniform);
    pack_rows(tile, padded, rows, row_lanes, row_blocks);
  }
}
#endif

}  // namespace detail::kernel
BRCTILE_END_NAMESPACE
