#pragma once

#include <cstdint>

#include "../load/table.hpp"
#include "../lookup.hpp"
#include "../rows.hpp"
#include "../store.hpp"
#include "general.hpp"
#include "one_axis.hpp"

// What the kernel takes for granted in tiling data. `read_tiling`, `replan` and the simulator test
// these rules. A device does not, because they would cost it time on every launch.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// A field that lies outside the range which the other fields leave for it.
struct Damage {
  const char* field = "";
  std::int64_t found = 0;
  std::int64_t low = 0;
  std::int64_t high = 0;

  [[nodiscard]] constexpr bool exists() const { return found < low || found > high; }
};

/// Each rule gives false if it is broken, and may rely on the rules before it.
class Rule {
 public:
  [[nodiscard]] constexpr const Damage& damage() const { return damage_; }

 protected:
  constexpr bool within(const char* field, std::int64_t value, std::int64_t low,
                        std::int64_t high) {
    damage_ = {field, value, low, high};
    return !damage_.exists();
  }
  constexpr bool equals(const char* field, std::int64_t value, std::int64_t expected) {
    return within(field, value, expected, expected);
  }
  constexpr bool is_width(const char* field, std::int64_t bytes) {
    return within(field, bytes, 1, 8) && equals(field, bytes, bytes & -bytes);
  }

 private:
  Damage damage_{};
};

/// What a load relies on besides its buffers.
constexpr bool suits(const LoadData& load, const Geometry& geometry) {
  const bool has_table = load.areas[Area::table].blocks != 0;
  switch (load.load) {
    case Load::copy:
      return !geometry.is_broadcast && staging_of(geometry, load.load).is_dense();
    case Load::scalar:
      return !has_intermediate(load) && geometry.source_elems == 1;
    case Load::duplicate:
      return !has_intermediate(load) && geometry.source_elems <= 2 && geometry.rank <= 2;
    case Load::nddma:
      return geometry.rank <= nddma_rank;
    case Load::nddma_loop:
      return geometry.rank > nddma_rank;
    case Load::broadcast_api:
    case Load::row_copy:
      return geometry.rank == 2 && !has_table;
    case Load::fill_copy:
      return geometry.rank == 2 && !has_table && (load.source_bytes == 2 || load.source_bytes == 4);
    case Load::block_copy: {  // Its pattern covers short rows only.
      const Lanes lanes = lanes_of(geometry, load.load);
      return !has_table || rows_of(geometry, load.load).elems * lanes.elem_bytes < 16 * block_bytes;
    }
    case Load::weave:
      return can_weave(geometry);
    case Load::span_gather:
      return reach_of(geometry) <= max_kernel_ub_bytes;
    default:
      return true;
  }
}

constexpr std::int64_t tile_elems_of(const WalkData& walk) {
  if (walk.stack.exists()) {
    return full_stack(full_tile(walk), walk.stack).padded_elems();
  }
  std::int64_t elems = walk.ub_former;
  for (int axis = walk.ub_split_axis + 1; axis < walk.rank; ++axis) {
    elems *= walk.dims[axis];
  }
  return elems;
}

/// An operand's geometry in a full tile.
constexpr Geometry geometry_of(const TilingView& tiling, std::uint32_t index) {
  const OperandData& operand = tiling.operands[index];
  Geometry geometry{};
  if (operand.is_per_row != 0) {
    fuse_axes_into(geometry, without_row(full_tile(*tiling.walk)), operand.strides,
                   operand.steps.source_bytes, operand.steps.tile_bytes);
  } else if (tiling.moves_pairs(index)) {
    fuse_pairs_into(geometry, full_tile(*tiling.walk), operand.strides, operand.steps.tile_bytes);
  } else {
    fuse_axes_into(geometry, full_tile(*tiling.walk), operand.strides, operand.steps.source_bytes,
                   operand.steps.tile_bytes);
  }
  return geometry;
}

constexpr StackedOperand stacked_operand(const TilingView& tiling, std::uint32_t index,
                                         const Stack& stack) {
  const OperandData& operand = tiling.operands[index];
  StackedOperand stacked{&stack,
                         operand.strides,
                         operand.steps.source_bytes,
                         operand.steps.tile_bytes,
                         tiling.moves_pairs(index),
                         {},
                         {}};
  stacked.set_route(operand.route);
  return stacked;
}

