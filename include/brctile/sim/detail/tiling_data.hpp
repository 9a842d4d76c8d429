#pragma once

#include <cstdint>
#include <functional>

#include "../../shared/format/fields.hpp"
#include "../../shared/load/table.hpp"
#include "machine/call.hpp"

// Tiling data that contradicts itself stops the kernel with the cause, before any of it is used. A
// device skips these checks, because they would cost it time on every launch.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

namespace wire = ::brctile::detail;

template <class... Parts>
[[noreturn]] void damaged(Parts... parts) {
  stop(Fault::trap, "Trap", "the tiling data is damaged: ", parts...);
}

inline void require_field(const char* field, std::int64_t value, std::int64_t low,
                          std::int64_t high) {
  if (value < low || value > high) {
    low == high ? damaged(field, " is ", value, "; the other fields make it ", low)
                : damaged(field, " is ", value, "; expected ", low, " to ", high);
  }
}

inline void require_width(const char* field, std::int64_t bytes) {
  if (bytes != 1 && bytes != 2 && bytes != 4 && bytes != 8) {
    damaged(field, " is ", bytes, "; expected 1, 2, 4 or 8");
  }
}

inline void require_format(std::int64_t format, std::int64_t expected) {
  if (format != expected) {
    stop(Fault::trap, "Trap", "the tiling data has format ", format, "; this struct has format ",
         expected);
  }
}

template <int Inputs>
void check_walk(const device::TileWalk<Inputs>& walk) {
  require_format(walk.format, device::tiling_format);
  if (walk.inputs > Inputs) {
    stop(Fault::trap, "Trap", "the plan has ", walk.inputs,
         " inputs, and the kernel's tiling struct holds ", Inputs);
  }
  require_field("inputs", walk.inputs, 1, Inputs);
  require_field("rank", walk.rank, 1, max_collapsed_rank);
  require_field("ub_split_axis", walk.ub_split_axis, 0, walk.rank - 1);
  if (walk.rank == 1 && walk.dims[0] == 0) {
    return require_field("fused_product", walk.fused_product, 0, 0);
  }
  std::int64_t elems = 1;
  std::int64_t outer = 1;
  for (int axis = 0; axis < walk.rank; ++axis) {
    require_field("an extent", walk.dims[axis], 1, INT64_MAX / elems);
    outer = axis == walk.ub_split_axis ? elems : outer;
    elems *= walk.dims[axis];
  }
  const std::int64_t extent = walk.dims[walk.ub_split_axis];
  require_field("ub_former", walk.ub_former, 1, extent);
  const std::int64_t pieces = (extent - 1) / walk.ub_former + 1;
  require_field("ub_outer", walk.ub_outer, pieces, pieces);
  require_field("fused_product", walk.fused_product, outer * pieces, outer * pieces);
  require_field("block_former", walk.block_former, 1, walk.fused_product);
  unsigned seen = 0;
  for (int position = 0; position <= walk.ub_split_axis; ++position) {
    require_field("loop_order", walk.loop_order[position], 0, walk.ub_split_axis);
    seen |= 1U << walk.loop_order[position];
  }
  if (seen != (2U << walk.ub_split_axis) - 1) {
    damaged("loop_order names an axis twice");
  }
  for (int input = 0; input < Inputs; ++input) {
    std::int64_t room = input < walk.inputs ? INT64_MAX : 0;
    for (int axis = 0; axis < walk.rank; ++axis) {
      const std::int64_t steps = walk.dims[axis] > 1 ? walk.dims[axis] - 1 : 1;
      require_field("a stride", walk.strides[input][axis], 0, room / steps);
      room -= walk.strides[input][axis] * steps;
    }
  }
}

/// For `TileCursor`, which also runs outside a launch.
struct CheckWalk {
  template <int Inputs>
  static void check(const device::TileWalk<Inputs>& walk) {
    if (running_core != nullptr) {
      check_walk(walk);
    }
  }
};

/// A tensor that is planned larger than its buffer may reach one that the heap has put nearby. The
/// kernel does not trap for that, so that the report names the access and is the same in every run.
inline bool in_separate_buffers(const void* a, const void* b) {
  const Buffer* of_a = locate(*core().buffers, a).buffer;
  const Buffer* of_b = locate(*core().buffers, b).buffer;
  const std::less<> before;
  return of_a == nullptr || of_b == nullptr || !before(of_a->data, of_b->data + of_b->bytes) ||
         !before(of_b->data, of_a->data + of_a->bytes);
}

inline void check_arch(const wire::LayoutData& layout, int inputs) {
  if (!is_chip(layout.arch)) {
    damaged("arch is ", static_cast<int>(layout.arch),
            ", which is no architecture; the kernel's struct is for ", inputs,
            " inputs, so check that the host's is too");
  }
  if (layout.arch != core().arch) {
    trap("the plan is for the other architecture");
  }
}

