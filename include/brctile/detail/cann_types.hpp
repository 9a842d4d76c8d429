#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "../error.hpp"
#include "../problem.hpp"

// CANN's values in our terms, and the calls that only some CANN releases have.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

struct CannType {
  int code;  ///< The value of ge::DataType.
  DType dtype;
};

/// Quantised integers move like plain ones of their size.
inline constexpr CannType cann_types[] = {
    {0, DType::float32},      {1, DType::float16},        {2, DType::int8},
    {3, DType::int32},        {4, DType::uint8},          {6, DType::int16},
    {7, DType::uint16},       {8, DType::uint32},         {9, DType::int64},
    {10, DType::uint64},      {11, DType::float64},       {12, DType::boolean},
    {16, DType::complex64},   {18, DType::int8},          {19, DType::int16},
    {20, DType::int32},       {21, DType::uint8},         {22, DType::uint16},
    {27, DType::bfloat16},    {33, DType::complex32},     {34, DType::hifloat8},
    {35, DType::float8_e5m2}, {36, DType::float8_e4m3fn}, {37, DType::float8_e8m0}};

constexpr DType from_cann_type(int code) {
  for (const CannType& type : cann_types) {
    if (type.code == code) {
      return type.dtype;
    }
  }
  return DType::none;
}

/// Past the rank, `GetDim` returns leftover storage, so it is never asked.
template <class CannShape>
Shape from_cann_shape(const CannShape& extents) {
  Shape shape;
  for (std::size_t axis = 0; axis < extents.GetDimNum() && axis <= max_rank; ++axis) {
    shape.push_back(extents.GetDim(axis));
  }
  return shape;
}

/// A null or rank-0 stride means dense.
template <class CannStride>
Shape from_cann_strides(const CannStride* steps) {
  Shape strides;
  for (std::size_t axis = 0; steps != nullptr && axis < steps->GetDimNum() && axis <= max_rank;
       ++axis) {
    strides.push_back(steps->GetStride(axis));
  }
  return strides;
}

inline constexpr std::int64_t cann_unknown_extent = -1;
inline constexpr std::int64_t cann_unknown_rank = -2;

/// Broadcasts `shape` into `reversed`, whose axes run innermost first. An unknown extent gives way
/// to any known one but 1.
constexpr Error widen_inferred(Shape& reversed, const Shape& shape, int input) {
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    const int depth = shape.size() - 1 - axis;
    if (depth == reversed.size()) {
      reversed.push_back(1);
    }
    const std::int64_t extent = shape[axis];
    std::int64_t& wanted = reversed[depth];
    if (extent < cann_unknown_extent) {
      return Error{Errc::negative_extent, input, axis, extent};
    }
    if (wanted == 1 || (wanted == cann_unknown_extent && extent != 1)) {
      wanted = extent;
    } else if (extent != 1 && extent != cann_unknown_extent && extent != wanted) {
      return Error{Errc::shape_mismatch, input, axis, extent, wanted};
    }
  }
  return {};
}

template <class Context, class = void>
inline constexpr bool has_views = false;
template <class Context>
inline constexpr bool
    has_views<Context, std::void_t<decltype(std::declval<const Context&>().InputIsView(0))>> = true;

template <class Platform, class = void>
inline constexpr bool has_npu_arch = false;
template <class Platform>
inline constexpr bool
    has_npu_arch<Platform, std::void_t<decltype(std::declval<const Platform&>().GetCurNpuArch())>> =
        true;

template <class Platform>
std::int64_t arch_number(const Platform& platform) {
  if constexpr (has_npu_arch<Platform>) {
    return static_cast<std::int64_t>(platform.GetCurNpuArch());
  } else {
    constexpr std::int64_t ascend910b = 1;
    constexpr std::int64_t ascend950 = 4;
    const auto version = static_cast<std::int64_t>(platform.GetSocVersion());
    return version == ascend910b ? 2201 : version == ascend950 ? 3510 : version;
  }
}

/// `CoreMemType::UB`, whose type is taken from the call that wants it.
template <class Platform, class Memory>
constexpr Memory ub_memory(void (Platform::* /*query*/)(const Memory&, std::uint64_t&) const) {
  return static_cast<Memory>(5);
}

}  // namespace detail
BRCTILE_END_NAMESPACE
