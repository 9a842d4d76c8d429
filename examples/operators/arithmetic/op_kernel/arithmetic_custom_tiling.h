#pragma once

#include <cstdint>

#include "brctile/device/tiling_data.hpp"

/// The values of the operator's attribute.
enum ArithmeticOperation : std::int64_t { operation_add, operation_sub, operation_mul };

struct ArithmeticTiling {
  brctile::device::TilingData<2> broadcast;
  std::int64_t operation;
};