/// Whether the route leads from one side of a full tile's passage to the other.
constexpr bool has_sound_route(const StackedOperand& operand, bool is_store) {
  const Route& route = operand.route;
  if (route.turns == 0) {
    return route.fold_size == 0 && stages_rows(operand);
  }
  const Passage passage = unfolded_passage(operand, is_store, block_bytes);
  if (route.turns == 1 && (passage.from.run.set & passage.to.run.set) != 0) {
    return false;
  }
  if (route.fold_size == 0) {
    return true;
  }
  const std::uint32_t granule = fold_granule(passage, route.fold_axis);
  return granule != 0 && route.fold_size % granule == 0 &&
         route.fold_size < passage.box.extents[route.fold_axis];
}

class TilingRules : public Rule {
 public:
  template <int Inputs>
  constexpr bool accept(const device::TileWalk<Inputs>& walk) {
    bool sound = sound_tiles(walk, Inputs, StackData{});
    for (int i = 0; sound && i < Inputs; ++i) {
      sound = sound_strides(walk.strides[i], full_tile(walk), 0);
    }
    return sound;
  }

  template <int Inputs, int Outputs>
  constexpr bool accept(const device::ViewTilingData<Inputs, Outputs>& tiling) {
    return sound_general(view_of(tiling), Inputs, Outputs);
  }

  template <int Inputs>
  constexpr bool accept(const device::OneAxisTilingData<Inputs>& tiling) {
    if (!equals("the format", tiling.format, device::one_axis_format) ||
        !sound_counts(tiling.layout, max_outputs) ||
        !within("elems", tiling.elems, 0, INT64_MAX / 8)) {
      return false;
    }
    if (tiling.elems == 0) {
      return true;
    }
    bool sound = within("tile_elems", tiling.tile_elems, 1, tiling.elems) &&
                 within("core_elems", tiling.core_elems, tiling.tile_elems, tiling.elems) &&
                 (tiling.core_elems == tiling.elems ||
                  equals("core_elems % tile_elems", tiling.core_elems % tiling.tile_elems, 0)) &&
                 sound_buffers(tiling.layout, tiling.tile_elems, 0);
    for (int i = 0; sound && i < Inputs; ++i) {
      const OneAxisInput& input = tiling.inputs[i];
      if (i > 0 && (input.bytes == 0 || tiling.inputs[i - 1].bytes == 0)) {
        sound = equals("the element size of an input after the last", input.bytes, 0);
      } else {
        sound = sound_one_axis_input(input, tiling.layout);
      }
    }
    return sound;
  }

 private:
  /// `Walk` is a `TileWalk` or a `WalkData`.
  template <class Walk>
  constexpr bool sound_tiles(const Walk& walk, int most_inputs, const StackData& stack) {
    if (!equals("the format", walk.format, device::tiling_format) ||
        !within("the number of inputs", walk.inputs, 1, most_inputs) ||
        !within("rank", walk.rank, 1, max_collapsed_rank) ||
        !within("ub_split_axis", walk.ub_split_axis, 0, walk.rank - 1)) {
      return false;
    }
    if (walk.rank == 1 && walk.dims[0] == 0) {
      return equals("fused_product", walk.fused_product, 0);
    }
    std::int64_t elems = 1;
    for (int axis = 0; axis < walk.rank; ++axis) {
      if (!within("an extent", walk.dims[axis], 1, INT64_MAX / elems)) {
        return false;
      }
      elems *= walk.dims[axis];
    }
    std::int64_t outer = 1;
    unsigned axes_in_loop = 0;
    for (int axis = 0; axis <= walk.ub_split_axis; ++axis) {
      if (!within("loop_order", walk.loop_order[axis], 0, walk.ub_split_axis)) {
        return false;
      }
      axes_in_loop |= 1U << walk.loop_order[axis];
      outer *= axis < walk.ub_split_axis ? (walk.dims[axis] - 1) / stack.extent(axis) + 1 : 1;
    }
    const std::int64_t extent = walk.dims[walk.ub_split_axis];
    return equals("the set of axes in loop_order", axes_in_loop, (2U << walk.ub_split_axis) - 1) &&
           within("ub_former", walk.ub_former, 1, extent) &&
           equals("ub_outer", walk.ub_outer, (extent - 1) / walk.ub_former + 1) &&
           equals("fused_product", walk.fused_product, outer * walk.ub_outer) &&
           within("block_former", walk.block_former, 1, walk.fused_product);
  }

