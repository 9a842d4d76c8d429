#pragma once

#include <cstdint>

#include "../version.hpp"

// The one table of rates for each chip. The planner and the formula compiler decide by it. The
// figures are the vendor's published ones, and docs/contributing.md names their sources. The
// simulator has a table of its own, and a test compares the two.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// A slope counts cycles for this many elements, so that it is a whole number for every call.
inline constexpr std::uint32_t slope_elems = 2560;
/// The slope of a call that takes one cycle for 64 elements.
inline constexpr std::uint32_t unit_slope = slope_elems / 64;

struct Rates {
  /// One core's share of the memory's rate while all cores work, from the vendor's tuned Add.
  double memory_bytes_per_cycle = 1;
  /// What a transfer costs extra, in bytes, if it does not start on a line.
  std::uint32_t off_line_bytes = 0;
  /// The cycles that start a call, however few elements it has.
  std::uint32_t call_cycles = 0;
  std::uint32_t select_cycles = 0;  ///< The same for Select.
  std::uint32_t sum_cycles = 0;     ///< And for BlockReduceSum.
  /// The slope of a call on two tensors of floats. That on one tensor is `unit_slope`.
  std::uint32_t two_source_slope = unit_slope;

  // The rest is the same on both chips, or is used by one alone.

  /// Global memory and L2 work in lines of this size.
  static constexpr std::uint32_t line_bytes = 512;
  /// The vendor's guide says that a transfer is rounded up to pieces of 128 B or more.
  static constexpr std::uint32_t burst_bytes = 128;
  /// Div, Exp, Ln and Sqrt, for a half as for a float.
  static constexpr std::uint32_t slow_slope = 2 * unit_slope;
  /// A call on masks, which have a bit for each element.
  static constexpr std::uint32_t mask_slope = 1;
  static constexpr std::uint32_t gather_mask_bytes_per_cycle = 128;
  static constexpr std::uint32_t gather_lanes_per_cycle = 5;
  /// A reduction is usually three calls, each on an eighth of what the call before it had. To
  /// spread its result takes Brcb and Copy, which write an eighth of a tile.
  static constexpr std::uint32_t reduction_calls = 3;
  static constexpr std::uint32_t reduction_slope = unit_slope + unit_slope / 8 + unit_slope / 32;
  static constexpr std::uint32_t spread_slope = unit_slope / 8;
  /// A repeat of TransDataTo5HD, which turns 16 blocks.
  static constexpr std::uint32_t transpose_cycles = 2;
  /// A register loop takes this many cycles to start, and then issues 1.2 calls in a cycle.
  static constexpr std::uint32_t loop_cycles = 35;
  static constexpr std::uint32_t loop_calls_in_10_cycles = 12;
  /// It has this many arithmetic units, and UB serves as many transfers in a cycle.
  static constexpr std::uint32_t loop_units = 2;
  /// The vendor's exact Div is a register loop. These are its calls, without those that fill a
  /// register with a constant.
  static constexpr std::uint32_t exact_divide_calls = 112;
  /// How long a register-level call keeps a unit busy, if not one cycle.
  static constexpr std::uint32_t slow_half_unit_cycles = 8;
  static constexpr std::uint32_t slow_unit_cycles = 4;
  static constexpr std::uint32_t integer_unit_cycles = 2;
};

/// In the vendor's data_copy example, misaligned rows of 2 KB reach this share of the aligned rate.
constexpr std::uint32_t off_line_bytes_at(std::uint32_t percent) {
  return 2048 * 100 / percent - 2048;
}

constexpr Rates rates_2201() {
  Rates rates;
  rates.memory_bytes_per_cycle = 17.7;
  rates.off_line_bytes = off_line_bytes_at(78);
  rates.call_cycles = 23;
  rates.select_cycles = 45;
  rates.sum_cycles = 38;
  return rates;
}

constexpr Rates rates_3510() {
  Rates rates;
  rates.memory_bytes_per_cycle = 15.5;
  rates.off_line_bytes = off_line_bytes_at(98);
  rates.call_cycles = 29;
  rates.select_cycles = 29;
  rates.sum_cycles = 29;
  rates.two_source_slope = 84;
  return rates;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
