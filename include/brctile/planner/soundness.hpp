#pragma once

#include <cstdint>

#include "../shared/format/checksum.hpp"
#include "../shared/format/rules.hpp"
#include "shape/views.hpp"
#include "strategy.hpp"

// Whether stored tiling data can be trusted. It is meant for a device, where no call tests its
// buffers as the simulator's calls do. So beyond `TilingRules`, the buffers have to lie as
// layout.hpp places them.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

constexpr Error error_for(const Damage& damage) {
  Error error = refuse(Errc::stored_format, damage.found,
                       damage.found < damage.low ? damage.low : damage.high);
  error.operation = damage.field;
  return error;
}

/// Follows the buffers through UB. The tiling data has passed `TilingRules`.
class BufferRules : public Rule {
 public:
  template <int Inputs>
  constexpr bool accept(const device::TileWalk<Inputs>& /*walk*/) {
    return true;
  }

  template <int Inputs>
  constexpr bool accept(const device::OneAxisTilingData<Inputs>& tiling) {
    if (tiling.elems == 0) {
      return true;
    }
    bool sound = pass_outputs_and_temporaries(tiling.layout, tiling.tile_elems);
    for (const OneAxisInput& input : tiling.inputs) {
      if (sound && input.bytes != 0) {
        const Count elems = input.load == Load::scalar ? 0 : tiling.tile_elems;
        const int least_slots =
            input.load == Load::copy && tiling.tile_elems != tiling.elems ? 2 : 1;
        sound = within("slots", input.slots, least_slots, input.load == Load::copy ? 2 : 1) &&
                is_sized_for(input.buffer.blocks, elems * input.bytes) &&
                pass(input.buffer, input.slots);
      }
    }
    return sound;
  }

  template <int Inputs, int Outputs>
  constexpr bool accept(const device::ViewTilingData<Inputs, Outputs>& data) {
    const TilingView tiling = view_of(data);
    bool sound = equals("the checksum", data.walk.checksum, Checksum(tiling).value()) &&
                 is_unused(data.walk.room);
    if (data.walk.fused_product == 0) {
      return sound;
    }
    sound = sound && pass_outputs_and_temporaries(data.layout, tile_elems_of(data.walk)) &&
            pass(data.walk.index_list, 1);
    for (std::uint32_t i = 0; sound && i < tiling.operand_count(); ++i) {
      const bool has_steps = i < data.walk.inputs || data.operands[i].has_store != 0;
      sound = is_unused(data.operands[i].room) && (!has_steps || pass_operand(tiling, i));
    }
    for (std::uint32_t i = 0; sound && i < tiling.operand_count(); ++i) {
      sound = sound_scratch(data.operands[i].steps);
    }
    return sound;
  }

 private:
  /// A later release may use the room, for something that this kernel would ignore.
  template <int Size>
  constexpr bool is_unused(const std::uint8_t (&room)[Size]) {
    for (const std::uint8_t byte : room) {
      if (!equals("a byte that this release does not use", byte, 0)) {
        return false;
      }
    }
    return true;
  }

  constexpr bool holds(Span buffer, Count bytes) {
    const auto blocks = static_cast<std::int64_t>((bytes + block_bytes - 1) / block_bytes);
    return within("the size of a buffer", buffer.blocks, blocks, UINT16_MAX);
  }

  /// A buffer for one tile is rounded up to 512 B at most.
  constexpr bool is_sized_for(int blocks, Count bytes) {
    const auto least = static_cast<std::int64_t>(whole_units(bytes, block_bytes) / block_bytes);
    const auto most =
        static_cast<std::int64_t>(whole_units(bytes, bank_period_bytes) / block_bytes);
    return within("the size of a tile's buffer", blocks, least, most);
  }

  // Each `pass` moves `end_` past some buffers. It gives false if they start before `end_`.

  constexpr bool pass(Span buffer, int slots) {
    if (buffer.blocks == 0) {
      return true;
    }
    const int free = end_;
    end_ = buffer.start + buffer.blocks * slots;
    return within("the start of a buffer", buffer.start, free, UINT16_MAX);
  }

  constexpr bool pass_outputs_and_temporaries(const LayoutData& layout, Count tile_elems) {
    bool sound = equals("the start of the first output", layout.output_bounds[0], 0);
    for (int i = 0; sound && i < layout.outputs; ++i) {
      const int blocks = layout.output_bounds[i + 1] - layout.output_bounds[i];
      sound = blocks == 0 || is_sized_for(blocks / 2, tile_elems * layout.output_bytes[i]);
    }
    end_ = layout.temporaries == 0 ? layout.output_bounds[layout.outputs]
                                   : layout.temporary_bounds[layout.temporaries];
    return sound;
  }

  /// An input with one buffer, or with none, must stay where it is from tile to tile.
  constexpr bool may_move_as_it_does(const TilingView& tiling, const OperandData& input) {
    const WalkData& walk = *tiling.walk;
    bool moves = tiling.layout->keep_tiles == 0 && input.steps.load != Load::scalar;
    for (int axis = 0; axis <= walk.ub_split_axis; ++axis) {
      const bool is_in_loop = axis < walk.ub_split_axis || walk.ub_outer > 1;
      moves = moves || (is_in_loop && input.strides[axis] != 0);
    }
    const bool may_move = input.origin == Origin::index ||
                          (input.steps.slots == 2 && input.steps.load != Load::scalar);
    return equals("whether an input moves without a second buffer", moves && !may_move ? 1 : 0, 0);
  }

