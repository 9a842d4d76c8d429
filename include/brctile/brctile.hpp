#pragma once

// The planner. It needs only the standard library.

#include "broadcast_api.hpp"
#include "error_text.hpp"
#include "make_plan.hpp"
#include "make_tiling_data.hpp"
#include "measures.hpp"
