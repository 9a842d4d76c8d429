#pragma once

// The structs of tiling data alone, for a header that host and kernel both include.

#include "../shared/format/one_axis.hpp"

#include "../shared/format/general.hpp"
