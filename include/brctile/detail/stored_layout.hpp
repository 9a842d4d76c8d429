#pragma once

#include <cstdint>

#include "layout.hpp"

// Writes a layout in the stored form. This is the one place where sizes are narrowed, and the
// result is used only if the whole layout fits UB.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

constexpr std::uint16_t in_blocks(Count bytes) {
  return static_cast<std::uint16_t>(bytes / block_bytes);
}

constexpr LayoutData store_own_buffers(const Task& task, const TileShape& tile) {
  LayoutData own{};
  Count end = 0;
  for (const DType dtype : task.signature.outputs) {
    end += output_bytes(task, tile, dtype);
    own.output_bytes[own.outputs++] = static_cast<std::uint8_t>(size_of(dtype));
    own.output_bounds[own.outputs] = in_blocks(end);
  }
  for (const DType dtype : task.signature.temporaries) {
    own.temporary_bounds[own.temporaries++] = in_blocks(end);
    end += temporary_bytes(tile, dtype);
    own.temporary_bounds[own.temporaries] = in_blocks(end);
  }
  own.arch = task.soc.arch;
  own.keep_tiles = task.strategy.keeps_tiles ? 1 : 0;
  return own;
}

/// All but where the areas start.
constexpr LoadData store_load(const Task& task, int input, const LoadPlan& plan,
                              const InputPlace& place) {
  LoadData load{};
  for (const int area : below(Area::count)) {
    load.areas[area].blocks = in_blocks(plan.bytes[area]);
  }
  load.areas[plan.result].blocks = in_blocks(place.result_bytes);
  load.load = plan.load;
  load.pitch_elems = plan.staging.pitch_elems;
  load.table_rows = plan.table_rows;
  load.axis_starts = static_cast<std::uint16_t>(plan.axis_starts);
  load.source_bytes = static_cast<std::uint8_t>(size_of(task.signature.inputs[input]));
  load.tile_bytes = static_cast<std::uint8_t>(size_of(task.signature.in_tile[input]));
  load.lane_bytes = static_cast<std::uint8_t>(plan.lane_bytes);
  load.run_axes = static_cast<std::uint8_t>(plan.staging.run_axes);
  load.slots = place.slots;
  return load;
}

/// Lays the areas from `first` to `end` - 1 back to back.
constexpr void set_starts(LoadData& load, Area::Index first, Area::Index end, Count start) {
  unsigned next = in_blocks(start);
  for (Span* area = load.areas + first; area != load.areas + end; ++area) {
    area->start = static_cast<std::uint16_t>(next);
    next += area->blocks;
  }
}

/// All of the tiling data but its walk. The plan has at most `Inputs` inputs. An empty output has
/// no buffers.
template <int Inputs>
constexpr Result<device::TilingData<Inputs>> store_layout(const Plan& plan) {
  const Task task = task_of(plan);
  const TileShape tile = tile_shape_of(plan);
  const int inputs = plan.elems == 0 ? 0 : plan.input_count;
  Result<device::TilingData<Inputs>> data;
  Placer placer(task, tile);
  const InputSet dense = dense_inputs(task, tile);
  InputPlace places[Inputs]{};
  for (const int i : below(inputs)) {
    const LoadPlan load = contains(dense, i)
                              ? plan_dense(task, tile, i)
                              : plan_load(load_site(task, tile, i), kind_of(plan.loads[i]));
    places[i] = placer.place(i, load);
    data->loads[i] = store_load(task, i, load, places[i]);
  }
  const bool staggers = placer.may_stagger();
  Count gaps = 0;
  for (const int i : below(inputs)) {
    LoadData& load = data->loads[i];
    gaps += staggers ? places[i].stagger : 0;
    const Count start = places[i].start + gaps;
    load.areas[Area::stage].start = in_blocks(start);
    set_starts(load, Area::prepared, Area::first_scratch,
               start + Count{load.areas[Area::stage].blocks} * load.slots * block_bytes);
    set_starts(load, Area::first_scratch, Area::count, placer.scratch_start(staggers));
  }
  data->layout = store_own_buffers(task, tile);
  data->layout.total_blocks = in_blocks(placer.scratch_end(staggers));
  data->layout.reserved = plan.bypasses_l2 ? bypass_l2_flag : 0;
  if (placer.bytes_needed(staggers) > kernel_budget(task)) {
    data.error() =
        refuse(Errc::layout_too_large, placer.bytes_needed(staggers), kernel_budget(task));
  }
  return data;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
