#!/usr/bin/env bash
# usage: mistakes.sh CXX
# Each mistake that can be seen at compile time gives one error, which says what is wrong.
set -euo pipefail
cd "$(dirname "$0")/../.."
compiler=$1

# refused WORDS BODY [FLAG...]
refused() {
  local errors
  errors=$("$compiler" -std=c++17 -fsyntax-only -Iinclude -Iinclude/brctile/sim "${@:3}" -x c++ - \
    2>&1 <<CODE | grep 'error:' || true
#include "brctile/device/kernel.hpp"
#include "brctile/formula.hpp"
using namespace brctile;
using V = Value;
$2
CODE
  )
  if [ "$(wc -l <<<"$errors")" != 1 ] || ! grep -qF "$1" <<<"$errors"; then
    printf 'expected one error with "%s", but got:\n%s\n' "$1" "$errors"
    return 1
  fi
  echo "ok: $1"
}

# kernel TYPE: a kernel that runs the formula f on two inputs of that type.
kernel() {
  echo "void k(AscendC::TPipe& pipe, const device::TilingData<2>& tiling, GM_ADDR x) {
    device::run<f, In<$1, $1>, Out<$1>>(pipe, tiling, {x, x}, {x}); }"
}

refused "not floats" "constexpr V f(V a, V b) { return a & b; } $(kernel float)"
refused "1 to 16 inputs" \
  "constexpr V f(V a, V, V, V, V, V, V, V, V, V, V, V, V, V, V, V, V) { return a; } $(kernel float)"
refused "too large" \
  "constexpr V f(V a, V b) { for (int i = 0; i < 100; ++i) a = tanh(a) * b; return a; } $(kernel float)"
refused "one type for each input" "constexpr V f(V a) { return a; } $(kernel float)"
refused "this architecture cannot" "constexpr V f(V a, V b) { return fmod(a, b); } $(kernel std::int64_t)" \
  -D__NPU_ARCH__=2201
refused "only DAV_3510" "constexpr V f(V a, V b) { return a * b; } $(kernel hifloat8_t)" \
  -D__NPU_ARCH__=2201
refused "same size" "constexpr V f(V a, V) { return bit_cast(a, DType::int32); } $(kernel half)"
refused "write where" "constexpr V f(V a, V b) { return a < b ? a : b; } $(kernel float)"
refused "needs device::TilingFor" "constexpr V f(Halves a, V b) { return a[0] * b; }
  $(kernel float | sed s/TilingData/OneAxisTilingData/)"
refused "take floats" "constexpr V f(V a, V b) { return row_sum(a) * b; } $(kernel std::int32_t)"
refused "a reduction needs device::TilingFor" "constexpr V f(V a, V b) { return row_max(a) * b; }
  $(kernel float | sed s/TilingData/OneAxisTilingData/)"
refused "by one RowIndex" "constexpr V f(RowTable<V> t, RowIndex i, RowIndex j) { return t[i] + t[j]; }
  const auto plan = make_plan<f>({}, soc::dav_2201);" -include brctile/brctile.hpp
refused "does not have this call" "void k(AscendC::LocalTensor<bfloat16_t> t) { AscendC::Add(t, t, t, 8); }" \
  -D__NPU_ARCH__=2201

# A result that is thrown away would look like a pass.
refused "ignoring return" "Error e(); void g() { e(); }" -Werror=unused-result
for result in sim::Checked sim::Report; do
  refused "ignoring return" "$result c(); void g() { c(); }" -Werror=unused-result \
    -include brctile/sim/checked.hpp
done

# The simulator has an error of its own for another chip.
errors=$("$compiler" -std=c++17 -fsyntax-only -Iinclude -Iinclude/brctile/sim -D__NPU_ARCH__=2002 \
  -x c++ -include brctile/device/kernel.hpp /dev/null 2>&1 || true)
grep -q 'error.*must be 2201 or 3510' <<<"$errors"
echo "another architecture is refused"

for header in brctile.hpp cann.hpp device/tiling_data.hpp; do
  errors=$("$compiler" -fsyntax-only -Iinclude -x c++ -std=c++11 \
    -include "brctile/$header" /dev/null 2>&1 || true)
  grep -m 1 'error:' <<<"$errors" | grep -q 'COMPILE_OPTIONS -std=c++17'
done
echo "C++11 is refused with the fix"
