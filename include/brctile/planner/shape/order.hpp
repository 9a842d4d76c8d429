#pragma once

#include <cstdint>

#include "../../plan.hpp"

// The order in which the axes are collapsed.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Sorts the axes by the strides of the first output, largest first. No two of its elements
/// overlap, so its strides all differ, and no other operand has to be asked. An axis of extent 1
/// keeps its place.
constexpr AxisOrder order_in_memory(const Shape& output, const Shape& strides) {
  AxisOrder order;
  for (const int axis : below(output.size())) {
    order.axes[axis] = static_cast<std::uint8_t>(axis);
  }
  for (const int position : below(output.size())) {
    for (const int later : starting_at(position + 1U, output.size())) {
      const std::uint8_t outer = order.axes[position];
      const std::uint8_t inner = order.axes[later];
      if (output[outer] != 1 && output[inner] != 1 && strides[outer] < strides[inner]) {
        order.axes[position] = inner;
        order.axes[later] = outer;
        order.is_changed = true;
      }
    }
  }
  return order;
}

}  // namespace detail
BRCTILE_END_NAMESPACE
