#pragma once

#include <cstdint>

#include "../annotation.hpp"
#include "one_axis.hpp"

// What the stored formats say without a field of that name.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The stored format has no flag for this.
BRCTILE_DETAIL_SHARED bool has_intermediate(const LoadData& load) {
  return load.areas[Area::prepared].blocks != 0;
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

}  // namespace detail
BRCTILE_END_NAMESPACE
