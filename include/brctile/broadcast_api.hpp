#pragma once

#include <cstdint>

#include "base/arithmetic.hpp"
#include "base/chip.hpp"
#include "error.hpp"
#include "problem.hpp"

// The rules of AscendC's static `Broadcast<T, dim, axis>`.

BRCTILE_BEGIN_NAMESPACE

/// Any `sharedTmpBuffer` of at least `min_bytes` works; above `max_bytes` it gains nothing.
/// The vendor's maximum can be below its minimum. This one never is.
struct ScratchRange {
  std::int64_t min_bytes = 0;
  std::int64_t max_bytes = 0;
};

namespace detail {

/// DAV_3510 narrows each extent to 16 bits.
inline constexpr std::int64_t max_broadcast_extent = 65535;

/// Scratch for (rows,1) to (rows,columns) on DAV_2201, with elements of 2 or 4 bytes.
constexpr ScratchRange column_scratch(std::int64_t rows, std::int64_t columns, std::int64_t width) {
  const std::int64_t row_bytes = columns * width;
  const std::int64_t padded = row_bytes % block_bytes == 0 ? 0 : align_up(row_bytes, block_bytes);
  ScratchRange range;
  range.min_bytes = block_bytes / width * (block_bytes + padded);
  range.max_bytes = larger(range.min_bytes, block_bytes * align_up(rows, 8) + rows * padded);
  return range;
}

constexpr std::int64_t small_product(const Shape& shape) {
  return shape.size() == 1 ? shape[0] : saturating_mul(shape[0], shape[1]);
}

}  // namespace detail

/// No error if the static Broadcast can stretch `source` to `target` on this architecture.
/// It only moves bits, so a type that it lacks may be passed as another of the same size.
constexpr Error check_broadcast_api(const Shape& source, const Shape& target, DType dtype,
                                    Arch arch) {
  const std::int64_t width = size_of(dtype);
  if (!detail::is_known_arch(static_cast<int>(arch))) {
    return detail::refuse(Errc::unknown_arch, static_cast<int>(arch));
  }
  if (width == 0 || width == 8) {
    return detail::refuse(Errc::broadcast_dtype, static_cast<int>(dtype));
  }
  if (target.empty() || target.size() > 2) {
    return detail::refuse(Errc::broadcast_rank, target.requested_size(), 2);
  }
  if (source.size() != target.size()) {
    return Error{Errc::broadcast_rank, 0, -1, source.requested_size(), 2};
  }
  int stretched = 0;
  for (int axis = 0; axis < target.size(); ++axis) {
    if (target[axis] < 1) {
      return Error{Errc::not_positive, -1, axis, target[axis]};
    }
    if (source[axis] != 1 && source[axis] != target[axis]) {
      return Error{Errc::shape_mismatch, 0, axis, source[axis], target[axis]};
    }
    if (detail::chip_of(arch).has_dynamic_broadcast &&
        target[axis] > detail::max_broadcast_extent) {
      return Error{Errc::broadcast_too_large, -1, axis, target[axis], detail::max_broadcast_extent};
    }
    stretched += source[axis] != target[axis] ? 1 : 0;
  }
  if (detail::small_product(target) > UINT32_MAX) {
    return detail::refuse(Errc::broadcast_too_large, detail::small_product(target), UINT32_MAX);
  }
  const std::int64_t row_bytes = source.back() * width;
  if (stretched != 0 && source.back() != 1 && row_bytes % detail::block_bytes != 0) {
    return Error{Errc::broadcast_alignment, 0, 1, row_bytes, detail::block_bytes};
  }
  return {};
}

/// What `GetBroadCastMaxMinTmpSize` computes. DAV_3510 ignores the buffer, and needs none.
constexpr Result<ScratchRange> broadcast_api_scratch(const Shape& source, const Shape& target,
                                                     DType dtype, Arch arch) {
  if (const Error error = check_broadcast_api(source, target, dtype, arch); !error.ok()) {
    return error;
  }
  ScratchRange range;
  if (detail::chip_of(arch).has_dynamic_broadcast) {
    return range;
  }
  const std::int64_t width = size_of(dtype);
  const std::int64_t source_elems = detail::small_product(source);
  const std::int64_t target_elems = detail::small_product(target);
  const bool trivial = source_elems == target_elems || source_elems == 1;
  if (!trivial && source.back() == 1) {
    range = detail::column_scratch(target[0], target[1], detail::larger(width, 2));
  } else if (!trivial || width == 1) {
    range = ScratchRange{detail::block_bytes, detail::block_bytes};
  }
  if (width == 1) {  // Both tensors are held as half on the way.
    const std::int64_t as_half =
        2 * (detail::align_up(source_elems, 16) + detail::align_up(target_elems, 16));
    range.min_bytes += as_half;
    range.max_bytes += as_half;
  }
  return range;
}

BRCTILE_END_NAMESPACE
