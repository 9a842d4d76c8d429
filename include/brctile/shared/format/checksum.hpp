#pragma once

#include <cstdint>

#include "general.hpp"

// A damaged field may agree with all the others, and then no rule can tell. So general tiling data
// has a checksum. It leaves out only the fields that `TilingRules` works out from the others, and
// the formula's hash, which the kernel compares.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

class Checksum {
  /// The factor is odd, so a change of any one number changes the 64-bit sum.
  template <class... Numbers>
  constexpr void add(Numbers... numbers) {
    ((sum_ = (sum_ + static_cast<std::uint64_t>(numbers)) * 0x9E3779B97F4A7C15), ...);
  }

 public:
  constexpr explicit Checksum(const TilingView& tiling) {
    add_walk(*tiling.walk);
    add_layout(*tiling.layout);
    for (std::uint32_t i = 0; i < tiling.operand_count(); ++i) {
      const OperandData& operand = tiling.operands[i];
      add(operand.start, static_cast<int>(operand.origin));
      for (std::uint32_t axis = 0; axis < tiling.walk->rank; ++axis) {
        add(operand.strides[axis]);
      }
      if (operand.steps.slots != 0) {  // A dense output has no steps.
        add_steps(operand.steps);
      }
    }
    if (tiling.walk->entry_shift != 0) {
      add_lookups(tiling);
    }
    if (tiling.walk->stack.exists()) {
      add_stack(tiling);
    }
  }

  [[nodiscard]] constexpr std::uint32_t value() const {
    return static_cast<std::uint32_t>(sum_ >> 32);
  }

 private:
  constexpr void add_walk(const WalkData& walk) {
    add(walk.inputs, walk.has_parts, walk.ub_split_axis, walk.ub_former, walk.block_former);
    for (std::uint32_t axis = 0; axis < walk.rank; ++axis) {
      add(walk.dims[axis], walk.loop_order[axis]);
    }
  }

  constexpr void add_stack(const TilingView& tiling) {
    const StackData& stack = tiling.walk->stack;
    add(stack.row_axes, stack.row_granule);
    for (const std::uint16_t extent : stack.extents) {
      add(extent);
    }
    for (std::uint32_t i = 0; i < tiling.operand_count(); ++i) {
      const Route& route = tiling.operands[i].route;
      add(route.fold_size, route.fold_axis, route.turns, route.burst_axes);
    }
    if (tiling.walk->row_passes != 0) {
      add(tiling.walk->row_passes);
    }
  }

  constexpr void add_lookups(const TilingView& tiling) {
    add(tiling.walk->entry_shift, tiling.walk->index_list.start, tiling.walk->index_list.blocks);
    for (std::uint32_t i = 0; i < tiling.operand_count(); ++i) {
      const OperandData& operand = tiling.operands[i];
      add(operand.looked_up_by, operand.entries.value(), operand.entry_stride.value());
    }
  }

  constexpr void add_layout(const LayoutData& layout) {
    add(layout.total_blocks, layout.arch, layout.keep_tiles, layout.bypasses_l2,
        layout.temporaries);
    for (std::uint32_t i = 0; i < layout.outputs; ++i) {
      add(layout.output_bounds[i + 1], layout.output_bytes[i]);
    }
    for (std::uint32_t i = 0; i <= layout.temporaries; ++i) {
      add(layout.temporary_bounds[i]);
    }
  }

  constexpr void add_steps(const LoadData& steps) {
    for (std::uint32_t area = 0; area < Area::count; area += 2) {
      const Span* two = steps.areas + area;
      add(std::uint64_t{two[0].start} | std::uint64_t{two[0].blocks} << 16 |
          std::uint64_t{two[1].start} << 32 | std::uint64_t{two[1].blocks} << 48);
    }
    add(steps.load, steps.table_rows, steps.source_bytes, steps.tile_bytes, steps.slots);
  }

  std::uint64_t sum_ = 0;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
