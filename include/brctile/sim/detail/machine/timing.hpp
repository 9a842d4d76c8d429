#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "../../../version.hpp"

// The cycles of a vector call, from figures that the vendor and others have published.
// docs/contributing.md names the sources. A call takes a fixed part, and a slope for each repeat of
// 256 B of its widest operand.

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

/// What a vector call did.
struct VectorWork {
  std::int64_t repeats = 0;
  std::int64_t width = 4;  ///< Of the widest operand's elements.
  std::size_t sources = 1;
  bool collides = false;        ///< Two sources lie in the same banks of UB.
  std::int64_t pieces = 1;      ///< A high-level call with little scratch works in several.
  std::string_view timed_as{};  ///< The call whose timing it has, if that is not its own.
};

struct Timing {
  std::string_view call;
  double fixed;
  double slope;
  double narrow_slope;     ///< For elements of 16 bits.
  double colliding_slope;  ///< On DAV_2201.
};

/// The calls whose timing on DAV_2201 is not that of plain arithmetic.
inline constexpr Timing timings_of_2201[] = {{"And", 18, 1, 1, 2},
                                             {"Or", 18, 1, 1, 2},
                                             {"Cast", 20, 1, 1, 1},
                                             {"Compare", 22, 1, 1, 2},
                                             {"Select", 45, 1, 1, 2},
                                             {"Duplicate", 17, 1, 1, 1},
                                             {"Copy", 13, 1, 1, 1},
                                             {"Brcb", 13, 1, 1, 1},
                                             {"Exp", 29, 2, 4, 2},
                                             {"Ln", 29, 2, 4, 2},
                                             {"Sqrt", 29, 2, 4, 2},
                                             {"Div", 29, 2, 4, 4},
                                             {"FusedMulAdd", 24, 1, 1, 6},
                                             {"MulAddDst", 24, 2, 2, 6},
                                             {"GatherMask", 14, 2, 2, 2},
                                             {"Gather", 16, 12, 24, 12},
                                             {"WholeReduceSum", 32, 7, 7, 7},
                                             {"WholeReduceMax", 20, 7, 7, 7},
                                             {"BlockReduceSum", 38, 1, 7, 1},
                                             {"BlockReduceMax", 17, 1, 7, 1},
                                             {"Sigmoid", 116, 8, 8, 8},
                                             {"Tanh", 154, 10, 10, 10},
                                             {"Erf", 458, 38.6, 38.6, 38.6},
                                             {"Power", 730, 39.7, 79.4, 39.7}};