/// The outputs in `views` have their buffers elsewhere.
inline void check_layout(const wire::LayoutData& layout, std::int64_t tile_elems,
                         std::uint32_t views = 0) {
  require_field("outputs", layout.outputs, 1, max_outputs);
  require_field("temporaries", layout.temporaries, 0, max_temporaries);
  require_field("keep_tiles", layout.keep_tiles, 0, 1);
  for (int i = 0; i < layout.outputs; ++i) {
    require_width("an output's element size", layout.output_bytes[i]);
    const std::int64_t slots = (views >> i & 1) != 0 ? 0 : 2;
    const std::int64_t least =
        layout.output_bounds[i] + slots * units(tile_elems * layout.output_bytes[i], block);
    require_field("the end of an output's buffers", layout.output_bounds[i + 1], least,
                  layout.total_blocks);
  }
  for (int i = 0; i < layout.temporaries; ++i) {
    require_field("the start of a temporary", layout.temporary_bounds[i],
                  layout.output_bounds[layout.outputs], layout.total_blocks);
    require_field("the end of a temporary", layout.temporary_bounds[i + 1],
                  layout.temporary_bounds[i] + 1, layout.total_blocks);
  }
}

inline void check_span(wire::Span span, std::int64_t slots, const wire::LayoutData& layout) {
  require_field("the end of an input's buffer", span.start + slots * span.blocks, 0,
                layout.total_blocks);
}

/// What a load relies on besides its buffers, which every call checks anyway.
inline bool suits(const wire::LoadData& load, const wire::Geometry& geometry) {
  switch (load.load) {
    case Load::copy:
      return !geometry.is_broadcast && wire::staging_of(geometry, load.load).is_dense();
    case Load::scalar:
      return geometry.source_elems == 1;
    case Load::duplicate:
      return geometry.source_elems <= 2 && geometry.rank <= 2;
    case Load::nddma:
      return geometry.rank <= wire::nddma_rank;
    case Load::nddma_loop:
      return geometry.rank > wire::nddma_rank;
    case Load::broadcast_api:
    case Load::fill_copy:
    case Load::row_copy:
      return geometry.rank == 2 && load.areas[wire::Area::table].blocks == 0 &&
             (load.source_bytes == 2 || load.source_bytes == 4 || load.load != Load::fill_copy);
    case Load::block_copy:  // Its pattern covers short rows only.
      return load.areas[wire::Area::table].blocks == 0 ||
             wire::rows_of(geometry, load.load).elems *
                     wire::lanes_of(geometry, load.load).elem_bytes <
                 16 * block;
    case Load::weave:
      return wire::can_weave(geometry);
    case Load::paired:  // It has no loader of its own.
      return false;
    case Load::span_gather:
      return static_cast<std::int64_t>(wire::reach_of(geometry)) <= core().ub_bytes;
    default:
      return true;
  }
}

inline void check_geometry(const wire::LoadData& load, const wire::Geometry& geometry,
                           const wire::LayoutData& layout) {
  require_field("axis_starts", load.axis_starts, geometry.axis_starts, geometry.axis_starts);
  if (!suits(load, geometry)) {
    damaged("load ", static_cast<int>(load.load), " does not suit its input's strides");
  }
  if (load.load == Load::scalar || load.load == Load::duplicate) {
    return;
  }
  const wire::Staging staging = wire::staging_of(geometry, load.load);
  require_field("pitch_elems", load.pitch_elems, staging.pitch_elems, staging.pitch_elems);
  require_field("run_axes", load.run_axes, staging.run_axes, staging.run_axes);
  const std::int64_t lane_bytes =
      wire::moves_lanes(load.load) ? wire::lanes_of(geometry, load.load).source_bytes : 0;
  require_field("lane_bytes", load.lane_bytes, lane_bytes, lane_bytes);
  if (wire::uses_table(load.load)) {
    require_field("table_rows", load.table_rows, 1, geometry.elems);
    require_field("the size of the table's work buffer", load.areas[wire::Area::blocks].blocks, 1,
                  layout.total_blocks);
  }
}

/// The elements of a tile if the input holds them in one stretch, and else 0.
inline std::int64_t stretch_elems(const wire::TileAxes& tile, const std::int64_t* strides) {
  std::int64_t elems = 1;
  for (std::uint32_t axis = tile.rank; axis-- > tile.split_axis;) {
    if (strides[axis] != elems) {
      return 0;
    }
    elems *= axis == tile.split_axis ? tile.rows : tile.dims[axis];
  }
  return elems;
}

