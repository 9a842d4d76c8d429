#pragma once

// All that host and kernel share.

#include "wire/one_axis.hpp"
#include "wire/tiles.hpp"
