#pragma once

// Declares a variable whose only purpose is that its initialiser runs when the program starts.

#define BRCTILE_DETAIL_PASTE(a, b) a##b
#define BRCTILE_DETAIL_NUMBERED(name, number) BRCTILE_DETAIL_PASTE(name, number)
#define BRCTILE_DETAIL_AT_START \
  [[maybe_unused]] static const auto BRCTILE_DETAIL_NUMBERED(brctile_at_start_, __COUNTER__)
