#pragma once

#include <cstdint>
#include <tuple>
#include <type_traits>

#include "../../../base/arch.hpp"
#include "element_types.hpp"
#include "float8.hpp"

// Sets of element types, and which of them a call takes on each architecture.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// One bit for each element type, in the order of `type_names`.
using TypeSet = std::uint32_t;

inline constexpr const char* type_names[] = {
    "int8_t",  "uint8_t",      "int16_t",    "uint16_t",   "half",           "bfloat16_t",
    "int32_t", "uint32_t",     "float",      "int64_t",    "uint64_t",       "double",
    "bool",    "fp8_e4m3fn_t", "fp8_e5m2_t", "hifloat8_t", "an unknown type"};

using ElementTypes = std::tuple<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, Half,
                                BFloat16, std::int32_t, std::uint32_t, float, std::int64_t,
                                std::uint64_t, double, bool, E4m3, E5m2, Hifloat8>;

/// The length of the list if `T` is not in it.
template <class T, class... Types>
constexpr int index_among(const std::tuple<Types...>* /*list*/) {
  constexpr bool matches[] = {std::is_same_v<T, Types>..., true};
  int index = 0;
  while (!matches[index]) {
    ++index;
  }
  return index;
}

template <class T>
inline constexpr int type_index = index_among<T>(static_cast<const ElementTypes*>(nullptr));

template <class... Types>
inline constexpr TypeSet set_of = (0U | ... | (1U << type_index<Types>));

/// The architectures that a launch may be on. Each follows the rules of DAV_2201 or of DAV_3510.
struct Chip {
  Arch arch;
  const char* name;
  bool follows_3510;
};

inline constexpr Chip chips[] = {
    {Arch::dav_2201, "DAV_2201", false},
    {Arch::dav_3510, "DAV_3510", true},
};

constexpr const Chip& chip_of(Arch arch) {
  for (const Chip& chip : chips) {
    if (chip.arch == arch) {
      return chip;
    }
  }
  return chips[0];
}

constexpr bool is_chip(Arch arch) { return chip_of(arch).arch == arch; }
constexpr bool follows_3510(Arch arch) { return chip_of(arch).follows_3510; }
constexpr const char* chip_name(Arch arch) { return chip_of(arch).name; }

struct Support {
  TypeSet on_2201 = 0;
  TypeSet on_3510 = 0;

  [[nodiscard]] constexpr TypeSet on(Arch arch) const {
    return follows_3510(arch) ? on_3510 : on_2201;
  }
};

template <class T>
constexpr bool on_some_chip(const Support& support) {
  return ((support.on_2201 | support.on_3510) & set_of<T>) != 0;
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
