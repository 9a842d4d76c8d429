#pragma once

#include <cstdint>

#include "dma.hpp"

// A tile of one or two values needs no DMA.

BRCTILE_DETAIL_BEGIN_KERNEL

/// The bits of one element of an input.
BRCTILE_DEVICE std::uint64_t read_element(Address address, std::int64_t offset,
                                          std::uint32_t width) {
  const auto index = static_cast<std::uint64_t>(offset);
  if (width == 4) {
    return global_at<std::uint32_t>(address).GetValue(index);
  }
  if (width == 2) {
    return global_at<std::uint16_t>(address).GetValue(index);
  }
  return width == 1 ? global_at<std::uint8_t>(address).GetValue(index)
                    : global_at<std::uint64_t>(address).GetValue(index);
}

/// DAV_2201 has no 8-byte Duplicate. This writes `high` to every second word.
BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE void fill_high_words(const Local<std::uint32_t>& tile,
                                                               std::uint32_t high,
                                                               std::uint32_t words) {
  constexpr std::uint64_t every_second_word = 0xAAAAAAAAAAAAAAAA;
  finish_vector_calls();
  for (std::uint32_t done = 0; done < words;) {
    const std::uint32_t lanes = at_most(words - done, repeat_words);
    const std::uint32_t repeats =
        lanes < repeat_words ? 1 : at_most((words - done) / repeat_words, max_repeats);
    std::uint64_t mask[2] = {every_second_word >> (repeat_words - lanes), 0};
    AscendC::Duplicate(tile[done], high, mask, static_cast<std::uint8_t>(repeats), 1,
                       repeat_blocks);
    done += lanes * repeats;
  }
}

/// Fills the first `bytes` bytes of `tile` with an element.
BRCTILE_DEVICE void fill(const Local<std::uint8_t>& tile, std::uint64_t element,
                         std::uint32_t width, std::uint32_t bytes) {
  if (width <= 2) {
    AscendC::Duplicate(tile.ReinterpretCast<std::uint16_t>(),
                       static_cast<std::uint16_t>(width == 1 ? element * 0x101 : element),
                       static_cast<std::int32_t>(units_for(bytes, 2)));
  } else {
    AscendC::Duplicate(tile.ReinterpretCast<std::uint32_t>(), static_cast<std::uint32_t>(element),
                       static_cast<std::int32_t>(bytes / 4));
    if (width == 8) {
      fill_high_words(tile.ReinterpretCast<std::uint32_t>(),
                      static_cast<std::uint32_t>(element >> 32), bytes / 4);
    }
  }
  finish_vector_calls();
}

struct DuplicateLoader : CopyLoader {
  static BRCTILE_DEVICE bool handles(Load load) { return load == Load::duplicate; }
  static BRCTILE_DEVICE void fetch(const Job& /*job*/) {}

  /// A second row may start inside a block, so rows are filled last first, each from the tile's
  /// start.
  static BRCTILE_DEVICE Span expand(const Job& job) {
    const std::uint32_t width = job.load.source_bytes;
    for (std::uint32_t rows = job.axes.rank == 1 ? 1 : job.axes.extents[1]; rows > 0; --rows) {
      fill(job.area<std::uint8_t>(Area::tile),
           read_element(job.address, job.offset + rows - 1, width), width,
           rows * job.axes.extents[0] * width);
    }
    return job.load.areas[Area::tile];
  }
};

BRCTILE_DETAIL_END_KERNEL
