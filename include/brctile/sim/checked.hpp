#pragma once

#include <cstdint>
#include <string>

#include "../device/tiling_data.hpp"
#include "../verdict.hpp"
#include "report.hpp"

// What `check` and `check_operator` take and give.

BRCTILE_BEGIN_NAMESPACE

namespace sim {

struct CheckOptions {
  /// Floating inputs lie between these. The defaults are those of the vendor's standard.
  double low = -5;
  double high = 5;
  /// Whether some inputs are zeros, ones, infinities, NaNs, or the ends of an integer type.
  bool special_values = true;
  std::uint64_t seed = 0;
  Rules rules{};
};

struct Checked {
  /// The worse of the two architectures: `fail`, then `refused`, then `pass`.
  Verdict verdict = Verdict::pass;
  /// The first wrong element with its inputs, the simulator's fault, or the reason for a refusal.
  std::string message{};
  /// `skipped` for an architecture that was not run.
  Verdict on_2201 = Verdict::skipped;
  Verdict on_3510 = Verdict::skipped;

  [[nodiscard]] bool ok() const { return verdict == Verdict::pass; }
  explicit operator bool() const { return ok(); }
};

}  // namespace sim

BRCTILE_END_NAMESPACE
