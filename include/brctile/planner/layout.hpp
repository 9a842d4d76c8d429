#pragma once

#include <cstdint>

#include "load/table.hpp"
#include "store.hpp"

// Where the kernel's buffers lie in UB. Nothing else knows.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The UB that the kernel's buffers may take.
constexpr std::int64_t kernel_budget(const Task& task) {
  return smaller(task.soc.ub_bytes - task.reserved_bytes, max_kernel_ub_bytes);
}

/// No larger tile can fit, because each stream has two buffers. It is a bound, not a guess.
constexpr std::int64_t max_tile_elems(const Task& task) {
  std::uint32_t bytes = 2 * task.streams.bytes_per_elem;
  for (const DType dtype : task.signature.temporaries) {
    bytes += size_of(dtype);
  }
  return kernel_budget(task) / larger(bytes, task.widest_bytes);
}

/// The inputs whose stage is filled once for each core, and so needs no second slot.
constexpr BitSet resident_inputs(const Task& task, const TileShape& tile) {
  BitSet resident = task.strategy.keeps_tiles ? first_bits(max_inputs) : 0;
  for (const int axis : below(tile.ub_split_axis)) {
    resident &= task.shape.pattern.broadcast_on[axis];
  }
  resident &= tile.ub_outer == 1 ? resident : task.shape.pattern.broadcast_on[tile.ub_split_axis];
  return resident | task.signature.roles.indices;
}

constexpr int temporary_count(const Signature& signature) {
  return static_cast<int>(Count{signature.work.small_bytes != 0} + signature.temporaries.size());
}

/// Counts UB as buffers are placed back to back: the dense outputs, the temporaries, each other
/// operand's own buffers, and then the scratch that those share. The search needs only the total.
class Placer {
 public:
  /// Where an operand's buffers start.
  struct Place {
    Count start = 0;
    Count gaps = 0;  ///< What is added to the start if tiles are staggered.
    Count result_bytes = 0;
    std::uint8_t slots = 0;  ///< Of the stage.
  };

  constexpr Placer(const Task& task, const TileShape& tile)
      : task_(task), elems_(tile.elems), resident_(resident_inputs(task, tile)) {}

  [[nodiscard]] constexpr Count end() const { return end_; }

  constexpr void add_output(int output) {
    const Count slots = contains(task_.output_views(), output_operand(output)) ? 0 : 2;
    end_ += slots * whole_units(elems_ * size_of(task_.signature.outputs[output]),
                                task_.strategy.buffer_granule);
  }

  /// Gives the temporary's start. The one after the signature's last holds the small buffers.
  constexpr Count add_temporary(int index) {
    const Signature& signature = task_.signature;
    if (task_.strategy.follows_phases) {
      end_ += gap_before(end_, contains(signature.work.phases.temporaries, index));
    }
    const Count start = end_;
    end_ += index < signature.temporaries.size()
                ? whole_units(elems_ * size_of(signature.temporaries[index]), repeat_bytes)
                : signature.work.small_bytes;
    return start;
  }

  constexpr Place add(int operand, const LoadPlan& plan) {
    Place place{end_, gaps_, 0, contains(resident_, operand) ? std::uint8_t{1} : std::uint8_t{2}};
    if (plan.load == Load::scalar) {
      return place;
    }
    const Count tile_bytes = Count{plan.elems} * plan.tile_bytes;
    const Count* bytes = plan.bytes;
    place.result_bytes =
        whole_units(bytes[plan.result] > tile_bytes ? bytes[plan.result] : tile_bytes,
                    task_.strategy.buffer_granule);
    // The areas lie in the order of their indices, and only the stage has several slots.
    const auto size = [&](Area::Index area) {
      return area == plan.result ? place.result_bytes : bytes[area];
    };
    const Count prepared = end_ + size(Area::stage) * place.slots;
    const Count tile = prepared + size(Area::prepared);
    const Count result_start = plan.result == Area::stage  ? end_
                               : plan.result == Area::tile ? tile
                                                           : prepared;
    // A gap gives the tile its phase. Without a formula, it is put out of step with the last one.
    if (task_.strategy.follows_phases) {
      const Phases& phases = task_.signature.work.phases;
      const BitSet second =
          contains(task_.hoisted, operand) ? phases.hoisted_inputs : phases.inputs;
      gaps_ += gap_before(result_start + gaps_, contains(second, operand));
    } else if (last_tile_ != 0 && tile_bytes > repeat_bytes) {
      gaps_ += gap_before(result_start + gaps_ - last_tile_, true);
    }
    place.gaps = gaps_;
    last_tile_ = result_start + gaps_ + bank_period_bytes;
    end_ = tile + size(Area::tile) + bytes[Area::table];
    const Count scratch = bytes[Area::wide_source] + bytes[Area::blocks] + bytes[Area::padded] +
                          bytes[Area::wide_tile];
    scratch_ = scratch > scratch_ ? scratch : scratch_;
    spare_ = plan.spare_bytes > spare_ ? plan.spare_bytes : spare_;
    return place;
  }

  // The rest is for after the last `add`.

