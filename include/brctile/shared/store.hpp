#pragma once

#include <cstdint>

#include "load/lanes.hpp"
#include "load/pairs.hpp"

// The geometry of a store that goes through Gather.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// DMA wants each run of an output to start on a block of the stage, `pitch_elems` apart. This
/// describes that stage as a view of the computed tile, so that `span_gather` can fill it. The
/// padding after a run repeats what follows the run, and is never stored. For pairs, `part_bytes`
/// is the distance between the tiles of the two parts. Otherwise it is 0.
BRCTILE_DETAIL_SHARED void arrange_into(Geometry& stage, const Geometry& output,
                                        std::uint32_t pitch_elems, std::uint32_t part_bytes) {
  const bool has_pairs = part_bytes != 0;
  const bool has_runs = output.run_axes < output.rank;
  const std::int64_t width = output.tile_bytes;
  // Without pairs, a run is moved in the widest lanes that divide it.
  const std::uint32_t unit =
      has_pairs ? output.tile_bytes : lanes_dividing(output, output.run_elems).source_bytes;
  const std::int64_t step = has_pairs ? 2 * unit : unit;
  const std::int64_t dims[] = {output.elems / output.run_elems,
                               (has_runs ? pitch_elems : output.elems) * width / step, 2};
  const std::int64_t strides[] = {output.run_elems * width / step, 1, part_bytes / unit};
  const std::uint32_t outermost = has_runs ? 0 : 1;
  // Two rows for a full tile keep the outermost axis, even in a tail that has one row.
  fuse_axes_into(stage, {dims, has_pairs ? 3U : 2U, outermost, 2, dims[outermost]}, strides, unit,
                 unit);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
