#pragma once

#include <cstdint>

#include "tile_input.hpp"

// Tiles that share an input's data follow each other in the loop. A core that takes only part of
// such a group reads data that another core reads too; smaller tiles in longer runs read less.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The inputs of one kind that several tiles share.
struct SharedReads {
  std::int64_t bytes = 0;
  std::int64_t group = 1;  ///< Indices of the outer axes that share the heaviest one's data.

  constexpr void add(std::int64_t input_bytes, std::int64_t input_group) {
    group = input_bytes > bytes ? input_group : group;
    bytes += input_bytes;
  }
};

/// For tiles that cut one axis.
struct Rereads {
  SharedReads per_index{};  ///< Inputs that vary along the axis; bytes are for one index of it.
  SharedReads per_tile{};   ///< Inputs that are broadcast along it.
};

/// Of one group's `bytes`, what a core with `tiles` tiles reads beyond its share.
constexpr std::int64_t excess_bytes(std::int64_t bytes, std::int64_t group, std::int64_t tiles) {
  if (bytes == 0 || tiles % group == 0) {
    return 0;
  }
  return group % tiles == 0 ? bytes - bytes / (group / tiles) : bytes;
}

constexpr Rereads rereads_of(const Plan& plan, int split_axis) {
  Rereads rereads;
  const InputSet inputs = plan.pattern.stretched & ~plan.internal.scalars;
  for (int i = 0; inputs >> i != 0; ++i) {
    if (contains(inputs, i)) {
      std::int64_t group = 1;
      std::int64_t bytes = source_bytes(plan, i);
      for (int axis = 0; axis < plan.dims.size(); ++axis) {
        const bool broadcast = contains(plan.pattern.broadcast_on[axis], i);
        group *= axis < split_axis && broadcast ? plan.dims[axis] : 1;
        bytes *= axis > split_axis && !broadcast ? plan.dims[axis] : 1;
      }
      if (contains(plan.pattern.broadcast_on[split_axis], i)) {
        rereads.per_tile.add(bytes, group);
      } else if (group > 1) {
        rereads.per_index.add(bytes, group);
      }
    }
  }
  return rereads;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
