#pragma once

#include <cstdint>

#include "arch.hpp"
#include "rates.hpp"

// What each architecture can do, as the planner needs to know it.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

struct Chip {
  Arch arch{};
  const char* name = "";
  bool has_nddma = false;
  /// It has Brcb, Copy and GatherMask on whole blocks, with which the kernel expands tiles.
  bool expands_by_blocks = false;
  /// Its Broadcast takes any axes and needs no scratch, but narrows each extent to 16 bits.
  bool has_dynamic_broadcast = false;
  /// The wider set of arithmetic calls, which the chip also keeps in order by itself.
  bool has_3510_calls = false;
  /// The UB that CANN's platform reports for a whole core.
  std::int64_t usual_ub_bytes = 0;
  /// How far into its source Gather can reach with 16-bit lanes.
  std::uint64_t narrow_gather_bytes = UINT64_MAX;
  Rates rates{};
};

constexpr Chip blank_chip(Arch arch, const char* name) {
  Chip chip;
  chip.arch = arch;
  chip.name = name;
  return chip;
}

constexpr Chip chip_2201() {
  Chip chip = blank_chip(Arch::dav_2201, "DAV_2201");
  chip.expands_by_blocks = true;
  chip.usual_ub_bytes = 196352;
  chip.rates = rates_2201();
  return chip;
}

constexpr Chip chip_3510() {
  Chip chip = blank_chip(Arch::dav_3510, "DAV_3510");
  chip.has_nddma = true;
  chip.has_dynamic_broadcast = true;
  chip.has_3510_calls = true;
  chip.usual_ub_bytes = 253952;
  chip.narrow_gather_bytes = 1 << 17;  // It keeps 16 bits of a lane's number.
  chip.rates = rates_3510();
  return chip;
}

inline constexpr Chip chips[] = {chip_2201(), chip_3510()};
/// It can do nothing, and `is_known_arch` refuses its architecture.
inline constexpr Chip unknown_chip = blank_chip(static_cast<Arch>(0), "unknown");

constexpr const Chip& chip_of(Arch arch) {
  for (const Chip& chip : chips) {
    if (chip.arch == arch) {
      return chip;
    }
  }
  return unknown_chip;
}

constexpr bool is_known_arch(std::int64_t number) {
  return number != 0 && static_cast<int>(chip_of(static_cast<Arch>(number)).arch) == number;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
