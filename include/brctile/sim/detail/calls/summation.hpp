#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

#include "numbers.hpp"
#include "tensors.hpp"

// The order in which the chips combine the lanes of a reduction. It decides the bits of a sum.

BRCTILE_SIM_BEGIN_ASCENDC

enum class ReduceType : std::uint8_t { SUM, MAX, MIN };

BRCTILE_SIM_END_ASCENDC

BRCTILE_BEGIN_NAMESPACE
namespace sim::detail {

using AscendC::ReduceType;

/// A lane, or the result for several. For a maximum or a minimum, `index` is its first lane.
template <class T>
struct Partial {
  T value;
  std::int64_t index;
  bool is_active;
  bool is_defined;
};

/// What a lane counts as, if the mask leaves it out.
template <class T>
Partial<T> left_out(ReduceType type) {
  using Limits = std::numeric_limits<Computed<T>>;
  const Computed<T> highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  const Computed<T> lowest = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  const Computed<T> value = type == ReduceType::SUM   ? 0
                            : type == ReduceType::MAX ? lowest
                                                      : highest;
  return {static_cast<T>(value), 0, false, true};
}

/// `a` stands for earlier lanes than `b`.
template <class T>
Partial<T> combined(ReduceType type, const Partial<T>& a, const Partial<T>& b) {
  const auto x = static_cast<Computed<T>>(a.value);
  const auto y = static_cast<Computed<T>>(b.value);
  Partial<T> both{a.value, a.index, a.is_active || b.is_active, a.is_defined && b.is_defined};
  if (type == ReduceType::SUM) {
    both.value = static_cast<T>(wrapping(x) + wrapping(y));
    return both;
  }
  const Computed<T> winner = extreme(x, y, type == ReduceType::MAX);
  both.value = static_cast<T>(winner);
  const bool first_wins = a.is_active && (equal(x, winner) || !equal(x, x));
  if (b.is_active && !first_wins) {
    both.index = b.index;
  }
  return both;
}

/// Combines neighbours, and then the neighbours among those results, until one is left. `count` is
/// a power of two. Lanes beyond the end count as left out.
template <class T>
Partial<T> as_tree(ReduceType type, const std::vector<Partial<T>>& lanes, std::int64_t first,
                   std::int64_t count) {
  if (first >= static_cast<std::int64_t>(lanes.size())) {
    return left_out<T>(type);
  }
  if (count == 1) {
    return lanes[first];
  }
  return combined(type, as_tree(type, lanes, first, count / 2),
                  as_tree(type, lanes, first + count / 2, count / 2));
}

/// One tree for each `group` of lanes.
template <class T>
std::vector<Partial<T>> in_groups(ReduceType type, const std::vector<Partial<T>>& lanes,
                                  std::int64_t group) {
  std::vector<Partial<T>> results;
  for (std::int64_t first = 0; first < static_cast<std::int64_t>(lanes.size()); first += group) {
    results.push_back(as_tree(type, lanes, first, group));
  }
  return results;
}

/// An index is stored as an unsigned integer, in the bytes of an element.
inline void put_index(Bytes target, std::int64_t width, std::int64_t index, bool is_defined) {
  target.set(&index, width);
  std::fill_n(target.undefined, width, is_defined ? 0 : 0xFF);
}

/// The type of a sum of `T`s. DAV_3510 widens 16-bit integers.
template <class T>
using SumOf =
    std::conditional_t<std::is_same_v<T, std::int16_t>, std::int32_t,
                       std::conditional_t<std::is_same_v<T, std::uint16_t>, std::uint32_t, T>>;

}  // namespace sim::detail
BRCTILE_END_NAMESPACE
