#pragma once

#include "staging.hpp"

// The geometry of `nddma` and `nddma_loop`.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// One call writes the inner five axes, already expanded.
BRCTILE_DETAIL_SHARED Staging staging_by_nddma(const Geometry& geometry) {
  return runs_of(geometry, elems_inside(geometry, nddma_rank), geometry.elems, 0);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
