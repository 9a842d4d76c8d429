#!/usr/bin/env bash
# usage: stack.sh GXX
# A kernel's stack has 32 KB. This prints the frames that the manual states, as they are on this
# machine, and fails if one leaves less than 8 KB for the functions that the kernel calls.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$1" -std=c++17 -O2 -fstack-usage -Werror=stack-usage=$((24 * 1024)) -Iinclude -Iinclude/brctile/sim \
  -D__NPU_ARCH__=2201 -c -o "$work/kernels.o" -x c++ - <<'CODE'
#include "brctile/device/kernel.hpp"
#include "brctile/formula.hpp"
using namespace brctile;
using H = Halves;
using F = float;

constexpr Value add(Value x, Value y) { return x + y; }
constexpr Values<4> widest(H a, H b, H c, H d, H e, H f, H g, H h) {
  return {a[0] * a[1] + b[0] * b[1], c[0] * c[1] + d[0] * d[1], e[0] * e[1] + f[0] * f[1],
          g[0] * g[1] + h[0] * h[1]};
}

// A kernel has its own copy of the tiling data.
void kernel_of_2_inputs(const device::TilingData<2>* given, GM_ADDR x) {
  const auto tiling = *given;
  AscendC::TPipe pipe;
  device::run<add, In<F, F>, Out<F>>(pipe, tiling, {x, x}, {x});
}
void kernel_of_16_inputs_and_4_views(const device::TilingFor<widest>* given, GM_ADDR x) {
  const auto tiling = *given;
  AscendC::TPipe pipe;
  device::run<widest, In<F, F, F, F, F, F, F, F>, Out<F, F, F, F>>(
      pipe, tiling, {x, x, x, x, x, x, x, x}, {x, x, x, x});
}
CODE
sed -nE 's/.*(kernel_of_\w+).*\t([0-9]+)\t.*/\1 takes \2 bytes of stack/p' "$work/kernels.su" | grep .
