#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "../base/ranges.hpp"
#include "../error.hpp"
#include "../problem.hpp"

// CANN's values in our terms, and the calls that only some CANN releases have.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

struct QuantisedType {
  int cann_code;
  DType dtype;
};

/// Quantised integers move like plain ones of their size.
inline constexpr QuantisedType quantised_types[] = {{18, DType::int8},
                                                    {19, DType::int16},
                                                    {20, DType::int32},
                                                    {21, DType::uint8},
                                                    {22, DType::uint16}};

constexpr int cann_code_of(DType dtype) { return facts_of(dtype).cann_code; }

/// The type of each ge::DataType; `none` if it cannot be planned.
struct CannTypes {
  static constexpr int codes = 64;
  DType of[codes]{};

  constexpr CannTypes() {
    for (const int index : below(dtype_count)) {
      if (dtype_facts[index].bytes != 0) {
        of[dtype_facts[index].cann_code] = static_cast<DType>(index);
      }
    }
    for (const QuantisedType& type : quantised_types) {
      of[type.cann_code] = type.dtype;
    }
  }
};

inline constexpr CannTypes cann_types{};

constexpr DType from_cann_type(int code) {
  return code >= 0 && code < CannTypes::codes ? cann_types.of[code] : DType::none;
}

/// Reads `count` values. One too many is enough for the planner to refuse the
/// list.
template <class Read>
void read_values(Shape& values, std::size_t count, Read read) {
  values.resize(static_cast<int>(count <= max_rank ? count : max_rank + 1));
  for (const int axis : below(values.size())) {
    values[axis] = read(static_cast<std::size_t>(axis));
  }
}

/// Past the rank, `GetDim` returns leftover storage, so it is never asked.
template <class CannShape>
void read_shape(Shape& shape, const CannShape& extents) {
  read_values(shape, extents.GetDimNum(), [&](std::size_t axis) { return extents.GetDim(axis); });
}

/// A null or rank-0 stride means dense.
template <class CannStride>
void read_strides(Shape& strides, const CannStride* steps) {
  read_values(strides, steps == nullptr ? 0 : steps->GetDimNum(),
              [&](std::size_t axis) { return steps->GetStride(axis); });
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

template <class Memory, class = void>
inline constexpr bool has_l2 = false;
template <class Memory>
inline constexpr bool has_l2<Memory, std::void_t<decltype(Memory::L2)>> = true;

/// A query reports no failure; it leaves its size at 0.
struct MemorySizes {
  std::uint64_t ub = 0;
  std::uint64_t l2 = 0;
};

/// The type `CoreMemType` is taken from the call that wants it. A test double may have no L2.
template <class Platform, class Owner, class Memory>
MemorySizes memory_sizes(const Platform& platform,
                         void (Owner::* /*query*/)(const Memory&, std::uint64_t&) const) {
  constexpr int ub = 5;
  MemorySizes sizes;
  platform.GetCoreMemSize(static_cast<Memory>(ub), sizes.ub);
  if constexpr (has_l2<Memory>) {
    platform.GetCoreMemSize(Memory::L2, sizes.l2);
  }
  return sizes;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
