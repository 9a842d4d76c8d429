#pragma once

#include <cstdint>

#include "lanes.hpp"
#include "staging.hpp"

// The geometry of `gather` and `span_gather`.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

BRCTILE_DETAIL_SHARED bool uses_table(Load load) {
  return load == Load::gather || load == Load::span_gather;
}

/// The rows of a span start at any element, so only an element can be cut into lanes.
BRCTILE_DETAIL_SHARED Lanes span_lanes_of(const Geometry& geometry) {
  return lanes_dividing(geometry, 1);
}

BRCTILE_DETAIL_SHARED Staging staging_as_span(const Geometry& geometry) {
  const auto reach = static_cast<std::uint32_t>(reach_of(geometry));
  return runs_of(geometry, reach, reach, geometry.rank);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
