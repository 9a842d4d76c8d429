#pragma once

#include <cstdint>

#include "format/general.hpp"

// Whether a launch writes memory that another of its tensors uses. A tiling function sees no
// addresses, so the kernel has to ask. A host that has the addresses can ask before it launches.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// The collapsed axes of a plan.
struct PlanAxes {
  const std::int64_t* dims;
  std::uint32_t rank;
};

/// Where an input or an output lies in global memory.
struct Footprint {
  std::uint64_t address;
  std::uint64_t bytes;  ///< From its first element to the end of its last.
  std::uint32_t width;
  const std::int64_t* strides;  ///< Null if its elements simply follow each other.
};

BRCTILE_DETAIL_IN_LINE BRCTILE_DETAIL_SHARED Footprint dense_footprint(std::uint64_t address,
                                                                       std::uint32_t width,
                                                                       std::int64_t elems) {
  return {address, static_cast<std::uint64_t>(elems) * width, width, nullptr};
}

BRCTILE_DETAIL_IN_LINE BRCTILE_DETAIL_SHARED Footprint strided_footprint(
    std::uint64_t address, std::uint32_t width, PlanAxes extents, const std::int64_t* strides) {
  std::uint64_t reach = 1;
  for (std::uint32_t axis = 0; axis < extents.rank; ++axis) {
    reach += static_cast<std::uint64_t>((extents.dims[axis] - 1) * strides[axis]);
  }
  return {address, reach * width, width, strides};
}

/// What is left of a tensor without the axes that step by `period` bytes or more.
struct InnerAxes {
  std::int64_t bytes;
  std::int64_t longest_step;  ///< 0 if no axis is left.
};

BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DETAIL_SHARED InnerAxes inner_axes(Footprint tensor,
                                                                      PlanAxes extents,
                                                                      std::int64_t period) {
  if (tensor.strides == nullptr) {
    return {static_cast<std::int64_t>(tensor.bytes), 0};
  }
  InnerAxes inner{tensor.width, 0};
  for (std::uint32_t axis = 0; axis < extents.rank; ++axis) {
    const std::int64_t step = extents.dims[axis] > 1 ? tensor.strides[axis] * tensor.width : 0;
    if (step < period) {
      inner.bytes += (extents.dims[axis] - 1) * step;
      inner.longest_step = step > inner.longest_step ? step : inner.longest_step;
    }
  }
  return inner;
}

/// Takes away one axis after the other, from the longest step on. The tensors are apart as soon as
/// what is left of one lies in a gap that this axis leaves in the other.
BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DETAIL_SHARED bool may_share_bytes(Footprint a, Footprint b,
                                                                      PlanAxes extents) {
  auto distance = static_cast<std::int64_t>(b.address - a.address);
  InnerAxes of_a = inner_axes(a, extents, INT64_MAX);
  InnerAxes of_b = inner_axes(b, extents, INT64_MAX);
  while (of_a.longest_step > 0 || of_b.longest_step > 0) {
    const std::int64_t period =
        of_a.longest_step > of_b.longest_step ? of_a.longest_step : of_b.longest_step;
    of_a = inner_axes(a, extents, period);
    of_b = inner_axes(b, extents, period);
    if (of_a.bytes > period || of_b.bytes > period) {
      return true;
    }
    const std::int64_t ahead = (distance % period + period) % period;
    const bool starts_in_a = ahead < of_a.bytes;
    const bool ends_in_next_a = period - ahead < of_b.bytes;
    if (starts_in_a == ends_in_next_a) {
      return starts_in_a;
    }
    distance = starts_in_a ? ahead : ahead - period;
  }
  return true;
}

BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DETAIL_SHARED bool are_same_strides(const std::int64_t* a,
                                                                       const std::int64_t* b,
                                                                       PlanAxes extents) {
  std::int64_t dense = 1;
  for (std::uint32_t axis = extents.rank; axis-- > 0;) {
    const std::int64_t of_a = a == nullptr ? dense : a[axis];
    const std::int64_t of_b = b == nullptr ? dense : b[axis];
    if (of_a != of_b && extents.dims[axis] != 1) {
      return false;
    }
    dense *= extents.dims[axis];
  }
  return true;
}

/// It misses no overlap. It is also true for views that are interleaved in too intricate a way.
BRCTILE_DETAIL_IN_LINE BRCTILE_DETAIL_SHARED bool overlap(const Footprint& a, const Footprint& b,
                                                          PlanAxes extents) {
  // An address before a tensor wraps around, and so gives an offset beyond its end.
  if (b.address - a.address >= a.bytes && a.address - b.address >= b.bytes) {
    return false;
  }
  if (a.strides == nullptr && b.strides == nullptr) {
    return true;
  }
  return may_share_bytes(a, b, extents);
}

/// Whether each element of the output lies on the input's element with the same indices. A tile
/// is read before it is written, so only then may the two share memory.
BRCTILE_DETAIL_IN_LINE BRCTILE_DETAIL_SHARED bool is_in_place(const Footprint& output,
                                                              const Footprint& input,
                                                              PlanAxes extents) {
  if (output.address != input.address || output.bytes != input.bytes ||
      output.width != input.width) {
    return false;
  }
  return output.strides == input.strides ||
         are_same_strides(output.strides, input.strides, extents);
}

/// All of a table, since any entry may be named. The first part of a table stands for both.
BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DETAIL_SHARED Footprint table_footprint(std::uint64_t address,
                                                                           TilingView tiling,
                                                                           std::uint32_t index) {
  const OperandData& operand = tiling.operands[index];
  const std::uint32_t width = operand.steps.source_bytes;
  const std::int64_t entries = operand.entries.value();
  if (operand.origin == Origin::same_tensor || entries == 0) {
    return dense_footprint(0, width, 0);
  }
  std::int64_t reach = 1 + (entries - 1) * operand.entry_stride.value();
  for (std::uint32_t axis = 0; axis < tiling.walk->rank; ++axis) {
    if (operand.strides[axis] >> tiling.walk->entry_shift == 0) {
      reach += (tiling.walk->dims[axis] - 1) * operand.strides[axis];
    }
  }
  if (index + 1 < tiling.operand_count()) {  // Only a second part has a start.
    reach += tiling.operands[index + 1].start;
  }
  // No other footprint has this width, so a table is never taken for a tensor that is in place.
  return {address, static_cast<std::uint64_t>(reach) * width, block_bytes + index, nullptr};
}

}  // namespace detail
BRCTILE_END_NAMESPACE
