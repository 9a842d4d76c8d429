#pragma once

#include <cstdint>

#include "footprint.hpp"

// A first guess at the largest tile that fits. The footprint has the last word; a good guess only
// spares the planner a second round.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Guesses are in sixteenths of a byte per tile element.
inline constexpr std::int64_t guess_scale = 16;

/// The outputs, twice, the temporaries, and the inputs that are never broadcast.
constexpr std::int64_t certain_bytes_per_elem(const Plan& plan) {
  const Signature& signature = plan.internal;
  std::int64_t bytes = 0;
  for (const DType dtype : signature.outputs) {
    bytes += std::int64_t{2} * size_of(dtype);
  }
  for (const DType dtype : signature.temporaries) {
    bytes += size_of(dtype);
  }
  for (int i = 0; i < plan.input_count; ++i) {
    if (!contains(plan.pattern.stretched, i)) {
      bytes += 2 * source_bytes(plan, i) + size_of(signature.intermediates[i]);
    }
  }
  return bytes;
}

/// A stretched input in tiles that cut `split_axis`: the tile, and two slots for what is read.
constexpr std::int64_t guess_input(const Plan& plan, int input, int split_axis) {
  std::int64_t repeats = 1;
  for (int axis = split_axis; axis < plan.dims.size(); ++axis) {
    repeats *= contains(plan.pattern.broadcast_on[axis], input) ? plan.dims[axis] : 1;
  }
  const std::int64_t two_slots = 2 * guess_scale * source_bytes(plan, input);
  const bool by_nddma = plan.branch == Branch::nddma && plan.dims.back() >= block_bytes &&
                        !contains(plan.pattern.broadcast_on[plan.dims.size() - 1], input);
  if (repeats == 1 || by_nddma) {
    return two_slots;
  }
  return guess_scale * tile_bytes(plan, input) + two_slots / smaller(repeats, 8);
}

/// DAV_2201's padded rows, which weigh more the shorter they are. Bytes are held twice, as half.
constexpr std::int64_t guess_scratch(const Plan& plan, int input) {
  const std::int64_t width = tile_bytes(plan, input);
  return guess_scale * (width == 1 ? 4 : width) +
         smaller(2 * guess_scale * block_bytes / plan.dims.back(), guess_scale * width);
}

constexpr std::int64_t guess_tile_elems(const Plan& plan) {
  const std::int64_t budget = kernel_budget(plan);
  const std::int64_t certain = certain_bytes_per_elem(plan);
  int split_axis = plan.dims.size() - 1;
  for (std::int64_t inner = plan.dims.back(); split_axis > 0 && inner <= budget / (2 * certain);) {
    inner *= plan.dims[--split_axis];
  }
  const bool pads_rows = plan.soc.arch == Arch::dav_2201 && split_axis + 1 < plan.dims.size() &&
                         (plan.dims.back() <= 16 || plan.dims.back() % 16 != 0);
  std::int64_t guess = guess_scale * certain;
  std::int64_t scratch = 0;
  const InputSet in_tiles = plan.pattern.stretched & ~plan.internal.scalars;
  for (int i = 0; in_tiles >> i != 0; ++i) {
    if (contains(in_tiles, i)) {
      guess += guess_input(plan, i, split_axis);
      scratch = larger(scratch, pads_rows ? guess_scratch(plan, i) : 0);
    }
  }
  // A thirty-second is left for tables and for rounding.
  return (budget - budget / 32) * guess_scale /
         larger(guess + scratch, guess_scale * widest_bytes(plan));
}

}  // namespace detail
BRCTILE_END_NAMESPACE