  /// A stack is bounded by UB, so that its sizes fit 32 bits.
  constexpr bool sound_stack(const WalkData& walk) {
    const StackData& stack = walk.stack;
    const bool exists = stack.exists();
    const int most_row_axes = walk.rank > 1 ? walk.rank - walk.ub_split_axis : 0;
    bool sound =
        within("a stack's row_axes", stack.row_axes, 0, most_row_axes) &&
        within("a stack's row_granule", stack.row_granule, exists ? 1 : 0,
               exists ? repeat_floats : 0) &&
        equals("a stack's row_granule", stack.row_granule, stack.row_granule & -stack.row_granule);
    std::int64_t room = max_kernel_ub_bytes;
    for (int axis = 0; sound && axis < max_collapsed_rank; ++axis) {
      if (exists && axis < walk.rank) {
        const std::int64_t extent = full_extent(full_tile(walk), stack, axis);
        sound = within("a stack's extent", extent, 1, smaller(walk.dims[axis], room));
        room /= extent;
      }
      if (sound && axis < max_collapsed_rank - 1 && !(exists && axis < walk.ub_split_axis)) {
        sound = equals("a stack's extent", stack.extents[axis], 0);
      }
    }
    return sound;
  }

  /// After `sound_stack`, for a plan that has tiles. A row's pieces follow each other on one core.
  constexpr bool sound_rows(const WalkData& walk) {
    if (walk.row_passes == 0) {
      return true;
    }
    if (!equals("a stack's row_axes", walk.stack.row_axes, 1)) {
      return false;
    }
    for (int axis = 0; axis < walk.ub_split_axis; ++axis) {
      if (!equals("a stack's extent", walk.stack.extent(axis), 1)) {
        return false;
      }
    }
    if (walk.ub_split_axis + 1 != walk.rank) {
      return equals("row_passes", walk.row_passes, 1);
    }
    return within("row_passes", walk.row_passes, 1, max_temporaries + 1) &&
           within("whether a formula takes the pieces", walk.formula, 1, UINT16_MAX) &&
           within("a piece's length", walk.ub_former, repeat_floats,
                  walk.dims[walk.rank - 1] - 1) &&
           equals("a piece's length", walk.ub_former, walk.ub_former & -walk.ub_former) &&
           equals("loop_order", walk.loop_order[0], walk.ub_split_axis) &&
           equals("block_former % ub_outer", walk.block_former % walk.ub_outer, 0);
  }

  /// No offset overflows.
  constexpr bool sound_strides(const std::int64_t* strides, const TileAxes& tile,
                               std::int64_t least, std::int64_t width = 1) {
    std::int64_t left = INT64_MAX / width;
    for (std::uint32_t axis = 0; axis < tile.rank; ++axis) {
      const std::int64_t steps = tile.dims[axis] > 1 ? tile.dims[axis] - 1 : 1;
      if (!within("a stride", strides[axis], least, left / steps)) {
        return false;
      }
      left -= strides[axis] * steps;
    }
    return true;
  }

  constexpr bool sound_counts(const LayoutData& layout, int most_outputs) {
    const auto arch = static_cast<int>(layout.arch);
    return (layout.arch == Arch::dav_3510 || equals("arch", arch, 2201)) &&
           within("the number of outputs", layout.outputs, 1, most_outputs) &&
           within("the number of temporaries", layout.temporaries, 0, max_temporaries) &&
           within("keep_tiles", layout.keep_tiles, 0, 1) &&
           within("bypasses_l2", layout.bypasses_l2, 0, 1);
  }

