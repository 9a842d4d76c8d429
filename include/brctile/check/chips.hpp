#pragma once

#include <string>
#include <vector>

#include "../sim/checked.hpp"
#include "../sim/kernel_operator.h"
#include "../soc.hpp"

// The chips that a check runs on, and its verdict for each.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Both architectures, or the one that the file is built for.
inline std::vector<SocSpec> chips_for(int built_for) {
  if (built_for == 0) {
    return {soc::dav_2201, soc::dav_3510};
  }
  const auto arch = static_cast<Arch>(built_for);
  SocSpec chip = sim::detail::follows_3510(arch) ? soc::dav_3510 : soc::dav_2201;
  chip.arch = arch;
  return {chip};
}

/// What the launches on one chip showed.
struct ChipOutcome {
  Verdict verdict;
  std::string message;
};

inline ChipOutcome outcome_of(const std::string& fault) {
  return {fault.empty() ? Verdict::pass : Verdict::fail, fault};
}

/// Adds one chip's outcome to a result. The first of the worst verdicts gives the message.
inline void record(sim::Checked& checked, Arch arch, const ChipOutcome& outcome) {
  const auto rank = [](Verdict each) {
    return each == Verdict::fail ? 3 : each == Verdict::refused ? 2 : each == Verdict::pass ? 1 : 0;
  };
  Verdict& on_chip = sim::detail::follows_3510(arch) ? checked.on_3510 : checked.on_2201;
  on_chip = rank(outcome.verdict) > rank(on_chip) ? outcome.verdict : on_chip;
  if (rank(outcome.verdict) > rank(checked.verdict)) {
    checked.verdict = outcome.verdict;
    checked.message = std::string(name_of(arch)) + ", " + outcome.message;
  }
}

}  // namespace detail
BRCTILE_END_NAMESPACE