  /// A tile cannot shrink under a given `buffer_num`, so there gaps are left only if there is room.
  [[nodiscard]] constexpr bool staggers() const {
    return task_.strategy.fits_layout
               ? !task_.strategy.saves_ub
               : static_cast<std::int64_t>(end_ + gaps_ + scratch_ + spare_) <=
                     kernel_budget(task_);
  }
  [[nodiscard]] constexpr Count scratch_start() const { return end_ + (staggers() ? gaps_ : 0); }
  [[nodiscard]] constexpr Count scratch_end() const { return scratch_start() + scratch_; }
  /// What the buffers take, and what has to stay free beside them.
  [[nodiscard]] constexpr std::int64_t ub_bytes() const {
    return static_cast<std::int64_t>(scratch_end() + spare_);
  }

 private:
  static constexpr Count gap_before(Count start, bool second_phase) {
    return ((second_phase ? bank_period_bytes / 2 : 0) - start) % bank_period_bytes;
  }

  const Task& task_;
  Count elems_;
  BitSet resident_;
  Count end_ = 0;
  Count gaps_ = 0;
  Count last_tile_ = 0;  ///< Its place among the banks; 0 if there is none yet.
  Count scratch_ = 0;
  Count spare_ = 0;
};

/// Every buffer's place in UB, in the form in which tiling data stores it.
struct Layout {
  LayoutData own{};
  LoadData loads[max_operands]{};  ///< Of the outputs, only the views have one.
};

constexpr std::uint16_t in_blocks(Count bytes) {
  return static_cast<std::uint16_t>(bytes / block_bytes);
}

/// Places the dense outputs and the temporaries.
constexpr LayoutData own_buffers(const Task& task, Placer& placer) {
  LayoutData own{};
  for (const int i : below(task.signature.outputs.size())) {
    placer.add_output(i);
    own.output_bytes[own.outputs++] = static_cast<std::uint8_t>(size_of(task.signature.outputs[i]));
    own.output_bounds[own.outputs] = in_blocks(placer.end());
  }
  for (const int i : below(temporary_count(task.signature))) {
    own.temporary_bounds[own.temporaries++] = in_blocks(placer.add_temporary(i));
    own.temporary_bounds[own.temporaries] = in_blocks(placer.end());
  }
  own.arch = task.soc.arch;
  own.keep_tiles = task.strategy.keeps_tiles ? 1 : 0;
  return own;
}

/// Of the areas' starts, only that of the stage is set, and without its gap.
constexpr LoadData stored_form(const LoadPlan& plan, const Placer::Place& place) {
  LoadData load{};
  for (const int area : below(Area::count)) {
    load.areas[area].blocks = in_blocks(plan.bytes[area]);
  }
  load.areas[plan.result].blocks = in_blocks(place.result_bytes);
  load.areas[Area::stage].start = in_blocks(place.start);
  load.load = plan.load;
  load.pitch_elems = plan.staging.pitch_elems;
  load.table_rows = plan.table_rows;
  load.axis_starts = static_cast<std::uint16_t>(plan.axis_starts);
  load.source_bytes = static_cast<std::uint8_t>(plan.source_bytes);
  load.tile_bytes = static_cast<std::uint8_t>(plan.tile_bytes);
  load.lane_bytes = static_cast<std::uint8_t>(plan.lane_bytes);
  load.run_axes = static_cast<std::uint8_t>(plan.staging.run_axes);
  load.slots = place.slots;
  return load;
}

constexpr void back_to_back(Span* first, const Span* end, unsigned start) {
  for (; first != end; start += (first++)->blocks) {
    first->start = static_cast<std::uint16_t>(start);
  }
}

/// The layout of a plan's own loads and stores. An empty output has no buffers.
constexpr Result<Layout> layout_of(const Plan& plan, const Task& task) {
  const TileShape tile = tile_shape_of(plan);
  const BitSet operands = plan.elems == 0 ? 0 : first_bits(plan.input_count) | task.output_views();
  Placer placer(task, tile);
  Result<Layout> layout;
  layout->own = own_buffers(task, placer);
  std::uint16_t gap_blocks[max_operands]{};
  for (const int i : Members(operands)) {
    const LoadSite site = load_site(task, tile, i);
    const LoadPlan steps =
        i < max_inputs ? plan_load(site, kind_of(plan.loads[i])) : plan_store(site);
    const Placer::Place place = placer.add(i, steps);
    layout->loads[i] = stored_form(steps, place);
    gap_blocks[i] = in_blocks(place.gaps);
  }
  for (const int i : Members(operands)) {
    Span* const areas = layout->loads[i].areas;
    const unsigned stage = areas[Area::stage].start + (placer.staggers() ? gap_blocks[i] : 0U);
    areas[Area::stage].start = static_cast<std::uint16_t>(stage);
    back_to_back(areas + Area::prepared, areas + Area::first_scratch,
                 stage + unsigned{areas[Area::stage].blocks} * layout->loads[i].slots);
    back_to_back(areas + Area::first_scratch, areas + Area::count,
                 in_blocks(placer.scratch_start()));
  }
  layout->own.total_blocks = in_blocks(placer.scratch_end());
  layout->own.bypasses_l2 = plan.bypasses_l2 ? 1 : 0;
  if (placer.ub_bytes() > kernel_budget(task)) {
    layout.error() = refuse(Errc::layout_too_large, placer.ub_bytes(), kernel_budget(task));
  }
  return layout;
}

constexpr Result<Layout> layout_of(const Plan& plan) { return layout_of(plan, task_of(plan)); }

}  // namespace detail
BRCTILE_END_NAMESPACE
