#pragma once

#include <cstdint>

#include "shape/collapse.hpp"

// CANN's choice between OneDim, UB Broadcast and NDDMA.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// CANN's list. It leaves out bool and the 8-bit floats.
constexpr bool is_narrow(DType dtype) { return dtype >= DType::int8 && dtype <= DType::bfloat16; }

constexpr std::int64_t last_axis_bytes(const Collapsed& shape, DType dtype) {
  return shape.dims.back() * size_of(dtype);
}

/// The first input that is broadcast on an outer axis only and has long rows, or -1.
constexpr int long_row_input(const Collapsed& shape, const Signature& signature,
                             const SocSpec& soc) {
  for (const int i :
       Members(shape.pattern.stretched & ~shape.pattern.broadcast_on[shape.dims.size() - 1])) {
    if (last_axis_bytes(shape, signature.inputs[i]) >= soc.nddma_cache_bytes / 2) {
      return i;
    }
  }
  return -1;
}

/// The first rule that applies. `computed` has the inputs that are computed in UB before they are
/// broadcast.
constexpr Reason find_reason(const Collapsed& shape, const Signature& signature, const SocSpec& soc,
                             Force force, BitSet computed) {
  if (shape.dims.size() == 1) {
    return shape.elems == 0 ? Reason::empty_output : Reason::one_axis;
  }
  if (signature.roles.whole_rows) {
    return Reason::whole_rows;
  }
  if (!chip_of(soc.arch).has_nddma) {
    return Reason::no_nddma;
  }
  if ((computed & shape.pattern.stretched) != 0) {
    return Reason::intermediate;
  }
  if (force != Force::automatic) {
    return Reason::forced;
  }
  if (long_row_input(shape, signature, soc) >= 0) {
    return Reason::long_last_axis;
  }
  const int first = first_of(shape.pattern.stretched);
  if (first >= 0 && is_narrow(signature.inputs[first]) &&
      last_axis_bytes(shape, signature.inputs[first]) % block_bytes == 0) {
    return Reason::narrow_aligned;
  }
  return Reason::otherwise;
}

constexpr Branch branch_for(Reason reason, Force force) {
  if (reason == Reason::empty_output || reason == Reason::one_axis) {
    return Branch::one_dim;
  }
  const bool nddma =
      reason == Reason::otherwise || (reason == Reason::forced && force == Force::nddma);
  return nddma ? Branch::nddma : Branch::ub_broadcast;
}

/// CANN numbers a schedule by the axes inside a tile, before FuseAxis.
constexpr int schedule_mode(Branch branch, int tile_rank, std::int64_t one_dim_align) {
  if (branch == Branch::one_dim) {
    return one_dim_align == 512 ? 202 : 201;
  }
  if (branch == Branch::nddma) {
    return tile_rank <= nddma_rank ? 1 : 2;
  }
  return tile_rank <= 4 ? 100 + tile_rank : 109;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
