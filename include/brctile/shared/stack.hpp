#pragma once

#include <cstdint>

#include "geometry.hpp"

// A tile that is cut on two axes. It is a stack of rows, and a row lies together in the first
// output. In UB each row starts on a block, so the compute step also gets the padding between the
// rows. This file says where an operand's elements lie in such a tile, and in its stage.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The collapsed axes of one stacked tile.
struct Stack {
  const std::int64_t* dims;
  std::uint32_t rank;
  std::uint32_t first_row_axis;
  std::uint32_t row_granule;
  std::uint32_t held;  ///< A bit for each axis of which a full tile has several indices.
  std::uint32_t cut;   ///< A bit for each axis of which it has only some.
  std::uint32_t extents[max_collapsed_rank];

  [[nodiscard]] BRCTILE_DETAIL_SHARED std::uint32_t elems_in(std::uint32_t first_axis,
                                                             std::uint32_t end_axis) const {
    std::uint32_t elems = 1;
    for (std::uint32_t axis = first_axis; axis < end_axis; ++axis) {
      elems *= extents[axis];
    }
    return elems;
  }
  [[nodiscard]] BRCTILE_DETAIL_SHARED std::uint32_t rows() const {
    return elems_in(0, first_row_axis);
  }
  [[nodiscard]] BRCTILE_DETAIL_SHARED std::uint32_t pitch() const {
    return round_up(elems_in(first_row_axis, rank), row_granule);
  }
  /// What the compute step gets.
  [[nodiscard]] BRCTILE_DETAIL_SHARED std::uint32_t padded_elems() const {
    return rows() * pitch();
  }
};

/// The indices of an axis in a full tile, whether that is a stack or not.
BRCTILE_DETAIL_SHARED std::int64_t full_extent(const TileAxes& tile, const StackData& stored,
                                               std::uint32_t axis) {
  if (axis < tile.split_axis) {
    return stored.extent(static_cast<int>(axis));
  }
  return axis == tile.split_axis ? tile.full_rows : tile.dims[axis];
}

BRCTILE_DETAIL_SHARED Stack full_stack(const TileAxes& tile, const StackData& stored) {
  Stack stack{tile.dims, tile.rank, tile.rank - stored.row_axes, stored.row_granule, 0, 0, {}};
  for (std::uint32_t axis = 0; axis < tile.rank; ++axis) {
    const std::int64_t extent = full_extent(tile, stored, axis);
    stack.extents[axis] = static_cast<std::uint32_t>(extent);
    stack.held |= extent > 1 ? 1U << axis : 0;
    stack.cut |= extent < tile.dims[axis] ? 1U << axis : 0;
  }
  return stack;
}

// An operand may have three axes besides the collapsed ones.

/// The two elements of a pair.
inline constexpr std::uint32_t pair_axis = max_collapsed_rank;
/// The two words of an 8-byte element.
inline constexpr std::uint32_t word_axis = pair_axis + 1;
/// The pieces of the axis that a `Route` folds.
inline constexpr std::uint32_t piece_axis = word_axis + 1;
inline constexpr std::uint32_t max_box_rank = piece_axis + 1;

/// Axes that lie together in memory, innermost first.
struct Run {
  std::uint32_t set;
  std::uint32_t count;
  std::uint8_t axes[max_box_rank];

  BRCTILE_DETAIL_SHARED void add(std::uint32_t axis) {
    set |= 1U << axis;
    axes[count++] = static_cast<std::uint8_t>(axis);
  }
  [[nodiscard]] BRCTILE_DETAIL_SHARED bool has(std::uint32_t axis) const {
    return (set >> axis & 1) != 0;
  }
  [[nodiscard]] BRCTILE_DETAIL_SHARED Run innermost(std::uint32_t most_axes) const {
    Run start{};
    while (start.count < at_most(count, most_axes)) {
      start.add(axes[start.count]);
    }
    return start;
  }
  /// The run is not empty.
  [[nodiscard]] BRCTILE_DETAIL_SHARED std::uint32_t outermost() const { return axes[count - 1]; }
};

/// An operand's extents in one tile. They are 1 on the axes that it does not have.
struct Box {
  std::uint32_t extents[max_box_rank];

  [[nodiscard]] BRCTILE_DETAIL_SHARED std::uint32_t size_of(const Run& run) const {
    std::uint32_t size = 1;
    for (std::uint32_t i = 0; i < run.count; ++i) {
      size *= extents[run.axes[i]];
    }
    return size;
  }
};

/// Where a box lies in a buffer: as runs, each of which starts on a block.
struct Placement {
  Run run;
  std::uint32_t steps[max_box_rank];  ///< 0 on the axes along which it is broadcast.
  std::uint32_t size;

  /// Places the next axis around all that is placed so far.
  BRCTILE_DETAIL_SHARED void place(std::uint32_t axis, const Box& box) {
    steps[axis] = size;
    size *= box.extents[axis];
  }
};

/// One run alone, without padding.
BRCTILE_DETAIL_SHARED Placement placement_of(const Run& run, const Box& box) {
  Placement placement{run, {}, 1};
  for (std::uint32_t i = 0; i < run.count; ++i) {
    placement.place(run.axes[i], box);
  }
  return placement;
}

