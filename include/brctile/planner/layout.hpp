#pragma once

#include <cstdint>

#include "load/table.hpp"

// Where the kernel's buffers lie in UB. Nothing else knows.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The largest physical UB. The kernel relies on it to keep strides within their fields.
inline constexpr std::int64_t max_kernel_ub_bytes = 262144;
/// UB's banks repeat with this period. Two sources that lie a multiple of it apart collide on every
/// access, and the vendor advises putting them half a period out of step.
inline constexpr std::uint64_t bank_period_bytes = 512;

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

/// The inputs that are loaded once for each core, and so need no second buffer.
constexpr InputSet resident_inputs(const Task& task, const TileShape& tile) {
  InputSet resident = task.strategy.keeps_tiles ? ~InputSet{0} : 0;
  for (const int axis : below(tile.ub_split_axis)) {
    resident &= task.shape.pattern.broadcast_on[axis];
  }
  return tile.ub_outer == 1 ? resident
                            : resident & task.shape.pattern.broadcast_on[tile.ub_split_axis];
}

/// Every buffer's place in UB, in the form in which tiling data stores it. Its 16-bit fields mean
/// something only if `ub_bytes` is within `kernel_budget`.
struct Layout {
  LayoutData own{};
  LoadData loads[max_inputs]{};
  std::int64_t ub_bytes = 0;  ///< What the buffers take, and what has to stay free beside them.
};

constexpr std::uint16_t in_blocks(Count bytes) {
  return static_cast<std::uint16_t>(bytes / block_bytes);
}

/// Places buffers back to back: the outputs, the temporaries, each input's own buffers, and then
/// the scratch that the inputs share.
class Placer {
 public:
  /// `layout` is empty.
  constexpr Placer(const Task& task, const TileShape& tile, Layout& layout)
      : task_(task), layout_(layout), elems_(tile.elems), resident_(resident_inputs(task, tile)) {
    LayoutData& own = layout_.own;
    for (const DType dtype : task.signature.outputs) {
      end_ += 2 * whole_units(elems_ * size_of(dtype), task.strategy.buffer_granule);
      own.output_bytes[own.outputs++] = static_cast<std::uint8_t>(size_of(dtype));
      own.output_bounds[own.outputs] = in_blocks(end_);
    }
    for (const DType dtype : task.signature.temporaries) {
      own.temporary_bounds[own.temporaries++] = in_blocks(end_);
      end_ += whole_units(elems_ * size_of(dtype), repeat_bytes);
      own.temporary_bounds[own.temporaries] = in_blocks(end_);
    }
    own.arch = task.soc.arch;
    own.keep_tiles = task.strategy.keeps_tiles ? 1 : 0;
  }

  /// Sizes the next input's buffers. `finish` gives them their places.
  constexpr void add(const LoadPlan& plan) {
    const int input = static_cast<int>(inputs_++);
    LoadData& load = layout_.loads[input];
    describe(load, input, plan);
    if (plan.load != Load::scalar) {
      size_areas(load, plan);
    }
    gaps_up_to_[input] = in_blocks(gaps_);
  }

  /// Gives the inputs' buffers their places. Call it after `add` for the last input.
  constexpr void finish() {
    // A tile cannot shrink under a given `buffer_num`, so there gaps are left only if there is
    // room.
    const bool staggers =
        task_.strategy.fits_layout
            ? !task_.strategy.saves_ub
            : static_cast<std::int64_t>(end_ + gaps_ + scratch_ + spare_) <= kernel_budget(task_);
    const Count scratch_start = end_ + (staggers ? gaps_ : 0);
    for (const int input : below(static_cast<int>(inputs_))) {
      LoadData& load = layout_.loads[input];
      Span* const areas = load.areas;
      const unsigned stage = areas[Area::stage].start + (staggers ? gaps_up_to_[input] : 0U);
      areas[Area::stage].start = static_cast<std::uint16_t>(stage);
      back_to_back(areas + Area::prepared, areas + Area::first_scratch,
                   stage + unsigned{areas[Area::stage].blocks} * load.slots);
      back_to_back(areas + Area::first_scratch, areas + Area::count, in_blocks(scratch_start));
    }
    layout_.own.total_blocks = in_blocks(scratch_start + scratch_);
    layout_.ub_bytes = static_cast<std::int64_t>(scratch_start + scratch_ + spare_);
  }

