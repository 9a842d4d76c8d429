#pragma once

#include <brctile/formula.hpp>

#include "language_models.hpp"
#include "rows.hpp"

// Operators that look rows up by an index tensor.

namespace formulas {

using brctile::AtRow;
using brctile::RowIndex;
using brctile::RowTable;

/// An entry of `cache` has the cosines, and then the sines. With `x` of `Tx32x128`, `cache` is
/// `Vx128` and `position` is `Tx1x1`. To work in place, pass a slice of a fused QKV tensor as both
/// `x` and the output.
constexpr Halves rope_by_position(Halves x, RowTable<Halves> cache, RowIndex position) {
  const Halves turn = cache[position];
  return {x[0] * turn[0] - x[1] * turn[1], x[1] * turn[0] + x[0] * turn[1]};
}

/// RMSNorm of each head, and then the same. A row is that of one half.
constexpr Halves norm_and_rope(Halves x, Halves gain, RowTable<Halves> cache, RowIndex position,
                               Attribute epsilon) {
  const Value scale = rsqrt(row_mean(x[0] * x[0] + x[1] * x[1]) / 2 + epsilon);
  return rope_by_position({x[0] * scale * gain[0], x[1] * scale * gain[1]}, cache, position);
}

/// The output is a paged cache, with its pages and their slots as one axis. A slot of -1 is
/// padding.
constexpr AtRow<Value> store_kv(Value k, Scalar scale, RowIndex slot) { return {slot, k * scale}; }

/// `request` says which request each row of logits belongs to.
constexpr Value apply_temperature(Value logits, RowTable<Value> temperature, RowIndex request) {
  return logits / temperature[request];
}

}  // namespace formulas
