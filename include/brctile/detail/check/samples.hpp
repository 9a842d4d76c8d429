#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "../../sim/checked.hpp"
#include "elements.hpp"

// Input data for a check, after the vendor's acceptance standard.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Seeded numbers that are the same with every standard library.
class Sampler {
 public:
  Sampler(const sim::CheckOptions& check_options, std::uint64_t run)
      : options_(check_options), state_(check_options.seed + (run << 32)) {}

  /// With `special`, a third of the numbers are special, so that every pair of them meets.
  Exact next(const ElementType& type, bool special) {
    const bool pick_special = special && options_.special_values && bits() % 3 == 0;
    return type.is_floating() ? floating(pick_special) : integer(type, pick_special);
  }

 private:
  std::uint64_t bits() {  // SplitMix64.
    std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
    return mixed ^ mixed >> 31;
  }

  double fraction() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

  Exact floating(bool special) {
    const double specials[] = {0.0, -0.0, 1, -1, HUGE_VAL, -HUGE_VAL, std::nan("")};
    if (special) {
      return specials[bits() % 7];
    }
    // Half of the numbers are uniform, and half lie in a bell around the middle.
    const double share = bits() % 2 == 0 ? fraction() : (fraction() + fraction() + fraction()) / 3;
    return options_.low + (options_.high - options_.low) * share;
  }

  /// Neighbours near the ends of the type show a comparison that went through a float.
  Exact integer(const ElementType& type, bool special) {
    const auto near = static_cast<Exact>(bits() % 3);
    const Exact anywhere = type.lowest + std::floor((type.highest - type.lowest + 1) *
                                                    std::ldexp(static_cast<Exact>(bits()), -64));
    const Exact specials[] = {type.lowest + near, type.highest - near, near - 1, anywhere,
                              anywhere};
    const Exact small = std::round(options_.low + (options_.high - options_.low) * fraction());
    return std::clamp(special ? specials[bits() % 5] : small, type.lowest, type.highest);
  }

  sim::CheckOptions options_;
  std::uint64_t state_;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
