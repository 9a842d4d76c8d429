#pragma once

#include "block_copy.hpp"
#include "gather.hpp"
#include "nddma.hpp"
#include "transpose.hpp"
#include "weave.hpp"

// Finds the geometry for a value of `Load`. A kernel has no pointers to functions, so these are
// conditions and not rows.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

BRCTILE_DETAIL_SHARED bool moves_lanes(Load load) {
  return uses_table(load) || load == Load::weave || load == Load::block_copy ||
         load == Load::fill_copy || load == Load::row_copy;
}

/// The widest lanes that `load` can use.
BRCTILE_DETAIL_SHARED Lanes lanes_of(const Geometry& geometry, Load load) {
  return load == Load::weave         ? weave_lanes_of(geometry)
         : load == Load::span_gather ? span_lanes_of(geometry)
                                     : row_lanes_of(geometry);
}

/// Runs are as long as global memory allows, unless the load needs them otherwise.
BRCTILE_DETAIL_SHARED Staging staging_of(const Geometry& geometry, Load load) {
  if (load == Load::nddma || load == Load::nddma_loop) {
    return staging_by_nddma(geometry);
  }
  if (load == Load::span_gather) {
    return staging_as_span(geometry);
  }
  if (load == Load::fill_copy || load == Load::row_copy ||
      (load == Load::block_copy && rows_of(geometry, load).unit_elems == 0)) {
    return staging_by_rows(geometry);
  }
  return runs_of(geometry, geometry.run_elems, geometry.source_elems, geometry.run_axes);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
