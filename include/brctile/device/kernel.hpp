#pragma once

// The kernel side. It needs kernel_operator.h: the vendor's, or the one in ../sim.

#include "arithmetic.hpp"
#include "run.hpp"
#include "tile_loop.hpp"
