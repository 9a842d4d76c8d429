#pragma once

#include <cstdint>

#include "load/duplicate.hpp"

// One core's inputs, from tile to tile. The commonest kinds are handled here, without the loaders.

BRCTILE_DETAIL_BEGIN_KERNEL

enum class Supply : std::uint8_t {
  stream,    ///< Each tile is one stretch of global memory.
  value,     ///< One element, read once and kept in `Feed::value`.
  constant,  ///< One element, read once and spread over a tile.
  loader,    ///< Anything else.
};

struct Feed {
  Address address;
  std::uint64_t value;
  std::int64_t held_offset;  ///< Of what is in UB; -1 before the first load.
  std::int64_t held_rows;
  Span tile;  ///< What the compute step reads.
  /// An input alternates between two buffers, whose starts add up to this. The one that it switches
  /// to is free, because the loop has already waited for the tile that last read it.
  std::uint16_t sum_of_starts;
  std::uint8_t width;  ///< Of an element of the tile.
  Supply supply;
  bool bypass_l2;
};

BRCTILE_DEVICE std::uint16_t sum_of_starts(Span first, std::uint32_t slots) {
  return static_cast<std::uint16_t>(2 * first.start + (slots - 1) * first.blocks);
}

BRCTILE_DEVICE void switch_buffer(Span& buffer, std::uint16_t sum) {
  buffer.start = static_cast<std::uint16_t>(sum - buffer.start);
}

/// `feed.address` is set. `buffer` is the first of `slots`.
BRCTILE_DEVICE void start_feed(Feed& feed, Ub& ub, Supply supply, Span buffer, std::uint32_t slots,
                               std::uint8_t width) {
  feed.held_offset = -1;
  feed.held_rows = 0;
  feed.tile = buffer;
  feed.sum_of_starts = sum_of_starts(buffer, slots);
  feed.width = width;
  feed.supply = supply;
  if (supply == Supply::value || supply == Supply::constant) {
    feed.value = read_element(feed.address, 0, width);
  }
  if (supply == Supply::constant) {
    fill(ub, buffer, feed.value, width, buffer.blocks * std::uint32_t{block_bytes});
  }
}

BRCTILE_DEVICE void stream_in(Feed& feed, Ub& ub, std::int64_t offset, std::uint32_t count) {
  switch_buffer(feed.tile, feed.sum_of_starts);
  const AscendC::DataCopyExtParams params{1, count * feed.width, 0, 0, 0};
  const AscendC::DataCopyPadExtParams<std::uint8_t> no_padding{false, 0, 0, 0};
  AscendC::DataCopyPad(
      tensor_at<std::uint8_t>(ub, feed.tile),
      global_at<std::uint8_t>(feed.address,
                              feed.bypass_l2)[static_cast<std::uint64_t>(offset) * feed.width],
      params, no_padding);
}

BRCTILE_DEVICE Span output_span(const LayoutData& layout, int index, int slot) {
  const int start = layout.output_bounds[index];
  const int blocks = (layout.output_bounds[index + 1] - start) >> 1;
  return Span{static_cast<std::uint16_t>(start + slot * blocks),
              static_cast<std::uint16_t>(blocks)};
}

BRCTILE_DEVICE Span temporary_span(const LayoutData& layout, int index) {
  const std::uint16_t start = layout.temporary_bounds[index];
  return Span{start, static_cast<std::uint16_t>(layout.temporary_bounds[index + 1] - start)};
}

/// What a `Tile` shows.
struct TileState {
  Ub* ub;
  const LayoutData* layout;
  const Feed* feeds;
  int inputs;
  int slot;
  std::int32_t count;
  std::int64_t offset;
  bool is_first;  ///< On this core.
};

BRCTILE_DETAIL_END_KERNEL