  constexpr bool pass_operand(const TilingView& tiling, std::uint32_t index) {
    const LoadData& steps = tiling.operands[index].steps;
    const Span* areas = steps.areas;
    bool sound = true;
    for (int area = 0; sound && area < Area::first_scratch; ++area) {
      sound = pass(areas[area], area == Area::stage ? steps.slots : 1);
    }
    const bool is_input = index < tiling.walk->inputs;
    sound = sound && (!is_input || may_move_as_it_does(tiling, tiling.operands[index]));
    if (!sound || steps.load == Load::scalar || steps.load == Load::indices ||
        (steps.load == Load::paired && !is_input)) {
      return sound;
    }
    if (tiling.walk->stack.exists() && tiling.operands[index].is_per_row == 0) {
      return holds_stacked(tiling, index);
    }
    const Geometry geometry = geometry_of(tiling, index);
    const Count tile_bytes = Count{geometry.elems} * steps.tile_bytes;
    if (steps.load == Load::duplicate || steps.load == Load::paired) {
      return holds(areas[Area::tile], steps.load == Load::paired ? 2 * tile_bytes : tile_bytes);
    }
    const Count staged = staging_of(geometry, steps.load).elems();
    return holds(areas[Area::stage], staged * steps.source_bytes) &&
           (!has_intermediate(steps) || holds(areas[Area::prepared], staged * steps.tile_bytes)) &&
           (areas[Area::tile].blocks == 0 || holds(areas[Area::tile], tile_bytes));
  }

  constexpr bool holds_stacked(const TilingView& tiling, std::uint32_t index) {
    const LoadData& steps = tiling.operands[index].steps;
    const Span* areas = steps.areas;
    const Stack stack = full_stack(full_tile(*tiling.walk), tiling.walk->stack);
    if (steps.load == Load::duplicate || steps.load == Load::paired) {
      return steps.load == Load::paired ||
             holds(areas[Area::tile], Count{stack.padded_elems()} * steps.tile_bytes);
    }
    const StackedSizes sizes =
        sizes_of(stacked_operand(tiling, index, stack), index >= tiling.walk->inputs);
    const Count parts = tiling.moves_pairs(index) ? 2 : 1;
    return holds(areas[Area::stage], Count{sizes.stage_elems} * steps.source_bytes) &&
           (!has_intermediate(steps) ||
            holds(areas[Area::prepared], Count{sizes.stage_elems} * steps.tile_bytes)) &&
           (steps.load == Load::copy ||
            (holds(areas[Area::tile],
                   parts * whole_units(Count{sizes.tile_elems} * steps.tile_bytes, block_bytes)) &&
             holds(areas[Area::blocks], sizes.scratch_bytes[0]) &&
             holds(areas[Area::padded], sizes.scratch_bytes[1])));
  }

  /// All operands share the scratch, which comes last.
  constexpr bool sound_scratch(const LoadData& steps) {
    const int start = end_;
    bool sound = true;
    for (int area = Area::first_scratch; sound && area < Area::count; ++area) {
      sound = pass(steps.areas[area], 1);
    }
    end_ = start;
    return sound;
  }

  int end_ = 0;  ///< Of the buffers so far.
};

/// No two elements of an output lie in one place. Its two parts count as one more axis.
constexpr Error check_outputs_apart(const TilingView& tiling) {
  for (std::uint32_t i = 0; i < tiling.layout->outputs; ++i) {
    const OperandData& output = tiling.output(i);
    Shape shape(tiling.walk->dims, tiling.walk->rank);
    if (output.is_per_row != 0) {
      shape = one_for_each_row(shape);
    }
    Shape strides(output.strides, tiling.walk->rank);
    if (output.looked_up_by != 0) {  // The entries take the place of the indices.
      for (const int axis : below(shape.size())) {
        if (strides[axis] >> tiling.walk->entry_shift != 0) {
          shape[axis] = 1;
        }
      }
      shape.push_back(larger(output.entries.value(), 1));
      strides.push_back(output.entry_stride.value());
    }
    if (output.origin == Origin::same_tensor) {
      shape.push_back(2);
      strides.push_back(output.start);
    }
    const bool may_overlap = output.has_store != 0 || shape.size() != tiling.walk->rank;
    if (may_overlap && (!check_view(shape, strides, DType::uint8, -1).ok() ||
                        !check_no_overlap(shape, strides).ok())) {
      return error_for({"whether an output's elements lie apart", 0, 1, 1});
    }
  }
  return {};
}

template <class Tiling>
constexpr Error check_rules(const Tiling& tiling) {
  if (TilingRules rules; !rules.accept(tiling)) {
    return error_for(rules.damage());
  }
  if (BufferRules rules; !rules.accept(tiling)) {
    return error_for(rules.damage());
  }
  return {};
}

template <class Tiling>
constexpr Error check_stored(const Tiling& tiling) {
  return check_rules(tiling);
}

template <int Inputs, int Outputs>
constexpr Error check_stored(const device::ViewTilingData<Inputs, Outputs>& tiling) {
  const Error error = check_rules(tiling);
  return error.ok() && tiling.walk.fused_product != 0 ? check_outputs_apart(view_of(tiling))
                                                      : error;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
