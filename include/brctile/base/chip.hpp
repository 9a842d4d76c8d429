#pragma once

#include <cstdint>

#include "arch.hpp"

// What each architecture can do, as the planner needs to know it.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

struct Chip {
  Arch arch;
  const char* name;
  /// A chip without NDDMA expands tiles by blocks.
  bool has_nddma;
  /// Its Broadcast takes any axes and needs no scratch, but narrows each extent to 16 bits.
  bool has_dynamic_broadcast;
  /// The wider set of arithmetic calls, which the chip also keeps in order by itself.
  bool has_3510_calls;
  /// What a transfer costs extra, in bytes, if it does not start on a 512 B line. In the vendor's
  /// data_copy example, misaligned rows of 2 KB reach 78% and 98% of the aligned rate.
  std::int64_t off_line_bytes;
  /// The UB that CANN's platform reports for a whole core.
  std::int64_t usual_ub_bytes;
  /// How far into its source Gather can reach with 16-bit lanes. DAV_3510 keeps 16 bits of a lane's
  /// number.
  std::uint64_t narrow_gather_bytes;
  /// One core's share of the memory's rate while all cores work, from the vendor's tuned Add.
  double memory_bytes_per_cycle;
};

inline constexpr Chip chips[] = {
    {Arch::dav_2201, "DAV_2201", false, false, false, 2048 * 100 / 78 - 2048, 196352, UINT64_MAX,
     17.7},
    {Arch::dav_3510, "DAV_3510", true, true, true, 2048 * 100 / 98 - 2048, 253952, 1 << 17, 15.5},
};

/// The first chip if `arch` is unknown. Each entry point has refused such an `arch` by then.
constexpr const Chip& chip_of(Arch arch) {
  for (const Chip& chip : chips) {
    if (chip.arch == arch) {
      return chip;
    }
  }
  return chips[0];
}

constexpr bool is_known_arch(std::int64_t number) {
  return static_cast<int>(chip_of(static_cast<Arch>(number)).arch) == number;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