  /// The outputs in `with_stores` have their buffers elsewhere.
  constexpr bool sound_buffers(const LayoutData& layout, std::int64_t tile_elems,
                               unsigned with_stores) {
    const int end = layout.total_blocks;
    bool sound = within("total_blocks", end, 1, max_kernel_ub_bytes / block_bytes) &&
                 within("a tile's element count", tile_elems, 1, std::int64_t{end} * block_bytes);
    for (int i = 0; sound && i < layout.outputs; ++i) {
      const std::int64_t slots = (with_stores >> i & 1) != 0 ? 0 : 2;
      const std::int64_t blocks = (tile_elems * layout.output_bytes[i] - 1) / block_bytes + 1;
      sound = is_width("an output's element size", layout.output_bytes[i]) &&
              within("the end of an output's buffers", layout.output_bounds[i + 1],
                     layout.output_bounds[i] + slots * blocks, end);
    }
    for (int i = 0; sound && i < layout.temporaries; ++i) {
      const int start = layout.temporary_bounds[i];
      sound = within("a temporary's start", start, layout.output_bounds[layout.outputs], end) &&
              within("a temporary's end", layout.temporary_bounds[i + 1], start + 1, end);
    }
    return sound;
  }

  constexpr bool sound_span(Span span, int slots, const LayoutData& layout) {
    return within("the end of an operand's buffer", span.start + slots * span.blocks, 0,
                  layout.total_blocks);
  }

  constexpr bool sound_one_axis_input(const OneAxisInput& input, const LayoutData& layout) {
    return (input.load == Load::duplicate ||
            within("load", static_cast<int>(input.load), 0, static_cast<int>(Load::scalar))) &&
           is_width("an input's element size", input.bytes) && within("slots", input.slots, 1, 2) &&
           sound_span(input.buffer, input.slots, layout);
  }

  constexpr bool sound_general(const TilingView& tiling, int most_inputs, int most_outputs) {
    const WalkData& walk = *tiling.walk;
    if (!sound_tiles(walk, most_inputs, walk.stack) || !sound_stack(walk) ||
        !sound_counts(*tiling.layout, most_outputs)) {
      return false;
    }
    if (walk.fused_product == 0) {
      return true;
    }
    unsigned with_stores = 0;
    for (std::uint32_t i = 0; i < tiling.layout->outputs; ++i) {
      with_stores |= tiling.output(i).has_store != 0 ? 1U << i : 0;
    }
    bool sound = sound_rows(walk) &&
                 equals("has_stores", walk.has_stores, with_stores != 0 ? 1 : 0) &&
                 sound_buffers(*tiling.layout, tile_elems_of(walk), with_stores);
    for (std::uint32_t i = 0; sound && i < tiling.operand_count(); ++i) {
      sound = sound_origin(tiling, i) && sound_route_fields(tiling.operands[i], walk) &&
              (i < walk.inputs ? sound_input(tiling, i) : sound_output(tiling, i));
    }
    sound = sound && sound_lookups(tiling);
    // The cursor counts along the strides of every input that the struct has room for.
    for (int i = walk.inputs; sound && i < most_inputs; ++i) {
      sound = sound_strides(tiling.operands[i].strides, full_tile(walk), 0);
    }
    return sound;
  }

  constexpr bool sound_origin(const TilingView& tiling, std::uint32_t index) {
    const OperandData& operand = tiling.operands[index];
    const bool is_input = index < tiling.walk->inputs;
    const auto origin = static_cast<int>(operand.origin);
    if (!within("an operand's origin", origin, 0, is_input ? 2 : 1) ||
        !within("has_parts", tiling.walk->has_parts, origin != 0 ? 1 : 0, 1) ||
        !within("has_store", operand.has_store, 0, is_input ? 0 : 1) ||
        !within("is_per_row", operand.is_per_row, 0,
                operand.has_store != 0 && origin == 0 && tiling.walk->row_passes != 0 ? 1 : 0)) {
      return false;
    }
    if (operand.origin != Origin::same_tensor) {
      return equals("an operand's start", operand.start, 0) &&
             equals("whether a first part's load is that of odd elements",
                    operand.steps.load == Load::paired ? 1 : 0, 0);
    }
    const bool follows_first_part = index != 0 && index != tiling.walk->inputs &&
                                    tiling.operands[index - 1].origin == Origin::next_tensor;
    bool sound = (follows_first_part || equals("an operand's origin", origin, 0)) &&
                 within("an operand's start", operand.start, is_input ? 0 : 1, INT64_MAX / 8);
    for (int axis = 0; sound && axis < tiling.walk->rank; ++axis) {
      sound = equals("a second part's stride", operand.strides[axis],
                     tiling.operands[index - 1].strides[axis]);
    }
    return sound;
  }