/// A dense input, or one value along one axis, has one fused axis and needs no geometry. False for
/// any other input.
inline bool check_plain_load(const wire::LoadData& load, const wire::TileAxes& tile,
                             const std::int64_t* strides) {
  const std::int64_t stretch = load.load == Load::copy ? stretch_elems(tile, strides) : 0;
  const bool one_value = (load.load == Load::scalar || load.load == Load::duplicate) &&
                         tile.rank == 1 && strides[0] == 0;
  if (stretch == 0 && !one_value) {
    return false;
  }
  require_field("axis_starts", load.axis_starts, 1 << (tile.rank - 1), 1 << (tile.rank - 1));
  if (stretch != 0) {
    require_field("pitch_elems", load.pitch_elems, stretch, stretch);
    require_field("run_axes", load.run_axes, 1, 1);
    require_field("lane_bytes", load.lane_bytes, 0, 0);
  }
  return true;
}

inline void check_buffers(const wire::LoadData& load, const wire::LayoutData& layout) {
  if (static_cast<unsigned>(load.load) >= wire::load_count) {
    damaged("load ", static_cast<int>(load.load), " is unknown");
  }
  require_width("source_bytes", load.source_bytes);
  require_width("tile_bytes", load.tile_bytes);
  require_field("slots", load.slots, 1, 2);
  for (int area = 0; area < wire::Area::count; ++area) {
    check_span(load.areas[area], area == wire::Area::stage ? load.slots : 1, layout);
  }
  if (!wire::has_intermediate(load)) {
    require_field("tile_bytes", load.tile_bytes, load.source_bytes, load.source_bytes);
  }
}

inline void check_load(const wire::LoadData& load, const wire::TileAxes& tile,
                       const std::int64_t* strides, const wire::LayoutData& layout) {
  // The kernel has the other loads checked when it has worked out their geometry.
  const bool may_skip_loaders =
      load.load == Load::copy || load.load == Load::scalar || load.load == Load::duplicate;
  if (may_skip_loaders && !check_plain_load(load, tile, strides)) {
    wire::Geometry geometry{};
    wire::fuse_axes_into(geometry, tile, strides, load.source_bytes, load.tile_bytes);
    check_geometry(load, geometry, layout);
  }
}

template <int Inputs>
wire::TileAxes full_tile(const device::TileWalk<Inputs>& walk) {
  return {walk.dims, walk.rank, walk.ub_split_axis, walk.ub_former, walk.ub_former};
}

/// The view format passes the inputs that bring whole pairs, and the outputs that are views.
template <int Inputs>
void check_tiles(const device::TilingData<Inputs>& tiling, std::uint32_t pairs,
                 std::uint32_t output_views) {
  const device::TileWalk<Inputs>& walk = tiling.walk;
  require_format(walk.format, device::tiling_format);
  if (walk.inputs <= Inputs) {  // With more, the layout is not where this struct has it.
    check_arch(tiling.layout, Inputs);
  }
  check_walk(walk);
  if (walk.fused_product == 0) {
    return;
  }
  std::int64_t tile_elems = walk.ub_former;
  for (int axis = walk.ub_split_axis + 1; axis < walk.rank; ++axis) {
    tile_elems *= walk.dims[axis];
  }
  require_field("a tile's element count", tile_elems, 1, tiling.layout.total_blocks * block);
  check_layout(tiling.layout, tile_elems, output_views);
  for (int i = 0; i < walk.inputs; ++i) {
    check_buffers(tiling.loads[i], tiling.layout);
    if ((pairs >> i & 1) == 0) {
      check_load(tiling.loads[i], full_tile(walk), walk.strides[i], tiling.layout);
    }
  }
}

template <int Inputs>
BRCTILE_DETAIL_OUT_OF_LINE void check_tiling(const device::TilingData<Inputs>& tiling) {
  check_tiles(tiling, 0, 0);
}

template <int Inputs>
void check_tiling(const device::OneAxisTilingData<Inputs>& tiling) {
  require_format(tiling.format, device::one_axis_format);
  check_arch(tiling.layout, Inputs);
  require_field("elems", tiling.elems, 0, INT64_MAX);
  if (tiling.elems == 0) {
    return;
  }
  require_field("tile_elems", tiling.tile_elems, 1, tiling.elems);
  require_field("core_elems", tiling.core_elems, tiling.tile_elems, tiling.elems);
  check_layout(tiling.layout, tiling.tile_elems);
  require_width("the first input's element size", tiling.inputs[0].bytes);
  bool ended = false;
  for (const wire::OneAxisInput& input : tiling.inputs) {
    if (ended || input.bytes == 0) {
      ended = true;
      require_field("the element size of an input after the last", input.bytes, 0, 0);
      continue;
    }
    if (input.load != Load::copy && input.load != Load::scalar && input.load != Load::duplicate) {
      damaged("load ", static_cast<int>(input.load), " is not one that the one-axis form has");
    }
    require_width("an input's element size", input.bytes);
    require_field("slots", input.slots, 1, 2);
    check_span(input.buffer, input.slots, tiling.layout);
  }
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