/// TransDataTo5HD takes a block from each of 16 runs at once. If the runs are an odd number of
/// blocks apart, those lie in 16 different banks of UB.
BRCTILE_DETAIL_SHARED std::uint32_t odd_pitch(std::uint32_t size, std::uint32_t per_block) {
  return (units_for(size, per_block) | 1) * per_block;
}

/// One input or output of a stacked tile.
struct StackedOperand {
  const Stack* stack;
  const std::int64_t* strides;
  std::uint8_t source_bytes;
  std::uint8_t tile_bytes;
  bool has_pairs;
  // `set_route` sets these.
  Route route;
  Run burst;  ///< What DMA moves without a gap.

  /// Whether the tile holds several of its elements along an axis.
  [[nodiscard]] BRCTILE_DETAIL_SHARED bool varies_on(std::uint32_t axis) const {
    return (stack->held >> axis & 1) != 0 && strides[axis] != 0;
  }

  [[nodiscard]] BRCTILE_DETAIL_SHARED Box box() const {
    Box made{};
    for (std::uint32_t axis = 0; axis < max_box_rank; ++axis) {
      made.extents[axis] = axis < stack->rank ? stack->extents[axis] : 1;
    }
    made.extents[pair_axis] = has_pairs ? 2 : 1;
    return made;
  }

  [[nodiscard]] BRCTILE_DETAIL_SHARED Run row() const {
    Run run{};
    for (std::uint32_t axis = stack->rank; axis-- > stack->first_row_axis;) {
      if ((stack->held >> axis & 1) != 0) {
        run.add(axis);
      }
    }
    return run;
  }

  /// The last axis on which it varies with this stride, or else the rank.
  [[nodiscard]] BRCTILE_DETAIL_SHARED std::uint32_t axis_with(std::int64_t stride) const {
    for (std::uint32_t axis = stack->rank; axis-- > 0;) {
      if (varies_on(axis) && strides[axis] == stride) {
        return axis;
      }
    }
    return stack->rank;
  }

  /// The longest run in global memory. It ends with the first axis that is cut, so a tail has the
  /// same axes in its runs as a full tile.
  [[nodiscard]] BRCTILE_DETAIL_SHARED Run longest_run() const {
    Run run{};
    std::int64_t next_stride = has_pairs ? 2 : 1;
    if (has_pairs) {
      run.add(pair_axis);
    }
    for (std::uint32_t axis = axis_with(next_stride); axis != stack->rank;
         axis = axis_with(next_stride)) {
      run.add(axis);
      if ((stack->cut >> axis & 1) != 0) {
        break;
      }
      next_stride *= stack->dims[axis];
    }
    return run;
  }

  BRCTILE_DETAIL_SHARED void set_route(const Route& chosen) {
    route = chosen;
    burst = longest_run().innermost(chosen.burst_axes);
  }

  /// Where the compute step has the elements. The two parts of pairs lie `part_elems` apart.
  [[nodiscard]] BRCTILE_DETAIL_SHARED Placement in_tile(std::uint32_t part_elems) const {
    const Box whole = box();
    Placement tile = placement_of(row(), whole);
    tile.size = stack->pitch();
    for (std::uint32_t axis = stack->first_row_axis; axis-- > 0;) {
      tile.place(axis, whole);
    }
    tile.steps[pair_axis] = has_pairs ? part_elems : 0;
    return tile;
  }

  /// Where DMA has them. If the route has no turns, the stage has the rows of the tile.
  [[nodiscard]] BRCTILE_DETAIL_SHARED Placement in_stage() const {
    const Box whole = box();
    Placement stage = placement_of(route.turns == 0 ? row() : burst, whole);
    stage.size = route.turns == 0
                     ? stack->pitch()
                     : odd_pitch(stage.size, block_bytes / at_most(source_bytes, tile_bytes));
    for (std::uint32_t axis = stack->rank; axis-- > 0;) {
      if (varies_on(axis) && !stage.run.has(axis)) {
        stage.place(axis, whole);
      }
    }
    return stage;
  }
};

/// The bursts of a stacked operand, as DMA sees them: `geometry` gets only the axes outside a
/// burst, and `stage_strides` their steps in the stage. Gives the elements of the stage.
BRCTILE_DETAIL_SHARED std::uint32_t describe_bursts(Geometry& geometry,
                                                    std::uint32_t* stage_strides,
                                                    const StackedOperand& operand) {
  const Stack& stack = *operand.stack;
  const Run& burst = operand.burst;
  const Placement stage = operand.in_stage();
  geometry.rank = 0;
  geometry.run_axes = 0;
  geometry.axis_starts = 0;
  geometry.run_elems = operand.box().size_of(burst);
  geometry.source_elems = geometry.run_elems;
  geometry.elems = stack.padded_elems();
  geometry.source_bytes = operand.source_bytes;
  geometry.tile_bytes = operand.tile_bytes;
  geometry.is_broadcast = false;
  for (std::uint32_t axis = stack.rank; axis-- > 0;) {
    if (!operand.varies_on(axis)) {
      geometry.is_broadcast = geometry.is_broadcast || (stack.held >> axis & 1) != 0;
    } else if (!burst.has(axis)) {
      geometry.extents[geometry.rank] = stack.extents[axis];
      geometry.strides[geometry.rank] = operand.strides[axis];
      stage_strides[geometry.rank++] = stage.steps[axis];
      geometry.source_elems *= stack.extents[axis];
    }
  }
  return stage.size;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