  /// After the rules for each operand.
  constexpr bool sound_lookups(const TilingView& tiling) {
    const WalkData& walk = *tiling.walk;
    bool has_lookups = false;
    for (std::uint32_t i = 0; i < tiling.operand_count(); ++i) {
      const OperandData& operand = tiling.operands[i];
      has_lookups = has_lookups || operand.looked_up_by != 0;
      const bool sound = operand.looked_up_by != 0
                             ? sound_table_operand(tiling, i)
                             : equals("the entries of an operand that is no table",
                                      operand.entries.value() | operand.entry_stride.value(), 0);
      if (!sound) {
        return false;
      }
    }
    return has_lookups
               ? sound_span(walk.index_list, 1, *tiling.layout)
               : equals("a field for lookups, in a plan without any",
                        walk.entry_shift | walk.index_list.start | walk.index_list.blocks, 0);
  }

  /// Its strides number the indices of a tile as the list has them, and an entry lies inside those.
  constexpr bool sound_table_operand(const TilingView& tiling, std::uint32_t operand) {
    const WalkData& walk = *tiling.walk;
    const OperandData& table = tiling.operands[operand];
    const bool is_cut_once = !walk.stack.exists() || walk.row_passes != 0;
    if (!within("looked_up_by", table.looked_up_by, 1, walk.inputs) ||
        !within("entry_shift", walk.entry_shift, 1, 48) ||
        !equals("has_parts", walk.has_parts, 1) ||
        !equals("whether a table's steps can look it up",
                is_cut_once && table.steps.slots != 0 && can_look_up(table.steps.load) ? 1 : 0,
                1) ||
        !within("a table's entry_stride", table.entry_stride.value(), 0,
                INT64_MAX / 16 / (table.entries.value() + 1))) {
      return false;
    }
    const OperandData& index = tiling.operands[table.looked_up_by - 1];
    const std::int64_t unit = std::int64_t{1} << walk.entry_shift;
    std::int64_t next = unit;
    std::int64_t room = unit / 2;
    bool sound =
        within("an index's size", index.steps.source_bytes, 4, 8) &&
        equals("an index's origin", static_cast<int>(index.origin) | index.looked_up_by, 0);
    for (int axis = walk.rank - 1; sound && axis >= 0; --axis) {
      const std::int64_t steps = walk.dims[axis] - 1;
      if (steps != 0 && index.strides[axis] != 0) {
        sound = equals("a table's stride", table.strides[axis], next) &&
                within("an extent", walk.dims[axis], 1, INT64_MAX / next);
        next *= sound ? walk.dims[axis] : 1;
      } else {
        const std::int64_t most = steps == 0 ? unit - 1 : next == unit ? room / steps : 0;
        sound = within("a table's stride", table.strides[axis], 0, most);
        room -= sound ? steps * table.strides[axis] : 0;
      }
    }
    Geometry geometry{};
    const std::uint32_t width = index.steps.source_bytes;
    const auto list = list_indices(geometry, full_tile(walk), index.strides, width).elems() * width;
    return sound &&
           within("the size of the list of indices", walk.index_list.blocks,
                  static_cast<std::int64_t>((list + block_bytes - 1) / block_bytes), UINT16_MAX);
  }

