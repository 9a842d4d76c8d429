#pragma once

#include <cstdint>

#include "../../base/annotation.hpp"
#include "../../base/arch.hpp"
#include "../../base/limits.hpp"

// What the forms of tiling data are made of. Users store these bytes, so the layouts and every
// enumerator's value are fixed.

BRCTILE_BEGIN_NAMESPACE

/// How an input reaches UB as a dense tile.
enum class Load : std::uint8_t {
  copy = 0,           ///< Not broadcast inside the tile: DataCopyPad.
  scalar = 1,         ///< One value for the whole launch; no buffer.
  nddma = 2,          ///< One DataCopy<T, 5>.
  nddma_loop = 3,     ///< The same for the inner five axes, in a loop over the rest.
  ub_dynamic = 4,     ///< The dynamic Broadcast.
  broadcast_api = 5,  ///< The static two-axis Broadcast.
  fill_copy = 6,      ///< (M,1): DataCopyPad fills a block per row, then Copy and GatherMask.
  duplicate = 7,      ///< One or two values: GetValue and Duplicate.
  row_copy = 8,       ///< (1,N): Copy the row, then GatherMask.
  block_copy = 9,     ///< Any rank: rows or Brcb blocks are copied into place, then GatherMask.
  gather = 10,        ///< Any rank: Gather through an offset table built once per core.
  span_gather = 11,   ///< A view whose rows overlap or nearly touch: one DataCopyPad, then Gather.
  weave = 12,         ///< Rows that repeat a short unit: Brcb, then GatherMask with a bit pattern.
  paired = 13,        ///< The odd elements of `Pairs`. They come with the even ones.
  transpose = 14,  ///< In a tile on two axes: TransDataTo5HD turns the runs, and Copy places them.
  indices = 15,    ///< A `RowIndex` that the formula does not compute with; no tile.
};

namespace detail {

inline constexpr const char* load_names[] = {
    "copy",      "scalar",    "nddma",     "nddma_loop", "ub_dynamic", "broadcast_api",
    "fill_copy", "duplicate", "row_copy",  "block_copy", "gather",     "span_gather",
    "weave",     "paired",    "transpose", "indices"};
inline constexpr unsigned load_count = sizeof load_names / sizeof load_names[0];

}  // namespace detail

/// For the host.
constexpr const char* name_of(Load load) {
  return static_cast<unsigned>(load) < detail::load_count
             ? detail::load_names[static_cast<int>(load)]
             : "unknown";
}

namespace detail {

/// A stretch of UB, in blocks.
struct Span {
  std::uint16_t start;
  std::uint16_t blocks;
};

/// The buffers that one input passes through. A load leaves those it does not need empty.
struct Area {
  enum Index : int {
    stage,     ///< What DMA writes; `slots` of them, back to back.
    prepared,  ///< The operator's intermediate result, laid out like the stage.
    tile,      ///< The expanded tile.
    table,     ///< Gather's offsets, or GatherMask's pattern.
    // Scratch, which all inputs share.
    wide_source,  ///< 8-bit elements as half, or each word of a longer unit as a block.
    blocks,       ///< One block filled with each source element or unit.
    padded,       ///< Rows that each start on a block; also a call's own scratch.
    wide_tile,    ///< The tile as half, before it is narrowed to 8 bits.
    count,
    first_scratch = wide_source,
  };
};

/// One input's load. "Fused axes" are the tile's axes after FuseAxis, innermost first.
struct LoadData {
  Span areas[Area::count];
  std::uint32_t pitch_elems;  ///< From one staged run to the next.
  std::uint32_t table_rows;   ///< Indices of the outermost fused axis that the table covers.
  std::uint16_t axis_starts;  ///< Bit a: collapsed axis a is the innermost of a fused axis.
  Load load;
  std::uint8_t source_bytes;  ///< Element size in global memory.
  std::uint8_t tile_bytes;    ///< Element size in the tile; differs for an intermediate result.
  std::uint8_t lane_bytes;    ///< The unit that vector calls move; 1 goes through half.
  std::uint8_t run_axes;      ///< Fused axes that are staged without padding.
  std::uint8_t slots;
};

/// How `Load::transpose` gets from one order of the axes to the other. load/transpose.hpp has the
/// terms.
struct Route {
  std::uint16_t fold_size;  ///< Indices in one piece of `fold_axis`; 0 if no axis is folded.
  std::uint8_t fold_axis;
  std::uint8_t turns;
  std::uint16_t burst_axes;  ///< One burst of DMA covers this many axes.
};

/// What a tile on two axes holds besides `ub_former` and the later axes. stack.hpp has the terms.
/// It is all zeros for any other tile.
struct StackData {
  std::uint16_t extents[max_collapsed_rank - 1];  ///< On the axes before `ub_split_axis`.
  std::uint8_t row_axes;                          ///< This many of the last axes make a row.
  std::uint8_t row_granule;                       ///< A row is padded to a multiple of this.

  [[nodiscard]] BRCTILE_DETAIL_SHARED bool exists() const { return row_axes != 0; }
  /// The indices that any tile has of an axis before `ub_split_axis`.
  [[nodiscard]] BRCTILE_DETAIL_SHARED std::int64_t extent(int axis) const {
    return extents[axis] == 0 ? 1 : extents[axis];
  }
};

BRCTILE_DETAIL_SHARED bool has_intermediate(const LoadData& load) {
  return load.areas[Area::prepared].blocks != 0;
}

/// Where the tiles of an input's intermediate results lie.
BRCTILE_DETAIL_SHARED Span tiles_of(const LoadData& load) {
  return load.areas[load.load == Load::copy ? Area::prepared : Area::tile];
}

/// Where the operator's own buffers lie: buffer i is blocks bounds[i] to bounds[i + 1].
struct LayoutData {
  std::uint16_t output_bounds[max_outputs + 1];  ///< Each holds two slots.
  std::uint16_t temporary_bounds[max_temporaries + 1];
  std::uint8_t output_bytes[max_outputs];
  std::uint16_t total_blocks;
  Arch arch;
  std::uint8_t outputs;
  std::uint8_t temporaries;
  std::uint8_t keep_tiles;   ///< 1: an input that did not move is not loaded again.
  std::uint8_t bypasses_l2;  ///< 1: inputs that are read only once bypass the L2 cache.
};

}  // namespace detail

namespace device {

inline constexpr std::uint16_t tiling_format = 3;

/// Which tiles there are and which core takes them: all that `TileCursor` needs.
/// The fields mean what they do in `Plan`.
template <int Inputs>
struct TileWalk {
  static_assert(Inputs >= 1 && Inputs <= max_inputs, "an operator has 1 to 16 inputs");

  std::uint16_t format;
  std::uint8_t inputs;
  std::uint8_t rank;
  std::uint8_t ub_split_axis;
  std::uint8_t loop_order[max_collapsed_rank];  ///< Axes 0 to ub_split_axis, fastest first.
  std::uint16_t formula;   ///< A hash of the formula and its types; 0 if there is no formula.
  std::int64_t ub_former;  ///< At most the axis's extent.
  std::int64_t ub_outer;
  std::int64_t fused_product;
  std::int64_t block_former;
  std::int64_t dims[max_collapsed_rank];
  std::int64_t strides[Inputs][max_collapsed_rank];
};

}  // namespace device

BRCTILE_END_NAMESPACE
