#pragma once

#include <cstdint>

#include "ascendc.hpp"
// The vendor's header comes first.
#include "../cursor.hpp"

BRCTILE_DETAIL_BEGIN_KERNEL

struct RowFrame;

/// What a kernel has the code for, besides the loads and the stores. Only a formula needs any of
/// it.
template <bool Parts = false, bool Rows = false, bool Lookups = false>
struct Extras {
  static constexpr bool parts = Parts;  ///< And indices.
  static constexpr bool rows = Rows;
  static constexpr bool lookups = Lookups;
};

/// Where a core is among stacked tiles. Other tiles do not set it.
struct TilePlace {
  Stack stack;          ///< The current tile.
  std::uint32_t tails;  ///< A bit for each axis on which it is shorter than a full one.
  // The rest is for a formula with rows. A whole row has one piece and one pass.
  std::int64_t piece;
  std::int64_t pieces;
  std::uint32_t pass;
  std::uint32_t passes;
  const BitSet* idle_passes;  ///< For each input: the passes that do not read it.
  const RowFrame* frame;      ///< What the formula's steps know of the rows.

  /// Whether the row is in pieces, and the current pass is one of `set`.
  [[nodiscard]] BRCTILE_DEVICE bool is_in(BitSet set) const {
    return pieces != 1 && has(set, pass);
  }

  /// An output is complete in the last pass, and one per row only after the last piece.
  [[nodiscard]] BRCTILE_DEVICE bool completes(const OperandData& output) const {
    return pass + 1 == passes && (output.is_per_row == 0 || piece + 1 == pieces);
  }
};

/// Where a core is in its walk. The walker moves it, and the stores follow it.
template <int Inputs>
struct Position : TilePlace {
  Cursor<Inputs> cursor;
};

BRCTILE_DETAIL_END_KERNEL
