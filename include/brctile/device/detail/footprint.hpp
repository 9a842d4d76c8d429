#pragma once

#include <cstdint>

#include "ascendc.hpp"

// Whether a launch writes memory that another of its tensors uses. Only the kernel can tell,
// because a tiling function sees no addresses.

BRCTILE_DETAIL_BEGIN_KERNEL

/// The collapsed axes of a plan.
struct Extents {
  const std::int64_t* dims;
  std::uint32_t rank;
};

/// Where an input or an output lies in global memory.
struct Footprint {
  Address address;
  std::uint64_t bytes;  ///< From its first element to the end of its last.
  std::uint32_t width;
  const std::int64_t* strides;  ///< Null if its elements simply follow each other.
};

BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE Footprint dense_footprint(Address address,
                                                                std::uint32_t width,
                                                                std::int64_t elems) {
  return {address, static_cast<std::uint64_t>(elems) * width, width, nullptr};
}

BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE Footprint strided_footprint(Address address,
                                                                  std::uint32_t width,
                                                                  Extents extents,
                                                                  const std::int64_t* strides) {
  std::uint64_t reach = 1;
  for (std::uint32_t axis = 0; axis < extents.rank; ++axis) {
    reach += static_cast<std::uint64_t>((extents.dims[axis] - 1) * strides[axis]);
  }
  return {address, reach * width, width, strides};
}

/// An address before the tensor wraps around, and so gives an offset beyond its end.
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE std::uint64_t offset_in(const Footprint& tensor,
                                                              Address address) {
  return reinterpret_cast<std::uint64_t>(address) - reinterpret_cast<std::uint64_t>(tensor.address);
}

/// What is left of a tensor without the axes that step by `period` bytes or more.
struct InnerAxes {
  std::int64_t bytes;
  std::int64_t longest_step;  ///< 0 if no axis is left.
};

BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE InnerAxes inner_axes(Footprint tensor, Extents extents,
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
BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE bool may_share_bytes(Footprint a, Footprint b,
                                                               Extents extents) {
  auto distance = static_cast<std::int64_t>(offset_in(a, b.address));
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

BRCTILE_DETAIL_OUT_OF_LINE BRCTILE_DEVICE bool are_same_strides(const std::int64_t* a,
                                                                const std::int64_t* b,
                                                                Extents extents) {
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
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool overlap(const Footprint& a, const Footprint& b,
                                                   Extents extents) {
  if (offset_in(a, b.address) >= a.bytes && offset_in(b, a.address) >= b.bytes) {
    return false;
  }
  if (BRCTILE_DETAIL_IN_SEPARATE_BUFFERS(a.address, b.address)) {
    return false;
  }
  if (a.strides == nullptr && b.strides == nullptr) {
    return true;
  }
  return may_share_bytes(a, b, extents);
}

/// Whether each element of the output lies on the input's element with the same indices. A tile
/// is read before it is written, so only then may the two share memory.
BRCTILE_DETAIL_IN_LINE BRCTILE_DEVICE bool is_in_place(const Footprint& output,
                                                       const Footprint& input, Extents extents) {
  if (output.address != input.address || output.bytes != input.bytes ||
      output.width != input.width) {
    return false;
  }
  return output.strides == input.strides ||
         are_same_strides(output.strides, input.strides, extents);
}

BRCTILE_DETAIL_END_KERNEL