  constexpr bool sound_route_fields(const OperandData& operand, const WalkData& walk) {
    const Route& route = operand.route;
    const bool transposes = operand.steps.load == Load::transpose;
    return within("whether a load transposes", transposes ? 1 : 0, 0,
                  walk.stack.exists() ? 1 : 0) &&
           within("a route's turns", route.turns, 0, transposes ? max_turns : 0) &&
           within("a route's fold_size", route.fold_size, 0, transposes ? UINT16_MAX : 0) &&
           within("a route's fold_axis", route.fold_axis, 0,
                  route.fold_size != 0 ? walk.rank - 1 : 0) &&
           within("a route's burst_axes", route.burst_axes, 0,
                  walk.stack.exists() ? max_box_rank : 0);
  }

  /// An input or an output of a stack, after `sound_steps`.
  constexpr bool sound_stacked(const TilingView& tiling, std::uint32_t index) {
    const LoadData& steps = tiling.operands[index].steps;
    const bool is_store = index >= tiling.walk->inputs;
    const Stack stack = full_stack(full_tile(*tiling.walk), tiling.walk->stack);
    const StackedOperand operand = stacked_operand(tiling, index, stack);
    bool is_one_value = !operand.has_pairs && !is_store && !has_intermediate(steps) &&
                        tiling.operands[index].origin != Origin::index;
    bool is_broadcast = false;
    for (std::uint32_t axis = 0; axis < stack.rank; ++axis) {
      is_one_value = is_one_value && operand.strides[axis] == 0;
      is_broadcast = is_broadcast || (stack.extents[axis] > 1 && operand.strides[axis] == 0);
    }
    // An input is loaded again when the tile's size changes, and then it needs a second slot.
    const WalkData& walk = *tiling.walk;
    const bool has_one_size =
        walk.row_passes != 0 && walk.dims[walk.ub_split_axis] % walk.ub_former == 0;
    const bool is_index = tiling.operands[index].origin == Origin::index;
    const bool needs_two_slots = is_store || !(is_index || has_one_size);
    const bool is_value = steps.load == Load::scalar || steps.load == Load::duplicate;
    const bool is_staged =
        steps.load == Load::transpose || (steps.load == Load::copy && !is_broadcast);
    const bool suits_load =
        is_value ? is_one_value : is_staged && has_sound_route(operand, is_store);
    return equals("the bytes by which a stack's rows miss a block",
                  stack.row_granule * at_most(steps.source_bytes, steps.tile_bytes) % block_bytes,
                  0) &&
           equals("whether a load suits its operand's strides", suits_load ? 1 : 0, 1) &&
           sound_staging(steps, Staging{}) && equals("axis_starts", steps.axis_starts, 0) &&
           equals("lane_bytes", steps.lane_bytes, 0) &&
           within("the slots of a stack's operand", steps.slots, needs_two_slots ? 2 : 1,
                  is_index ? 1 : 2);
  }

  /// What loads and stores have in common.
  constexpr bool sound_steps(const TilingView& tiling, std::uint32_t index, int least_stride) {
    const OperandData& operand = tiling.operands[index];
    const LoadData& steps = operand.steps;
    const TileAxes tile = full_tile(*tiling.walk);
    const bool is_per_row = operand.is_per_row != 0;
    bool sound =
        (!is_per_row || equals("a stride along the row", operand.strides[tile.rank - 1], 0)) &&
        within("load", static_cast<int>(steps.load), 0, load_count - 1) &&
        is_width("source_bytes", steps.source_bytes) && is_width("tile_bytes", steps.tile_bytes) &&
        within("slots", steps.slots, 1, 2) &&
        (has_intermediate(steps) || equals("tile_bytes", steps.tile_bytes, steps.source_bytes)) &&
        sound_strides(operand.strides, is_per_row ? without_row(tile) : tile, least_stride,
                      steps.source_bytes);
    for (int area = 0; sound && area < Area::count; ++area) {
      sound = sound_span(steps.areas[area], area == Area::stage ? steps.slots : 1, *tiling.layout);
    }
    if (sound && tiling.moves_pairs(index)) {
      const OperandData& odd = tiling.operands[index + 1];
      sound =
          within("the rank of a plan with pairs", tiling.walk->rank, 1, max_collapsed_rank - 1) &&
          equals("a part's element size", odd.steps.tile_bytes, steps.source_bytes) &&
          equals("the start of the odd elements", odd.start, 1) &&
          equals("has_store", odd.has_store, operand.has_store) &&
          equals("is_per_row", operand.is_per_row, 0);
    }
    return sound;
  }

