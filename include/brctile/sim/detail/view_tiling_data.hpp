#pragma once

#include <cstdint>

#include "../../shared/store.hpp"
#include "tiling_data.hpp"

// The checks of what `ViewTilingData` adds to `TilingData`.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

inline void require_subset(const char* field, std::uint32_t set, std::uint32_t allowed) {
  require_field(field, set, set & allowed, set & allowed);
}

/// `part` is one of the two loads or stores of pairs.
inline void check_pairs(const wire::LoadData& part, const wire::LoadData& other,
                        const wire::TileAxes& tile) {
  require_field("the rank of a plan with pairs", tile.rank, 1, max_collapsed_rank - 1);
  require_field("the element size of a part", part.tile_bytes, other.source_bytes,
                other.source_bytes);
}

inline void check_store(const wire::StoreData& store, const wire::TileAxes& tile, bool has_pairs,
                        const wire::LayoutData& layout) {
  const wire::LoadData& steps = store.steps;
  for (std::uint32_t axis = 0; axis < tile.rank; ++axis) {
    require_field("an output's stride", store.strides[axis], 1, INT64_MAX / 128 / tile.dims[axis]);
  }
  wire::Geometry geometry{};
  if (has_pairs) {
    wire::fuse_pairs_into(geometry, tile, store.strides, steps.tile_bytes);
  } else {
    wire::fuse_axes_into(geometry, tile, store.strides, steps.tile_bytes, steps.tile_bytes);
  }
  const wire::Staging staging = wire::staging_of(geometry, Load::copy);
  const auto load = static_cast<int>(has_pairs || !staging.is_dense() ? Load::gather : Load::copy);
  require_field("a store's load", static_cast<int>(steps.load), load, load);
  require_field("a store's slots", steps.slots, 2, 2);
  require_field("pitch_elems", steps.pitch_elems, staging.pitch_elems, staging.pitch_elems);
  require_field("run_axes", steps.run_axes, staging.run_axes, staging.run_axes);
  if (steps.load == Load::gather) {
    wire::Geometry stage{};
    wire::arrange_into(stage, geometry, steps.pitch_elems, has_pairs ? wire::repeat_bytes : 0);
    const std::int64_t lane_bytes = wire::span_lanes_of(stage).source_bytes;
    require_field("lane_bytes", steps.lane_bytes, lane_bytes, lane_bytes);
    require_field("table_rows", steps.table_rows, 1, stage.elems);
    require_field("the size of the table's work buffer", steps.areas[wire::Area::blocks].blocks, 1,
                  layout.total_blocks);
  }
}

template <int Inputs, int Outputs>
void check_inputs(const device::ViewTilingData<Inputs, Outputs>& tiling) {
  const device::TilingData<Inputs>& tiles = tiling.tiles;
  const std::uint32_t tensors = ((1U << tiles.walk.inputs) - 1) & ~std::uint32_t{tiling.indices};
  require_subset("indices", tiling.indices, (1U << tiles.walk.inputs) - 1);
  require_subset("second_inputs", tiling.second_inputs, tensors & tensors << 1);
  require_subset("the set of paired loads", wire::pairs_in(tiles) << 1, tiling.second_inputs);
  for (int i = 0; i < tiles.walk.inputs; ++i) {
    const wire::LoadData& load = tiles.loads[i];
    require_field("an input's start", tiling.input_starts[i], 0, INT64_MAX / 8);
    if (i > 0 && load.load == Load::paired) {
      check_pairs(load, tiles.loads[i - 1], full_tile(tiles.walk));
    }
    if ((tensors >> i & 1) == 0 && (load.slots != 1 || load.source_bytes != 4)) {
      damaged("input ", i, " is an index, but its load is not made for one");
    }
  }
}

template <int Inputs, int Outputs>
void check_outputs(const device::ViewTilingData<Inputs, Outputs>& tiling) {
  const wire::LayoutData& layout = tiling.tiles.layout;
  const wire::TileAxes tile = full_tile(tiling.tiles.walk);
  require_field("outputs", layout.outputs, 1, Outputs);
  const std::uint32_t outputs = (1U << layout.outputs) - 1;
  require_subset("output_views", tiling.output_views, outputs);
  require_subset("second_outputs", tiling.second_outputs, outputs & outputs << 1);
  for (int i = 0; i < layout.outputs; ++i) {
    const wire::StoreData& store = tiling.stores[i];
    const bool has_pairs = wire::stores_pairs(tiling, i);
    require_field("an output's start", store.start, 0, INT64_MAX / 8);
    if (has_pairs) {
      require_subset("the set of paired stores", 3U << i, tiling.output_views);
      check_pairs(tiling.stores[i + 1].steps, store.steps, tile);
    }
    if ((tiling.output_views >> i & 1) != 0 && (i == 0 || store.steps.load != Load::paired)) {
      check_buffers(store.steps, layout);
      require_field("a store's element size", store.steps.tile_bytes, layout.output_bytes[i],
                    layout.output_bytes[i]);
      check_store(store, tile, has_pairs, layout);
    }
  }
}

template <int Inputs, int Outputs>
void check_tiling(const device::ViewTilingData<Inputs, Outputs>& tiling) {
  require_format(tiling.format, device::view_format);
  check_tiles(tiling.tiles, wire::pairs_in(tiling.tiles), tiling.output_views);
  if (tiling.tiles.walk.fused_product != 0) {
    check_inputs(tiling);
    check_outputs(tiling);
  }
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
