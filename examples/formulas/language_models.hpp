#pragma once

#include <brctile/formula.hpp>

// Operators that cut a tensor in two, pair its neighbours, or need an element's position.

namespace formulas {

using brctile::Attribute;
using brctile::Halves;
using brctile::Index;
using brctile::IntegerAttribute;
using brctile::Pairs;
using brctile::Scalar;
using brctile::Value;

constexpr Value swiglu(Halves x) { return silu(x[0]) * x[1]; }

constexpr Value geglu(Halves x) { return gelu(x[0]) * x[1]; }

constexpr Halves swiglu_grad(Value dy, Halves x) {
  const Value s = sigmoid(x[0]);
  return {dy * x[1] * s * (1 + x[0] * (1 - s)), dy * x[0] * s};
}

/// The SwiGLU of gpt-oss, where `alpha` is 1.702 and `limit` is 7.
constexpr Value clamped_swiglu(Pairs x, Attribute alpha, Attribute limit) {
  const Value gate = minimum(x[0], limit);
  return gate * sigmoid(alpha * gate) * (clamp(x[1], -limit, limit) + 1);
}

/// Rotary embeddings as in GPT-NeoX and Llama. `c` and `s` have the cosine and the sine of each
/// angle once. To rotate only the first channels, pass a view of those as both `x` and the output.
constexpr Halves rope_halves(Halves x, Value c, Value s) {
  return {x[0] * c - x[1] * s, x[1] * c + x[0] * s};
}

/// The interleaved form, as in GPT-J.
constexpr Pairs rope(Pairs x, Value c, Value s) {
  return {x[0] * c - x[1] * s, x[1] * c + x[0] * s};
}

/// Quantises new keys or values. The output is a slice of an int8 cache.
constexpr Value scaled_kv(Value x, Scalar scale) { return round(x / scale); }

constexpr Value triu(Value x, Index<-2> row, Index<-1> column, IntegerAttribute diagonal) {
  return where(column - row >= diagonal, x, 0);
}

/// `slope` has one value for each head.
constexpr Value causal_alibi(Value score, Value slope, Index<-2> row, Index<-1> column) {
  return where(column <= row, score + slope * (column - row), -1e4);
}

}  // namespace formulas
