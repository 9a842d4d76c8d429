#pragma once

#include <cstdint>

#include "../../base/arithmetic.hpp"
#include "../../base/roles.hpp"
#include "tiles.hpp"

// The general form of tiling data, which holds any plan. An operand is what the compute step reads
// or writes as one tile: a whole tensor, one part of a tensor, or an index.
//
// Each `room` is 0. A later release may give it a meaning in which 0 stands for today's behaviour,
// and so needs no new format.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Where the kernel gets an operand's address.
enum class Origin : std::uint8_t {
  next_tensor,  ///< A whole tensor, or its first part.
  same_tensor,  ///< The second part of the tensor before it.
  index,        ///< A position, which has no address.
};

/// A number below 2^48, from its low digits up.
struct Uint48 {
  std::uint16_t digits[3];

  [[nodiscard]] BRCTILE_DETAIL_SHARED std::int64_t value() const {
    return std::int64_t{digits[0]} | std::int64_t{digits[1]} << 16 | std::int64_t{digits[2]} << 32;
  }
};

constexpr Uint48 as_uint48(std::int64_t number) {
  return {{static_cast<std::uint16_t>(number), static_cast<std::uint16_t>(number >> 16),
           static_cast<std::uint16_t>(number >> 32)}};
}

/// All that the kernel knows of one input or one output.
struct OperandData {
  std::int64_t start;  ///< Elements from the tensor's address to the operand's first.
  std::int64_t strides[max_collapsed_rank];
  /// An input's load. An output that is a view has a store, which is a load run backwards: DMA
  /// reads the stage. With `Load::copy` the compute step writes the stage itself. With
  /// `Load::gather` or `Load::transpose` it writes the tile, and vector calls fill the stage.
  LoadData steps;
  Origin origin;
  std::uint8_t has_store;  ///< 1 for an output that has `steps`, and no buffers in `LayoutData`.
  Route route;
  std::uint8_t is_per_row;  ///< 1 for an output that has one element for each row.
  // These three are 0 unless the operand's entries are looked up; see shared/lookup.hpp.
  std::uint8_t looked_up_by;  ///< The input that has its indices, plus 1.
  Uint48 entries;
  Uint48 entry_stride;
  std::uint8_t room[2];
};

/// Which tiles there are, and which core takes them. The fields mean what they do in `TileWalk`.
struct WalkData {
  std::uint16_t format;
  std::uint8_t inputs;
  std::uint8_t rank;
  std::uint8_t ub_split_axis;
  std::uint8_t loop_order[max_collapsed_rank];
  std::uint16_t formula;
  std::int64_t ub_former;
  std::int64_t ub_outer;
  std::int64_t fused_product;
  std::int64_t block_former;
  std::int64_t dims[max_collapsed_rank];
  std::uint32_t checksum;   ///< checksum.hpp says what it covers. The kernel does not read it.
  std::uint8_t has_parts;   ///< 1 for a formula with parts, an `Index` or a `RowIndex`.
  std::uint8_t has_stores;  ///< 1 if some output has a store.
  StackData stack;
  /// Not 0 if the compute step needs whole rows. If the tiles cut the last axis, a core goes this
  /// many times through the tiles of each row.
  std::uint8_t row_passes;
  /// For a plan with lookups: a table's stride of 2^`entry_shift` leads to its next index.
  std::uint8_t entry_shift;
  Span index_list;  ///< The buffer for the indices of one tile.
  std::uint8_t room[2];

  /// The tiles that one row is cut into, for a compute step that needs whole rows.
  [[nodiscard]] BRCTILE_DETAIL_SHARED std::int64_t row_pieces() const {
    return row_passes != 0 && ub_split_axis + 1 == rank ? ub_outer : 1;
  }
};

}  // namespace detail

namespace device {

/// Any plan of up to `Inputs` inputs and `Outputs` outputs. Each part of a tensor, and each index,
/// counts as one.
template <int Inputs, int Outputs>
struct ViewTilingData {
  static_assert(Inputs >= 1 && Inputs <= max_inputs, "an operator has 1 to 16 inputs");
  static_assert(Outputs >= 1 && Outputs <= max_outputs, "an operator has 1 to 4 outputs");

  detail::WalkData walk;
  detail::LayoutData layout;
  /// The plan's inputs come first, and its outputs follow directly. So a record lies at the same
  /// place, whatever `Inputs` and `Outputs` are.
  detail::OperandData operands[Inputs + Outputs];
};

/// The same, with room for any number of outputs.
template <int Inputs>
using TilingData = ViewTilingData<Inputs, max_outputs>;

/// The same, with room for exactly the operands of a formula. A formula with a mistake has no
/// operands. It gets room for one input and one output, so that the assertions above do not add a
/// second error to the one that names the mistake.
template <auto Formula>
using TilingFor = ViewTilingData<detail::larger(detail::StepOf<Formula>::outline.inputs, 1),
                                 detail::larger(detail::StepOf<Formula>::outline.outputs, 1)>;

}  // namespace device

namespace detail {

/// General tiling data of any size.
struct TilingView {
  const WalkData* walk;
  const LayoutData* layout;
  const OperandData* operands;

  [[nodiscard]] BRCTILE_DETAIL_SHARED const OperandData& output(std::uint32_t index) const {
    return operands[walk->inputs + index];
  }
  [[nodiscard]] BRCTILE_DETAIL_SHARED std::uint32_t operand_count() const {
    return std::uint32_t{walk->inputs} + layout->outputs;
  }
  /// Whether an operand's steps move whole pairs, for itself and for the next operand.
  [[nodiscard]] BRCTILE_DETAIL_SHARED bool moves_pairs(std::uint32_t operand) const {
    return operand + 1 < operand_count() && operands[operand + 1].steps.load == Load::paired;
  }
};

template <int Inputs, int Outputs>
BRCTILE_DETAIL_SHARED TilingView view_of(const device::ViewTilingData<Inputs, Outputs>& tiling) {
  return {&tiling.walk, &tiling.layout, tiling.operands};
}

}  // namespace detail
BRCTILE_END_NAMESPACE
