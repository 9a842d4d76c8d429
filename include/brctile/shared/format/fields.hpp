#pragma once

#include <cstdint>

#include "../../base/annotation.hpp"
#include "one_axis.hpp"
#include "views.hpp"

// What the stored formats say without a field of that name.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The stored format has no flag for this.
BRCTILE_DETAIL_SHARED bool has_intermediate(const LoadData& load) {
  return load.areas[Area::prepared].blocks != 0;
}

/// Where the tiles of an input's intermediate results lie.
BRCTILE_DETAIL_SHARED Span tiles_of(const LoadData& load) {
  return load.areas[load.load == Load::copy ? Area::prepared : Area::tile];
}

BRCTILE_DETAIL_SHARED bool has_l2_bypass(const LayoutData& layout) {
  return (layout.reserved & bypass_l2_flag) != 0;
}

template <int Inputs>
BRCTILE_DETAIL_SHARED std::uint16_t formula_hash_in(const device::TilingData<Inputs>& tiling) {
  return tiling.walk.reserved;
}

template <int Inputs>
BRCTILE_DETAIL_SHARED std::uint16_t formula_hash_in(
    const device::OneAxisTilingData<Inputs>& tiling) {
  return tiling.formula;
}

template <int Inputs, int Outputs>
BRCTILE_DETAIL_SHARED std::uint16_t formula_hash_in(
    const device::ViewTilingData<Inputs, Outputs>& tiling) {
  return formula_hash_in(tiling.tiles);
}

/// The inputs whose load brings whole pairs, for themselves and for the next input.
template <int Inputs>
BRCTILE_DETAIL_SHARED std::uint32_t pairs_in(const device::TilingData<Inputs>& tiling) {
  std::uint32_t pairs = 0;
  for (int i = 1; i < Inputs; ++i) {
    pairs |= tiling.loads[i].load == Load::paired ? 1U << (i - 1) : 0;
  }
  return pairs;
}

/// Whether an output's store writes whole pairs.
template <int Inputs, int Outputs>
BRCTILE_DETAIL_SHARED bool stores_pairs(const device::ViewTilingData<Inputs, Outputs>& tiling,
                                        std::uint32_t output) {
  return output + 1 < Outputs && tiling.stores[output + 1].steps.load == Load::paired;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
