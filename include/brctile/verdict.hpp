#pragma once

#include <cstdint>

#include "version.hpp"

BRCTILE_BEGIN_NAMESPACE

/// What a run on the simulator showed. `refused` means that the host made no plan.
enum class Verdict : std::uint8_t { pass, fail, skipped, refused };

constexpr const char* name_of(Verdict verdict) {
  constexpr const char* names[] = {"pass", "fail", "skipped", "refused"};
  return verdict <= Verdict::refused ? names[static_cast<int>(verdict)] : "unknown";
}

BRCTILE_END_NAMESPACE