inline Timing timing_on_2201(std::string_view call, std::size_t sources) {
  for (const Timing& timing : timings_of_2201) {
    if (timing.call == call) {
      return timing;
    }
  }
  return sources < 2 ? Timing{call, 23, 1, 1, 1} : Timing{call, 24, 1, 1, 2};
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

/// The vector calls that the vendor's code makes for one high-level call.
struct Steps {
  std::int64_t plain = 0;
  std::int64_t slow = 0;    ///< Div, Exp, Ln and Sqrt.
  std::int64_t narrow = 0;  ///< Plain calls on 16-bit lanes. All others work on floats.
};

struct HighLevelCall {
  std::string_view call;
  Steps on_2201[2];  ///< For float, and for 16-bit elements.
  Steps on_3510[2];
};

/// Counted in the source of asc-devkit, for the default algorithms.
inline constexpr HighLevelCall high_level_calls[] = {
    // clang-format off
    {"Floor",   {{1},     {3}},         {{1},     {0, 0, 1}}},
    {"Ceil",    {{1},     {3}},         {{1},     {0, 0, 1}}},
    {"Trunc",   {{1},     {3}},         {{1},     {0, 0, 1}}},
    {"Round",   {{1},     {3}},         {{1},     {0, 0, 1}}},
    {"Frac",    {{2},     {4}},         {{2},     {4}}},
    {"Sign",    {{8},     {0, 0, 8}},   {{4},     {0, 0, 4}}},
    {"Xor",     {{},      {0, 0, 4}},   {{},      {0, 0, 1}}},
    {"Fmod",    {{3, 1},  {6, 1}},      {{24, 1}, {27, 1}}},
    {"Log",     {{0, 1},  {0, 1}},      {{0, 1},  {0, 1}}},
    {"Sigmoid", {{3, 2},  {0, 2, 3}},   {{3, 2},  {5, 2}}},
    {"Erf",     {{23, 1}, {25, 1}},     {{24, 1}, {26, 1}}},
    {"Erfc",    {{37, 3}, {39, 3}},     {{38, 3}, {40, 3}}},
    {"Sin",     {{27},    {29}},        {{27},    {29}}},
    {"Cos",     {{34},    {36}},        {{34},    {36}}},
    {"Tan",     {{32, 1}, {33, 1}},     {{31, 1}, {33, 1}}},
    {"Asin",    {{53, 3}, {31, 2, 27}}, {{53, 3}, {58, 2}}},
    {"Acos",    {{55, 3}, {34, 2, 27}}, {{55, 3}, {60, 2}}},
    {"Atan",    {{73, 4}, {75, 4}},     {{80, 4}, {82, 4}}},
    {"Sinh",    {{4, 2},  {6, 2}},      {{2, 2},  {4, 2}}},
    {"Cosh",    {{3, 2},  {5, 2}},      {{2, 2},  {4, 2}}},
    {"Tanh",    {{5, 2},  {7, 2}},      {{5, 2},  {7, 2}}},
    {"Asinh",   {{8, 3},  {11, 3}},     {{7, 2},  {9, 2}}},
    {"Acosh",   {{4, 3},  {6, 3}},      {{3, 2},  {5, 2}}},
    {"Atanh",   {{4, 2},  {6, 2}},      {{3, 2},  {5, 2}}},
    {"Div with 0 ULP", {},              {{111, 1}, {}}},
    // clang-format on
};

/// On DAV_2201 each step is a call for each piece. On DAV_3510 the steps are one register loop.
inline double high_level_cycles(const HighLevelCall& counted, const VectorWork& work,
                                bool on_3510) {
  const int type = work.width == 2 ? 1 : 0;
  const std::int64_t repeats = std::max(work.repeats, work.pieces);
  const std::int64_t float_repeats = std::max(work.repeats * 4 / work.width, work.pieces);
  const Steps steps = on_3510 ? counted.on_3510[type] : counted.on_2201[type];
  const std::int64_t plain = steps.plain * float_repeats + steps.narrow * repeats;
  const std::int64_t slow = steps.slow * float_repeats;
  if (on_3510) {
    const auto tensors = static_cast<std::int64_t>(work.sources) + 1;
    return RegisterWork{plain + slow, plain + 4 * slow, tensors * repeats}.cycles();
  }
  const std::int64_t fixed = 24 * (steps.plain + steps.narrow) + 29 * steps.slow;
  return static_cast<double>(work.pieces * fixed + plain + 2 * slow);
}

/// On DAV_3510 every call is a loop that loads and stores, and a second load halves its rate. The
/// slow calls have no figures of their own there, or the same as on DAV_2201.
inline double cycles_of(std::string_view call, const VectorWork& work, bool on_3510) {
  const Timing timing = timing_on_2201(call == "Divs" ? "Div" : call, work.sources);
  // A published fit is better than a count, but there are fits only for floats on DAV_2201.
  const bool is_fitted = timing.fixed > 100 && work.width == 4 && !on_3510;
  for (const HighLevelCall& counted : high_level_calls) {
    if (counted.call == call && !is_fitted) {
      return high_level_cycles(counted, work, on_3510);
    }
  }
  const double slope = work.width <= 2 ? timing.narrow_slope : timing.slope;
  const auto repeats = static_cast<double>(work.repeats);
  if (on_3510) {
    return (timing.fixed > 100 ? timing.fixed : 29) +
           repeats * (slope > 1 || work.sources < 2 ? slope : 2.1);
  }
  const bool is_slowed = work.collides && timing.colliding_slope > slope;
  return static_cast<double>(work.pieces) * timing.fixed +
         repeats * (is_slowed ? timing.colliding_slope : slope);
}

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
