#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "../../../version.hpp"

// The cycles of a vector call, from figures that the vendor and others have published.
// docs/performance.md names the sources. A call takes a fixed part, and a slope for each repeat of
// 256 B of its widest operand.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// What a vector call did.
struct VectorWork {
  std::int64_t repeats = 0;
  std::int64_t width = 4;  ///< Of the widest operand's elements.
  std::size_t sources = 1;
  bool collides = false;  ///< Two sources lie in the same banks of UB.
};

struct Timing {
  std::string_view call;
  double fixed;
  double slope;
  double narrow_slope;     ///< For elements of 16 bits.
  double colliding_slope;  ///< On DAV_2201.
};

/// The calls whose timing on DAV_2201 is not that of plain arithmetic.
inline constexpr Timing timings_of_2201[] = {
    {"And", 18, 1, 1, 2},           {"Or", 18, 1, 1, 2},
    {"Cast", 20, 1, 1, 1},          {"Compare", 22, 1, 1, 2},
    {"Select", 45, 1, 1, 2},        {"Duplicate", 17, 1, 1, 1},
    {"Copy", 13, 1, 1, 1},          {"Brcb", 13, 1, 1, 1},
    {"Exp", 29, 2, 4, 2},           {"Ln", 29, 2, 4, 2},
    {"Sqrt", 29, 2, 4, 2},          {"Div", 29, 2, 4, 4},
    {"FusedMulAdd", 24, 1, 1, 6},   {"MulAddDst", 24, 2, 2, 6},
    {"GatherMask", 14, 2, 2, 2},    {"Gather", 16, 12, 24, 12},
    {"Sigmoid", 116, 8, 8, 8},      {"Tanh", 154, 10, 10, 10},
    {"Erf", 458, 38.6, 38.6, 38.6}, {"Power", 730, 39.7, 39.7, 39.7}};

inline Timing timing_on_2201(std::string_view call, std::size_t sources) {
  for (const Timing& timing : timings_of_2201) {
    if (timing.call == call) {
      return timing;
    }
  }
  return sources < 2 ? Timing{call, 23, 1, 1, 1} : Timing{call, 24, 1, 1, 2};
}

/// On DAV_3510 every call is a loop that loads and stores, and a second load halves its rate. The
/// slow calls have no figures of their own there, or the same as on DAV_2201.
inline double cycles_of(std::string_view call, const VectorWork& work, bool on_3510) {
  const Timing timing = timing_on_2201(call == "Divs" ? "Div" : call, work.sources);
  const double slope = work.width <= 2 ? timing.narrow_slope : timing.slope;
  const auto repeats = static_cast<double>(work.repeats);
  if (on_3510) {
    return (timing.fixed > 100 ? timing.fixed : 29) +
           repeats * (slope > 1 || work.sources < 2 ? slope : 2.1);
  }
  const bool is_slowed = work.collides && timing.colliding_slope > slope;
  return timing.fixed + repeats * (is_slowed ? timing.colliding_slope : slope);
}

/// What the turns of a vector function did, in all.
struct RegisterWork {
  std::int64_t arithmetic = 0;
  std::int64_t unit_cycles = 0;
  std::int64_t transfers = 0;  ///< Loads and stores.

  /// There are two arithmetic units, and UB serves two transfers in a cycle. Measured loops issue
  /// about 1.2 arithmetic calls in a cycle. A loop takes 35 cycles to start and to drain.
  [[nodiscard]] double cycles() const {
    return 35 + std::max(static_cast<double>(arithmetic) / 1.2,
                         static_cast<double>(std::max(unit_cycles, transfers)) / 2);
  }
};

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
