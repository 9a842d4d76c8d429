#pragma once

#include <cstdint>

#include "geometry.hpp"

// A tile of whole rows is a stack whose row is the last axis alone. A formula's row may be too long
// for UB. The tile is then one piece of a row, and the row is read once for each *pass*.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The floats in one repeat. A formula's rows are padded to a multiple of this, so that no repeat
/// of a call, and no turn of a register loop, has elements of two rows.
inline constexpr std::uint32_t repeat_floats = repeat_bytes / 4;

/// The same tile in an output that has one element for each row.
BRCTILE_DETAIL_SHARED TileAxes without_row(const TileAxes& tile) {
  const std::uint32_t rank = tile.rank - 1;
  if (tile.split_axis == rank) {
    return {tile.dims, rank, rank - 1, 1, 1};
  }
  return {tile.dims, rank, tile.split_axis, tile.full_rows, tile.rows};
}

/// What a formula with rows keeps in its last temporary, in this order. All counts are in blocks.
struct RowSpace {
  /// For each of the program's small buffers, which holds up to 8 bytes for each row.
  std::uint32_t value_blocks;
  /// A reduction goes to and fro between two buffers, and each step leaves an eighth of the floats.
  std::uint32_t scratch_blocks[2];
  /// For each reduction of a row in pieces. One repeat collects the results of 64 pieces, the next
  /// those of 64 such repeats, and so on.
  std::uint32_t carry_blocks;

  [[nodiscard]] BRCTILE_DETAIL_SHARED std::uint32_t blocks(std::uint32_t small_buffers,
                                                           std::uint32_t reductions) const {
    return small_buffers * value_blocks + scratch_blocks[0] + scratch_blocks[1] +
           reductions * carry_blocks;
  }
};

/// For tiles of `rows` rows that lie `pitch` elements apart. A whole row is one piece.
BRCTILE_DETAIL_SHARED RowSpace row_space(std::uint32_t rows, std::uint32_t pitch,
                                         std::int64_t pieces) {
  constexpr std::uint32_t repeat = repeat_bytes / block_bytes;
  RowSpace space{round_up(8 * rows, repeat_bytes) / block_bytes,
                 {round_up(rows * units_for(pitch, repeat_floats), repeat),
                  round_up(rows * units_for(pitch, 8 * repeat_floats), repeat)},
                 0};
  for (std::int64_t left = pieces; left > 1; left = (left - 1) / repeat_floats + 1) {
    space.carry_blocks += repeat;
  }
  return space;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