  constexpr bool sound_staging(const LoadData& steps, const Staging& staging) {
    return equals("pitch_elems", steps.pitch_elems, staging.pitch_elems) &&
           equals("run_axes", steps.run_axes, staging.run_axes);
  }

  constexpr bool sound_table(const LoadData& steps, const Geometry& geometry) {
    return within("table_rows", steps.table_rows, 1, geometry.elems) &&
           within("the size of the table's work buffer", steps.areas[Area::blocks].blocks, 1,
                  UINT16_MAX);
  }

  constexpr bool sound_input(const TilingView& tiling, std::uint32_t index) {
    const LoadData& load = tiling.operands[index].steps;
    if (!sound_steps(tiling, index, 0)) {
      return false;
    }
    if (tiling.operands[index].origin == Origin::index &&
        !(equals("an index's slots", load.slots, 1) &&
          equals("an index's size", load.source_bytes, 4))) {
      return false;
    }
    // The even part's load brings the odd one, and a lookup fetches its own indices.
    if (load.load == Load::paired || load.load == Load::indices) {
      return true;
    }
    if (tiling.walk->stack.exists()) {
      return sound_stacked(tiling, index);
    }
    const Geometry geometry = geometry_of(tiling, index);
    if (!equals("axis_starts", load.axis_starts, geometry.axis_starts) ||
        !equals("whether a load suits its input's strides", suits(load, geometry) ? 1 : 0, 1)) {
      return false;
    }
    if (load.load == Load::scalar || load.load == Load::duplicate) {
      return true;
    }
    return sound_staging(load, staging_of(geometry, load.load)) &&
           equals("lane_bytes", load.lane_bytes,
                  moves_lanes(load.load) ? lanes_of(geometry, load.load).source_bytes : 0) &&
           (!uses_table(load.load) || sound_table(load, geometry));
  }

  constexpr bool sound_output(const TilingView& tiling, std::uint32_t index) {
    const OperandData& output = tiling.operands[index];
    const LoadData& steps = output.steps;
    const std::uint32_t width = tiling.layout->output_bytes[index - tiling.walk->inputs];
    if (!equals("an output's size", steps.source_bytes, width)) {
      return false;
    }
    if (output.has_store == 0) {
      return equals("a stack's row_axes", tiling.walk->stack.row_axes, 0) &&
             is_dense(output, *tiling.walk) && equals("slots", steps.slots, 0) &&
             equals("load", static_cast<int>(steps.load), 0);
    }
    if (!sound_steps(tiling, index, 1) || !equals("a store's size", steps.tile_bytes, width)) {
      return false;
    }
    if (steps.load == Load::paired) {  // The even part's store takes it.
      return true;
    }
    if (tiling.walk->stack.exists() && output.is_per_row == 0) {
      return sound_stacked(tiling, index);
    }
    const bool has_pairs = tiling.moves_pairs(index);
    const Geometry geometry = geometry_of(tiling, index);
    const Staging staging = staging_of(geometry, Load::copy);
    const Load load = has_pairs || !staging.is_dense() ? Load::gather : Load::copy;
    if (!equals("a store's load", static_cast<int>(steps.load), static_cast<int>(load)) ||
        !equals("a store's slots", steps.slots, 2) || !sound_staging(steps, staging)) {
      return false;
    }
    if (load == Load::copy) {
      return true;
    }
    Geometry stage{};
    arrange_into(stage, geometry, steps.pitch_elems, has_pairs ? repeat_bytes : 0);
    return equals("lane_bytes", steps.lane_bytes, span_lanes_of(stage).source_bytes) &&
           sound_table(steps, stage);
  }

  constexpr bool is_dense(const OperandData& output, const WalkData& walk) {
    std::int64_t dense = 1;
    for (int axis = walk.rank - 1; axis >= 0; --axis) {
      if (!equals("a dense output's stride", output.strides[axis], dense)) {
        return false;
      }
      dense *= walk.dims[axis];
    }
    return true;
  }
};

}  // namespace detail
BRCTILE_END_NAMESPACE
