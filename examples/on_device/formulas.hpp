#pragma once

#include <brctile/brctile.hpp>
#include <brctile/formula.hpp>
#include <cstdint>

// What the host and the kernels share.

namespace on_device {

using brctile::AtRow, brctile::RowIndex, brctile::RowTable;
using brctile::Halves, brctile::Index, brctile::Pairs, brctile::Scalar, brctile::Value,
    brctile::Values;

constexpr Value add(Value x, Value y) { return x + y; }
constexpr Value choose(Value condition, Value x, Value y) { return where(condition, x, y); }
constexpr Value norm(Value x, Value spread, Scalar epsilon) {
  return gelu(x * rsqrt(spread * spread + abs(epsilon) + 1));
}
constexpr Value swiglu(Halves x) { return silu(x[0]) * x[1]; }
constexpr Pairs rope(Pairs x, Value c, Value s) {
  return {x[0] * c - x[1] * s, x[1] * c + x[0] * s};
}
constexpr Value causal(Value score, Index<-2> row, Index<-1> column) {
  return where(column <= row, score, -100);
}
constexpr Values<2> quantize(Value x, Value gain) {
  const Value normed = x * rsqrt(row_mean(x * x) + 1) * gain;
  const Value scale = row_max(abs(normed)) / 127;
  return {normed * (1 / scale), scale};
}
constexpr Halves rope_at(Halves x, RowTable<Halves> cache, RowIndex position) {
  const Halves turn = cache[position];
  return {x[0] * turn[0] - x[1] * turn[1], x[1] * turn[0] + x[0] * turn[1]};
}
constexpr AtRow<Value> store_kv(Value k, Scalar scale, RowIndex slot) { return {slot, k * scale}; }

// For the open questions. Each output has one operation, so that no other can hide its result.
constexpr Values<4> rounded(Value x) { return {floor(x), ceil(x), trunc(x), round(x)}; }
constexpr Values<4> arithmetic(Value x, Value y) {
  return {x + y, x * y, minimum(x, y), maximum(x, y)};
}
constexpr Values<4> compared(Value x, Value y) { return {x == y, x != y, x < y, x}; }
constexpr Values<4> divided(Value x, Value y) { return {x / y, x / y - 1, x, x}; }
constexpr Values<4> functions(Value x, Scalar y) { return {sqrt(x), exp(x), log(x), x * exp(y)}; }
constexpr Values<4> quotients(Value x, Value y) {
  return {trunc_divide(x, y), floor_divide(x, y), fmod(x, y), remainder(x, y)};
}
constexpr Values<4> reduced(Value x) { return {row_max(x), row_min(x), row_sum(x), row_mean(x)}; }
constexpr Values<4> narrowed(Value x, Value y) { return {x, x, x, y}; }

/// A formula, with the types that it is built for.
enum class Kernel {
  add_half,
  add_int8,
  choose_float,
  norm_bfloat,
  swiglu_half,
  rope_half,
  causal_float,
  quantize_half,
  rope_at_half,
  store_kv_half,
  rounded_float,
  arithmetic_float,
  arithmetic_int64,
  compared_float,
  divided_float,
  functions_float,
  quotients_int32,
  quotients_int64,
  reduced_float,
  narrowed_float,
};

/// The addresses on the device. A tensor that the formula does not have is null.
struct Tensors {
  std::uint8_t* inputs[3];
  std::uint8_t* outputs[4];
};

/// Each gives the error if the plan does not fit the kernel's tiling data.
namespace calls {
brctile::Error launch(Kernel kernel, const brctile::Plan& plan, const Tensors& tensors,
                      void* stream);
}
namespace register_loops {
brctile::Error launch(Kernel kernel, const brctile::Plan& plan, const Tensors& tensors,
                      void* stream);
}

using Launch = decltype(&calls::launch);

brctile::Result<brctile::SocSpec> find_chip();

}  // namespace on_device
