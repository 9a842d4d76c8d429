#pragma once

#include <cstdint>

#include "../version.hpp"

BRCTILE_BEGIN_NAMESPACE
namespace detail {

// Arguments are never negative, and divisors are positive.

inline constexpr std::int64_t int64_max = INT64_MAX;

/// For sizes in the planner's inner loops, all of which are bounded by a checked element count. It
/// is unsigned because CANN builds host code with -ftrapv, which makes each signed operation a
/// call.
using Count = std::uint64_t;

/// `count` is below 2^63.
constexpr double real(Count count) { return static_cast<double>(static_cast<std::int64_t>(count)); }
constexpr double whole_part(double number) {
  return number < 0x1p62 ? static_cast<double>(static_cast<std::int64_t>(number)) : number;
}

constexpr std::int64_t smaller(std::int64_t a, std::int64_t b) { return a < b ? a : b; }
constexpr std::int64_t larger(std::int64_t a, std::int64_t b) { return a < b ? b : a; }

constexpr Count at_least(Count count, Count least) { return count < least ? least : count; }

constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) {
  // Unsigned, so that the sum cannot overflow.
  const auto divisor = static_cast<std::uint64_t>(b);
  return static_cast<std::int64_t>((static_cast<std::uint64_t>(a) + divisor - 1) / divisor);
}

/// `unit` is a power of two, as every hardware granule is.
constexpr std::int64_t align_down(std::int64_t a, std::int64_t unit) {
  return static_cast<std::int64_t>(static_cast<Count>(a) & (0 - static_cast<Count>(unit)));
}
constexpr std::int64_t align_up(std::int64_t a, std::int64_t unit) {
  return align_down(a + (unit - 1), unit);
}

/// `align_up` for a `Count`.
constexpr Count whole_units(Count size, Count unit) { return (size + unit - 1) & ~(unit - 1); }

constexpr bool product_overflows(std::int64_t a, std::int64_t b) {
  return ((a | b) >> 31) != 0 && b != 0 && a > int64_max / b;
}

constexpr std::int64_t saturating_mul(std::int64_t a, std::int64_t b) {
  return product_overflows(a, b) ? int64_max : a * b;
}

constexpr std::int64_t saturating_add(std::int64_t a, std::int64_t b) {
  return a > int64_max - b ? int64_max : a + b;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
