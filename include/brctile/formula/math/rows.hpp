#pragma once

#include "basic.hpp"

// The reductions along a row.

BRCTILE_BEGIN_NAMESPACE
namespace detail::formula::bodies {

/// A sum of -0 alone stays -0, unless the calls pad the row with +0. That depends on the size of
/// UB, and the result must not. So +0 is always added, as it is in PyTorch.
constexpr Value row_sum(const Value& x) { return applied(Op::row_sum, x) + 0.0; }

constexpr Value row_mean(const Value& x) {
  return row_sum(x) / Access::value_of(leaf_expression(make_leaf(Op::row_length, {}, 0)));
}

constexpr Value row_max(const Value& x) { return applied(Op::row_max, x); }
constexpr Value row_min(const Value& x) { return applied(Op::row_min, x); }

}  // namespace detail::formula::bodies
BRCTILE_END_NAMESPACE
