#pragma once

#include <cstdint>

#include "axes.hpp"

// The `duplicate` load: a tile of one or two values needs no DMA.

BRCTILE_BEGIN_NAMESPACE
namespace detail::kernel {

/// DAV_2201 has no 8-byte Duplicate: fill with the low word, then overwrite the high ones.
BRCTILE_DEVICE void duplicate_pairs(const Local<std::uint32_t>& tile, std::uint64_t value,
                                    std::uint32_t words) {
  AscendC::Duplicate(tile, static_cast<std::uint32_t>(value), static_cast<std::int32_t>(words));
  finish_vector_calls();
  const auto high = static_cast<std::uint32_t>(value >> 32);
  for (std::uint32_t done = 0; done < words;) {
    const std::uint32_t lanes = at_most(words - done, repeat_words);
    const std::uint32_t repeats =
        lanes < repeat_words ? 1 : at_most((words - done) / repeat_words, max_repeats);
    std::uint64_t mask[2] = {(every_second_word << 1) >> (repeat_words - lanes), 0};
    AscendC::Duplicate(tile[done], high, mask, static_cast<std::uint8_t>(repeats), 1,
                       repeat_blocks);
    done += lanes * repeats;
  }
  AscendC::ResetMask();
}

/// Fills the first `count` elements of the tile with the input's element at `offset`.
BRCTILE_DEVICE void duplicate_element(Ub& ub, const LoadData& load, Address address,
                                      std::int64_t offset, std::uint32_t count) {
  const Span tile = load.areas[Area::tile];
  const auto index = static_cast<std::uint64_t>(offset);
  if (load.source_bytes == 1) {
    const std::uint8_t byte = global_at<std::uint8_t>(address).GetValue(index);
    AscendC::Duplicate(tensor_at<std::uint16_t>(ub, tile), static_cast<std::uint16_t>(byte * 0x101),
                       static_cast<std::int32_t>(units_for(count, 2)));
  } else if (load.source_bytes == 2) {
    AscendC::Duplicate(tensor_at<std::uint16_t>(ub, tile),
                       global_at<std::uint16_t>(address).GetValue(index),
                       static_cast<std::int32_t>(count));
  } else if (load.source_bytes == 4) {
    AscendC::Duplicate(tensor_at<std::uint32_t>(ub, tile),
                       global_at<std::uint32_t>(address).GetValue(index),
                       static_cast<std::int32_t>(count));
  } else {
    duplicate_pairs(tensor_at<std::uint32_t>(ub, tile),
                    global_at<std::uint64_t>(address).GetValue(index), 2 * count);
  }
  finish_vector_calls();
}

/// A second row may start inside a block, so rows are filled last first, each from the tile's
/// start.
BRCTILE_DEVICE void duplicate_rows(Ub& ub, const LoadData& load, Address address,
                                   std::int64_t offset, const Axes& axes) {
  for (std::uint32_t rows = axes.rank == 1 ? 1 : axes.extents[1]; rows > 0; --rows) {
    duplicate_element(ub, load, address, offset + rows - 1, rows * axes.extents[0]);
  }
}

}  // namespace detail::kernel
BRCTILE_END_NAMESPACE
