#pragma once

#include <cstdint>

#include "../../base/arithmetic.hpp"
#include "../../base/ranges.hpp"
#include "../../problem.hpp"

// Whether two elements of a view lie in one place.

BRCTILE_BEGIN_NAMESPACE
namespace detail {

/// Two elements overlap if steps along one axis can be undone by steps along axes with smaller
/// strides. Slices and transposes need no search, because each of their strides is larger than all
/// that the smaller ones reach.
class OverlapSearch {
 public:
  /// The view is not empty, and `check_view` has passed it.
  constexpr OverlapSearch(const Shape& shape, const Shape& strides) {
    for (const int axis : below(shape.size())) {
      if (shape[axis] > 1) {
        int at = rank_++;
        for (; at > 0 && axes_[at - 1].stride > strides[axis]; --at) {
          axes_[at] = axes_[at - 1];
        }
        axes_[at] = Axis{axis, strides[axis], shape[axis] - 1};
      }
    }
    for (const int i : below(rank_)) {
      reach_below_[i + 1] = reach_below_[i] + axes_[i].stride * axes_[i].last;
    }
  }

  /// Whether the axis that `overlapping_axis` gave is only suspected.
  [[nodiscard]] constexpr bool gave_up() const { return budget_ < 0; }

  /// An axis whose stride causes an overlap, or -1.
  constexpr int overlapping_axis() {
    for (const int i : below(rank_)) {
      const Axis axis = axes_[i];
      for (std::int64_t steps = 1; steps <= axis.last && steps * axis.stride <= reach_below_[i];
           ++steps) {
        if (can_cover(i, steps * axis.stride)) {
          return axis.index;
        }
      }
    }
    return -1;
  }

 private:
  struct Axis {
    int index = 0;
    std::int64_t stride = 0;
    std::int64_t last = 0;
  };

  /// Whether steps along the first `count` axes, forwards or backwards, can add up to `distance`.
  /// The problem is a knapsack, so a search that takes too long says yes, which is the safe answer.
  constexpr bool can_cover(int count, std::int64_t distance) {
    if (distance == 0 || --budget_ < 0) {
      return true;
    }
    const Axis axis = axes_[count - 1];
    const std::int64_t rest = reach_below_[count - 1];
    const std::int64_t fewest = distance > rest ? ceil_div(distance - rest, axis.stride)
                                                : -((rest - distance) / axis.stride);
    const std::int64_t most = smaller((distance + rest) / axis.stride, axis.last);
    for (std::int64_t steps = larger(fewest, -axis.last); steps <= most; ++steps) {
      const std::int64_t left = distance - steps * axis.stride;
      if (can_cover(count - 1, left < 0 ? -left : left)) {
        return true;
      }
    }
    return false;
  }

  Axis axes_[max_rank]{};  ///< By rising stride.
  std::int64_t reach_below_[max_rank + 1]{};
  int rank_ = 0;
  int budget_ = 10000;
};

}  // namespace detail
BRCTILE_END_NAMESPACE
