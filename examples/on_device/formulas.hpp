#pragma once

#include <brctile/brctile.hpp>
#include <brctile/formula.hpp>
#include <cstdint>

// What the host and the kernels share.

namespace on_device {

using brctile::Halves, brctile::Index, brctile::Pairs, brctile::Scalar, brctile::Value;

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

/// A formula, with the types that it is built for.
enum class Kernel {
  add_half,
  add_int8,
  choose_float,
  norm_bfloat,
  swiglu_half,
  rope_half,
  causal_float
};

/// The addresses on the device. An input that the formula does not have is null.
struct Tensors {
  std::uint8_t* inputs[3];
  std::uint8_t* output;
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

brctile::Result<brctile::SocSpec> find_chip();

}  // namespace on_device
