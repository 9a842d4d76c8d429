#pragma once

#include <cstdint>

#include "../../shared/footprint.hpp"
#include "load/duplicate.hpp"
#include "position.hpp"

// One core's inputs and outputs, from tile to tile. The commonest kinds of input are handled here,
// without the loaders.

BRCTILE_DETAIL_BEGIN_KERNEL

BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE std::uint64_t number_of(Address address) {
  return reinterpret_cast<std::uint64_t>(address);
}

BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool are_apart(const Footprint& a, const Footprint& b,
                                                     PlanAxes extents) {
  return !overlap(a, b, extents) || BRCTILE_DETAIL_IN_SEPARATE_BUFFERS(a.address, b.address);
}

/// A tensor alternates between two buffers. The one that it switches to is free, because the loop
/// has already waited for the tile that last used it.
struct DoubleBuffer {
  Span current;
  std::uint16_t other_start;

  /// With one slot, both buffers are the same.
  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void start(Span first, std::uint32_t slots) {
    current = first;
    other_start = static_cast<std::uint16_t>(first.start + (slots - 1) * first.blocks);
  }

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE Span turn() {
    const std::uint16_t start = other_start;
    other_start = current.start;
    current.start = start;
    return current;
  }
};

enum class Supply : std::uint8_t {
  stream,    ///< Each tile is one stretch of global memory.
  value,     ///< One element, read once and kept in `Feed::value`.
  constant,  ///< One element, read once and spread over a tile.
  loader,    ///< Anything else.
  none,      ///< The plan has fewer inputs, or the input before this one supplies it.
};

struct Feed {
  Local<std::uint8_t> tile;                    ///< What the compute step reads.
  AscendC::GlobalTensor<std::uint8_t> source;  ///< For a stream.
  Address address;
  std::uint64_t value;
  DoubleBuffer buffers;  ///< What DMA writes.
  std::uint32_t width;   ///< Of an element of the tile.
  Supply supply;
};

struct Outlet {
  Local<std::uint8_t> tile;  ///< What the compute step writes.
  AscendC::GlobalTensor<std::uint8_t> target;
  DoubleBuffer buffers;
  std::uint32_t width;
};

/// What a `Tile` shows.
struct TileState {
  Ub* ub;
  const LayoutData* layout;
  Feed* feeds;
  Outlet* outlets;
  std::uint32_t inputs;
  std::uint32_t outputs;
  std::int64_t offset;
  std::uint32_t count;
  bool is_first;    ///< On this core.
  TilePlace* rows;  ///< Null unless the plan has whole rows.
};

/// Whether a plan with `count` inputs or outputs has this one. Every plan has the first.
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool is_planned(std::uint32_t index, std::uint32_t count) {
  return index == 0 || index < count;
}

/// `feed.address` is set. `buffer` is the first of `slots`.
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void start_stream(Feed& feed, Span buffer,
                                                        std::uint32_t slots, bool bypass_l2) {
  feed.supply = Supply::stream;
  feed.buffers.start(buffer, slots);
  point_at(feed.source, feed.address, bypass_l2);
}

/// For an input of one element, whose `address` and `width` are set. `Load::duplicate` spreads it
/// over `tile`.
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void start_one_value(Feed& feed, Ub& ub, Load load,
                                                           Span tile) {
  feed.supply = load == Load::scalar ? Supply::value : Supply::constant;
  feed.value = read_element(feed.address, 0, feed.width);
  if (load != Load::scalar) {
    feed.tile = tensor_at<std::uint8_t>(ub, tile);
    fill(feed.tile, feed.value, feed.width, tile.blocks * std::uint32_t{block_bytes});
  }
}

BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void start_outlet(Outlet& outlet, Address address,
                                                        const LayoutData& layout,
                                                        std::uint32_t index) {
  const std::uint16_t start = layout.output_bounds[index];
  outlet.buffers.start(
      Span{start, static_cast<std::uint16_t>((layout.output_bounds[index + 1] - start) >> 1)}, 2);
  outlet.width = layout.output_bytes[index];
  point_at(outlet.target, address, false);
}

/// Moves tiles that are one stretch of global memory. Only the length differs from call to call.
class Streamer {
 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): it needs the annotation.
  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE Streamer() {}

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void fetch(Feed& feed, Ub& ub, std::int64_t offset,
                                                   std::uint32_t count) {
    feed.tile = tensor_at<std::uint8_t>(ub, feed.buffers.turn());
    one_burst_.blockLen = count * feed.width;
    AscendC::DataCopyPad(feed.tile, feed.source[static_cast<std::uint64_t>(offset) * feed.width],
                         one_burst_, no_padding_);
  }

  BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void store(const Outlet& outlet, std::int64_t offset,
                                                   std::uint32_t count) {
    one_burst_.blockLen = count * outlet.width;
    AscendC::DataCopyPad(outlet.target[static_cast<std::uint64_t>(offset) * outlet.width],
                         outlet.tile, one_burst_);
  }

 private:
  AscendC::DataCopyExtParams one_burst_{1, 0, 0, 0, 0};
  AscendC::DataCopyPadExtParams<std::uint8_t> no_padding_{false, 0, 0, 0};
};

BRCTILE_DEVICE Span temporary_span(const LayoutData& layout, int index) {
  const std::uint16_t start = layout.temporary_bounds[index];
  return Span{start, static_cast<std::uint16_t>(layout.temporary_bounds[index + 1] - start)};
}

/// Moves on to the next tile of an output that has one axis of `elems` elements, and fetches the
/// streams. Before the first tile, `state.count` is 0.
template <std::uint32_t Feeds>
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE void fetch_along_one_axis(TileState& state,
                                                                Streamer& streamer,
                                                                std::int64_t elems,
                                                                std::int64_t tile_elems) {
  state.offset += state.count;
  state.count = static_cast<std::uint32_t>(elems - state.offset < tile_elems ? elems - state.offset
                                                                             : tile_elems);
  BRCTILE_DETAIL_UNROLL
  for (std::uint32_t i = 0; i < Feeds; ++i) {
    if (state.feeds[i].supply == Supply::stream) {
      streamer.fetch(state.feeds[i], *state.ub, state.offset, state.count);
    }
  }
}

BRCTILE_DETAIL_END_KERNEL
