#pragma once

#include <cstdint>

#include "../version.hpp"

BRCTILE_BEGIN_NAMESPACE

/// Tiling data stores these numbers.
enum class Arch : std::uint16_t { dav_2201 = 2201, dav_3510 = 3510 };

BRCTILE_END_NAMESPACE
