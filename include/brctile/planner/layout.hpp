#pragma once

#include <cstdint>

#include "../shared/lookup.hpp"
#include "load/table.hpp"
#include "store.hpp"

// Where the kernel's buffers lie in UB. Nothing else knows.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// No larger tile can fit, because each stream has two buffers. It is a bound, not a guess.
constexpr std::int64_t max_tile_elems(const Task& task) {
  std::uint32_t bytes = 2 * task.streams.bytes_per_elem;
  for (const DType dtype : task.signature.temporaries) {
    bytes += size_of(dtype);
  }
  return task.usable_bytes / larger(bytes, task.widest_bytes);
}

/// The inputs whose stage is filled once for each core, and so needs no second slot. In a stack, an
/// input is loaded again for each size of tile. Tiles of rows often have only one size.
constexpr BitSet resident_inputs(const Task& task, const TileShape& tile) {
  const bool is_resized =
      task.stacks && (!task.signature.roles.whole_rows || tile.ub_tail != tile.rows);
  BitSet resident = task.strategy.balanced && !is_resized ? first_bits(max_inputs) : 0;
  for (const int axis : below(tile.ub_split_axis)) {
    resident &= task.shape.pattern.broadcast_on[axis];
  }
  if (tile.ub_outer != 1) {
    resident &= task.shape.pattern.broadcast_on[tile.ub_split_axis];
  }
  return resident | task.signature.roles.indices;
}

constexpr int temporary_count(const Signature& signature) {
  return static_cast<int>(Count{signature.work.small_bytes != 0} + signature.temporaries.size());
}

/// The size of the temporary that holds a formula's small buffers.
constexpr Count small_bytes(const Task& task, const TileShape& tile) {
  const StepWork& work = task.signature.work;
  if (!task.signature.roles.whole_rows || !task.stacks) {
    return work.small_bytes;
  }
  const Stack stack = stack_of(task.shape.dims, tile);
  const std::int64_t pieces = task.attempt == Attempt::in_pieces ? tile.ub_outer : 1;
  return Count{block_bytes} *
         row_space(stack.rows(), stack.pitch(), pieces)
             .blocks(work.small_bytes / repeat_bytes, work.long_rows.reductions);
}

constexpr std::uint16_t in_blocks(Count bytes) {
  return static_cast<std::uint16_t>(bytes / block_bytes);
}

constexpr Span span_of(Count start, Count bytes) { return {in_blocks(start), in_blocks(bytes)}; }

/// A load's or a store's steps as tiling data has them, before its buffers are placed.
constexpr LoadData stored_form(const LoadPlan& plan) {
  LoadData load{};
  load.load = plan.load;
  load.pitch_elems = plan.staging.pitch_elems;
  load.table_rows = plan.table_rows;
  load.axis_starts = static_cast<std::uint16_t>(plan.axis_starts);
  load.source_bytes = static_cast<std::uint8_t>(plan.source_bytes);
  load.tile_bytes = static_cast<std::uint8_t>(plan.tile_bytes);
  load.lane_bytes = static_cast<std::uint8_t>(plan.lane_bytes);
  load.run_axes = static_cast<std::uint8_t>(plan.staging.run_axes);
  return load;
}

/// Fills a layout with buffers that lie back to back: the dense outputs, the temporaries, each
/// other operand's own buffers, and then the scratch that those share. With `staggers`, gaps put
/// the tiles in different banks.
class Placer {
 public:
  constexpr Placer(Layout& layout, const Task& task, const TileShape& tile, bool staggers)
      : layout_(layout), task_(task), resident_(resident_inputs(task, tile)), staggers_(staggers) {
    layout.own = {};
    add_outputs(static_cast<Count>(tile.elems));
    add_temporaries(static_cast<Count>(tile.elems), small_bytes(task, tile));
    add_index_list(tile);
  }

  constexpr void add(int operand, const LoadPlan& plan) {
    LoadData& load = layout_.steps[operand];
    load = stored_form(plan);
    layout_.routes[operand] = plan.route;
    load.slots = contains(resident_, operand) ? 1 : 2;
    if (plan.load != Load::scalar && plan.load != Load::indices) {
      add_own_buffers(operand, load, plan);
      add_scratch(operand, load, plan);
    }
  }

  /// Call it after the last `add`. It gives the bytes of the gaps.
  constexpr std::int64_t finish() {
    for (const int operand : Members(with_scratch_)) {
      for (const int area : starting_at(Area::first_scratch, Area::count)) {
        layout_.steps[operand].areas[area].start += in_blocks(end_);
      }
    }
    layout_.own.total_blocks = in_blocks(end_ + scratch_bytes_);
    layout_.own.arch = task_.soc.arch;
    layout_.own.keep_tiles = task_.strategy.balanced ? 1 : 0;
    layout_.with_stores = task_.output_views();
    layout_.needed_bytes = static_cast<std::int64_t>(end_ + scratch_bytes_ + spare_bytes_);
    layout_.usable_bytes = task_.usable_bytes;
    return static_cast<std::int64_t>(gap_bytes_);
  }

 private:
  static constexpr Count gap_before(Count start, bool second_phase) {
    return ((second_phase ? bank_period_bytes / 2 : 0) - start) % bank_period_bytes;
  }

