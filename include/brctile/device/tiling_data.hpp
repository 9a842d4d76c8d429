#pragma once

// All that host and kernel share.

#include "../shared/format/one_axis.hpp"
#include "../shared/format/tiles.hpp"