 private:
  static constexpr void back_to_back(Span* first, const Span* end, unsigned start) {
    for (; first != end; start += (first++)->blocks) {
      first->start = static_cast<std::uint16_t>(start);
    }
  }

  constexpr void size_areas(LoadData& load, const LoadPlan& plan) {
    const Count tile_bytes = elems_ * load.tile_bytes;
    const Count* bytes = plan.bytes;
    const Count result =
        whole_units(bytes[plan.result] > tile_bytes ? bytes[plan.result] : tile_bytes,
                    task_.strategy.buffer_granule);
    for (const int area : below(Area::count)) {
      load.areas[area].blocks = in_blocks(bytes[area]);
    }
    load.areas[plan.result].blocks = in_blocks(result);
    // The areas lie in the order of their indices, and only the stage has several slots.
    const auto size = [&](Area::Index area) { return area == plan.result ? result : bytes[area]; };
    const Count prepared = end_ + size(Area::stage) * load.slots;
    const Count tile = prepared + size(Area::prepared);
    const Count result_start = plan.result == Area::stage  ? end_
                               : plan.result == Area::tile ? tile
                                                           : prepared;
    // A gap puts this input's tile out of step with the last one.
    if (last_tile_ != 0 && tile_bytes > repeat_bytes) {
      gaps_ += (last_tile_ + bank_period_bytes / 2 - result_start - gaps_) % bank_period_bytes;
    }
    last_tile_ = result_start + gaps_;
    end_ = tile + size(Area::tile) + bytes[Area::table];
    const Count scratch = bytes[Area::wide_source] + bytes[Area::blocks] + bytes[Area::padded] +
                          bytes[Area::wide_tile];
    scratch_ = scratch > scratch_ ? scratch : scratch_;
    spare_ = plan.spare_bytes > spare_ ? plan.spare_bytes : spare_;
  }

  constexpr void describe(LoadData& load, int input, const LoadPlan& plan) const {
    load.areas[Area::stage].start = in_blocks(end_);
    load.load = plan.load;
    load.pitch_elems = plan.staging.pitch_elems;
    load.table_rows = plan.table_rows;
    load.axis_starts = static_cast<std::uint16_t>(plan.axis_starts);
    load.source_bytes = static_cast<std::uint8_t>(size_of(task_.signature.inputs[input]));
    load.tile_bytes = static_cast<std::uint8_t>(size_of(task_.signature.in_tile[input]));
    load.lane_bytes = static_cast<std::uint8_t>(plan.lane_bytes);
    load.run_axes = static_cast<std::uint8_t>(plan.staging.run_axes);
    load.slots = contains(resident_, input) ? 1 : 2;
  }

  const Task& task_;
  Layout& layout_;
  Count elems_;
  InputSet resident_;
  unsigned inputs_ = 0;
  Count end_ = 0;
  Count gaps_ = 0;
  std::uint16_t gaps_up_to_[max_inputs]{};  ///< In blocks.
  Count last_tile_ = 0;                     ///< An output comes first, so no tile starts at 0.
  Count scratch_ = 0;
  Count spare_ = 0;
};

/// The layout of a plan's own loads. An empty output has no buffers.
constexpr Result<Layout> layout_of(const Plan& plan) {
  const Task task = task_of(plan);
  const TileShape tile = tile_shape_of(plan);
  Result<Layout> layout;
  Placer placer(task, tile, *layout);
  for (const int i : below(plan.elems == 0 ? 0 : plan.input_count)) {
    placer.add(plan_load(load_site(task, tile, i), kind_of(plan.loads[i])));
  }
  placer.finish();
  layout->own.reserved = plan.bypasses_l2 ? bypass_l2_flag : 0;
  if (layout->ub_bytes > kernel_budget(task)) {
    layout.error() = refuse(Errc::layout_too_large, layout->ub_bytes, kernel_budget(task));
  }
  return layout;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