  constexpr void add_outputs(Count elems) {
    for (const DType dtype : task_.signature.outputs) {
      const auto bytes = static_cast<std::uint8_t>(size_of(dtype));
      if (!contains(task_.output_views(), output_operand(layout_.own.outputs))) {
        end_ += 2 * whole_units(elems * bytes, task_.strategy.buffer_granule);
      }
      layout_.own.output_bytes[layout_.own.outputs++] = bytes;
      layout_.own.output_bounds[layout_.own.outputs] = in_blocks(end_);
    }
  }

  /// The temporary after the signature's last holds a formula's small buffers.
  constexpr void add_temporaries(Count elems, Count last_bytes) {
    const Signature& signature = task_.signature;
    for (const int i : below(temporary_count(signature))) {
      if (task_.strategy.follows_phases) {
        end_ += gap_before(end_, contains(signature.work.phases.temporaries, i));
      }
      layout_.own.temporary_bounds[layout_.own.temporaries++] = in_blocks(end_);
      end_ += i < signature.temporaries.size()
                  ? whole_units(elems * size_of(signature.temporaries[i]), repeat_bytes)
                  : last_bytes;
      layout_.own.temporary_bounds[layout_.own.temporaries] = in_blocks(end_);
    }
  }

  /// The lookups take turns in it.
  constexpr void add_index_list(const TileShape& tile) {
    Count bytes = 0;
    for (const int table : Members(task_.shape.pattern.tables)) {
      const int index = task_.signature.roles.index_of(table);
      const int width = task_.signature.element_bytes(index);
      Geometry geometry{};
      const Staging list = list_indices(geometry, axes_of(task_.shape.dims, tile),
                                        task_.shape.all_strides.of[index], width);
      bytes = at_least(bytes, whole_blocks(list.elems() * width));
    }
    layout_.index_list = bytes == 0 ? Span{} : span_of(end_, bytes);
    end_ += bytes;
  }

  /// A formula says which phase each tile should have. Without one, each tile is put half a period
  /// out of step with the tile before it.
  constexpr Count bank_gap(int operand, Count tile_start, Count tile_bytes) {
    Count gap = 0;
    if (task_.strategy.follows_phases) {
      const Phases& phases = task_.signature.work.phases;
      const bool is_hoisted = contains(task_.hoisted, operand);
      gap = gap_before(tile_start,
                       contains(is_hoisted ? phases.hoisted_inputs : phases.inputs, operand));
    } else if (staggers_ && has_tile_ && tile_bytes > repeat_bytes) {
      gap = gap_before(tile_start - last_tile_start_, true);
    }
    has_tile_ = true;
    last_tile_start_ = tile_start + gap;
    return gap;
  }

  /// The buffer that the compute step reads or writes holds at least a tile.
  constexpr void add_own_buffers(int operand, LoadData& load, const LoadPlan& plan) {
    const Count tile_bytes = Count{plan.elems} * plan.tile_bytes;
    Count sizes[] = {plan.bytes[Area::stage], plan.bytes[Area::prepared], plan.bytes[Area::tile],
                     plan.bytes[Area::table]};
    sizes[plan.result] =
        whole_units(at_least(sizes[plan.result], tile_bytes), task_.strategy.buffer_granule);
    const Count prepared = sizes[Area::stage] * load.slots;
    const Count tile = prepared + sizes[Area::prepared];
    const Count offsets[] = {0, prepared, tile, tile + sizes[Area::tile]};
    const Count gap = bank_gap(operand, end_ + offsets[plan.result], tile_bytes);
    const Count start = end_ + gap;
    load.areas[Area::stage] = span_of(start, sizes[Area::stage]);
    load.areas[Area::prepared] = span_of(start + prepared, sizes[Area::prepared]);
    load.areas[Area::tile] = span_of(start + tile, sizes[Area::tile]);
    load.areas[Area::table] = span_of(start + offsets[Area::table], sizes[Area::table]);
    gap_bytes_ += gap;
    end_ = start + offsets[Area::table] + sizes[Area::table];
  }

  /// The areas count from the start of the scratch, until `finish` knows where that is.
  constexpr void add_scratch(int operand, LoadData& load, const LoadPlan& plan) {
    const Count* bytes = plan.bytes;
    const Count padded = bytes[Area::wide_source] + bytes[Area::blocks];
    const Count wide_tile = padded + bytes[Area::padded];
    if (const Count end = wide_tile + bytes[Area::wide_tile]; end != 0) {
      load.areas[Area::wide_source] = span_of(0, bytes[Area::wide_source]);
      load.areas[Area::blocks] = span_of(bytes[Area::wide_source], bytes[Area::blocks]);
      load.areas[Area::padded] = span_of(padded, bytes[Area::padded]);
      load.areas[Area::wide_tile] = span_of(wide_tile, bytes[Area::wide_tile]);
      with_scratch_ |= only(operand);
      scratch_bytes_ = at_least(scratch_bytes_, end);
    }
    spare_bytes_ = at_least(spare_bytes_, plan.spare_bytes);
  }

  Layout& layout_;
  const Task& task_;
  BitSet resident_;
  BitSet with_scratch_ = 0;
  bool staggers_;
  bool has_tile_ = false;
  Count end_ = 0;
  Count gap_bytes_ = 0;
  Count last_tile_start_ = 0;
  Count scratch_bytes_ = 0;
  Count spare_bytes_ = 0;  ///< What has to stay free beside the buffers.
};

}  // namespace detail
BRCTILE_END_NAMESPACE
