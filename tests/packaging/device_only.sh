#!/usr/bin/env bash
# usage: device_only.sh BRCTILE CLANGXX OLD_CLANGXX [FLAG OF OLD_CLANGXX...]
# A desktop build defines __aicore__ away. Clang's CUDA mode keeps host and device functions apart,
# as the vendor's compiler does, so it proves that neither kind calls the other. In Clang 8, a device
# function may not even name a host function, which is the rule that the vendor documents.
set -euo pipefail
brctile=$(realpath "$1")
cd "$(dirname "$0")/../.."
new_clang=$2
old_clang=("${@:3}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Like the vendor's header, this one defines the marks unless the compiler has. The standard library
# is included first, so that it stays on the host. So is what the checks of tiling data share with
# the kernel, so that it keeps its own marks.
{
  echo '#pragma once'
  printf '#ifndef %s\n#define %s %s\n#endif\n' __aicore__{,} '[aicore]' __host_aicore__{,} '[host, aicore]'
  grep -rhE '^#include <' include/brctile/sim | sort -u
  printf '#include "brctile/shared/%s.hpp"\n' format/general format/one_axis load/table store
  printf '%s\n' '#pragma push_macro("half")' '#undef half' '#pragma clang force_cuda_host_device begin'
  echo '#include "brctile/sim/kernel_operator.h"'
  # A simulated queue holds a std::vector, so its own constructor and destructor are host functions.
  echo 'namespace AscendC { template <TPosition P, int D> struct Que : TQue<P, D> { Que(); ~Que(); }; }'
  echo '#define TQue Que'
  printf '%s\n' '#pragma clang force_cuda_host_device end' 'namespace built_in { using Half = half; }' \
    '#pragma pop_macro("half")'
  printf '%s\n' '#ifdef HIDE_SIMULATOR' '#undef BRCTILE_SIM' '#endif'
  # Clang turns a launch into a call of one of these.
  printf 'int %s(unsigned, unsigned, void*);\n' cudaConfigureCall __cudaPushCallConfiguration
} >"$work/kernel_operator.h"

# What one release or another of the vendor's compiler defines.
vendor_macros=(-D__CCE__ '-D__vector__=[kernel]' -D__global__= -Dhalf=built_in::Half
  '-Dblock_num=get_block_num()' '-Dblock_idx=get_block_idx()' -DDTYPE_{X,Y,Z,GATE,OUT}'=half')

# translate HALF FLAG... FILE: preprocesses into $work/unit.cu, with CUDA's marks for the vendor's.
# It also sets the flags that compile that file.
translate() {
  cuda=(-std=c++17 -ferror-limit=0 -fno-caret-diagnostics -w -x cuda "--cuda-$1-only" -nocudainc
    -nocudalib -Xclang -fno-cuda-host-device-constexpr)
  "${clang[@]}" -E "${cuda[@]}" -nobuiltininc -isystem "$("${clang[@]}" -print-resource-dir)/include" \
    "${vendor_macros[@]}" -I"$work" -Iinclude/brctile/sim/cann "${@:2}" |
    sed -E -e 's/\[aicore\]/__attribute__((device))/g' -e 's/\[kernel\]/__attribute__((global))/g' \
      -e 's/\[ ?host, aicore ?\]/__attribute__((host, device))/g' >"$work/unit.cu"
}

# The vendor's compiler refuses a cast to or from double, and one between a float and an unsigned
# integer, also in a branch that is never taken. It folds the cast of a literal. CUDA marks every
# lambda for the device, but ours are host code.
cat >"$work/casts.query" <<'QUERY'
set output diag
set bind-root false
let double hasType(hasCanonicalType(anyOf(asString("double"), asString("const double"))))
let unsigned hasType(hasCanonicalType(isUnsignedInteger()))
let converts anyOf(hasCastKind("CK_FloatingCast"), hasCastKind("CK_FloatingToIntegral"), hasCastKind("CK_IntegralToFloating"))
let refused anyOf(double, unsigned, hasSourceExpression(anyOf(double, unsigned)))
let cast castExpr(converts, refused, unless(hasSourceExpression(anyOf(floatLiteral(), integerLiteral()))))
let device allOf(hasAttr("attr::CUDADevice"), unless(cxxMethodDecl(ofClass(isLambda()))))
match functionDecl(device, forEachDescendant(cast.bind("a refused cast")))
QUERY

# errors_in HALF FLAG... FILE prints the errors, and with $finds_casts set, the refused casts too.
# The simulator stands for the vendor's device code, but it calls the standard library and computes
# in double, so the errors that match $left_out are left out.
errors_in() {
  translate "$@" || echo "error: the preprocessor failed"
  if [ -n "${finds_casts:-}" ]; then
    clang-query -f "$work/casts.query" "$work/unit.cu" -- "${cuda[@]}" || echo "error: clang-query failed"
  else
    "${clang[@]}" -fsyntax-only "${cuda[@]}" "$work/unit.cu" || [ $? = 1 ] || echo "error: Clang crashed"
  fi 2>&1 | grep -E 'error:|binds here' | grep -vE "$left_out" || true
}

# clean HALF FLAG... FILE
clean() {
  local errors
  errors=$(errors_in "$1" -Iinclude "${@:2}")
  if [ -n "$errors" ]; then
    echo "$errors"
    return 1
  fi
}

# caught HALF FILE EDITED EDIT WORDS [FLAG...]: after a sed EDIT of one file, an error in FILE has
# these words.
caught() {
  rm -rf "$work/tree"
  mkdir "$work/tree"
  cp -r include examples "$work/tree"
  sed -i "$4" "$work/tree/$3"
  grep -qF "$5" <<<"$(errors_in "$1" -I"$work/tree/include" "${@:6}" "$2")"
  echo "a fault that is planted in $3 is caught: $5"
}

# The projects of `brctile new`. They use the headers of this tree in place of their copy.
for layout in operator direct; do
  "$brctile" new GatedMix --layout $layout --inputs x,gate:halves --attributes alpha=2,steps:int=1 \
    --formula 'x * gate[0] + alpha * steps' --dtypes float16 --out "$work/$layout" >/dev/null
done
rm -r "$work/operator/op_kernel/brctile" "$work/direct/brctile"

cmake "-DOUTPUT=$work/brctile_planner.hpp" -P examples/single_header.cmake

add=examples/operators/add/op_kernel/add_custom.cpp
launch=examples/direct_launch/bias_relu.hpp

# What a user copies or builds.
check_kernels() {
  for kernel in examples/operators/*/op_kernel/*.cpp examples/existing/*_v2/op_kernel/*.cpp \
    "$work"/operator/op_kernel/*.cpp; do
    clean device -D__NPU_ARCH__=2201 "$kernel"
    echo "${kernel#"$work/"} uses no host function"
  done
  for arch in 2201 3510; do
    clean device -D__NPU_ARCH__=$arch examples/own_kernel/op_kernel/own_add.cpp
  done
  echo "examples/own_kernel uses no host function"
  # A direct launch has host and device code in one file, which is compiled once for each.
  for file in $launch "$work"/direct/*.asc; do
    clean host -DHIDE_SIMULATOR "$file"
    clean device -DHIDE_SIMULATOR -D__NPU_ARCH__=3510 "$file"
    echo "both halves of ${file#"$work/"} compile"
  done
}

clang=("${old_clang[@]}")
left_out='^[^:]*(/sim/|/c\+\+/)' # It cannot compile the simulator's messages for a device.
echo "With Clang 8:"
check_kernels
clean device -DHIDE_SIMULATOR -D__NPU_ARCH__=3510 examples/on_device/register_loops.asc
caught device "$work/tree/$add" $add 's/run<AddFormula/run<add_formula/' "__host__ function 'add_formula'"

clang=("$new_clang")
left_out='(/sim/|/c\+\+/).*( in __host__ __device__ function|binds here)'
echo "With $new_clang:"
check_kernels
clean host -DHIDE_SIMULATOR examples/on_device/calls.asc
finds_casts=1 clean device -DHIDE_SIMULATOR -D__NPU_ARCH__=3510 examples/on_device/register_loops.asc
echo "both halves of the check for a real chip compile"

# The same for each example formula.
for header in examples/formulas/*.hpp; do
  {
    echo '#include "brctile/device/kernel.hpp"'
    echo "#include \"$PWD/$header\""
    echo "#include \"$PWD/tests/packaging/formula_kernel.hpp\""
    grep -ozP 'constexpr (brctile::)?(Value|Values<\d>|Halves|Pairs|AtRow<\w+>)\s+\K\w+(?=\()' "$header" | tr '\0' '\n' |
      sed 's/.*/__aicore__ void kernel_of_&(GM_ADDR x) { test::FormulaKernel<formulas::&>::launch(x); }/'
  } >"$work/formulas.cpp"
  clean device "$work/formulas.cpp"
  echo "$(grep -c '^__aicore__' "$work/formulas.cpp") formulas of $header call no host function"
  if [ "$header" = examples/formulas/heavy.hpp ]; then
    clean device -D__NPU_ARCH__=3510 -DBRCTILE_REGISTER_LOOPS "$work/formulas.cpp"
    echo "nor do their register loops"
  fi
done

# Each type of number that the scalar unit handles, and each type of literal in a register loop.
cat >"$work/numbers.cpp" <<'CODE'
#include "brctile/device/kernel.hpp"
#include "brctile/formula.hpp"
using namespace brctile;
constexpr Values<2> mix(Value x, Scalar s, Attribute a, IntegerAttribute n) {
  return {maximum(x + s + 3, 7) + x * (s + n), x * (s * a) + n * a};
}
using Mix = device::Formula<mix>;
template <class T, class Real, class Whole>
__aicore__ void mix_in(AscendC::TPipe& pipe, const device::OneAxisTilingData<2>& tiling, GM_ADDR x) {
  device::run<Mix, In<T, T>, Out<T, float>>(pipe, tiling, {x, x}, {x, x}, Real{}, Whole{});
}
__aicore__ void kernel(AscendC::TPipe& pipe, const device::OneAxisTilingData<2>& tiling, GM_ADDR x) {
  mix_in<uint32_t, double, uint64_t>(pipe, tiling, x);
  mix_in<uint8_t, uint32_t, bool>(pipe, tiling, x);
  mix_in<uint64_t, float, int>(pipe, tiling, x);
  mix_in<half, half, uint16_t>(pipe, tiling, x);
  mix_in<bfloat16_t, bfloat16_t, int64_t>(pipe, tiling, x);
}
CODE
with_loops=(-D__NPU_ARCH__=3510 -DBRCTILE_REGISTER_LOOPS)
finds_casts=1 clean device "${with_loops[@]}" "$work/numbers.cpp"
echo "no type of number needs a cast that the vendor's compiler refuses"

# The example includes the planner first, and the marks are not defined by then.
for first in brctile/formula.hpp kernel_operator.h; do
  clean host -DHIDE_SIMULATOR -include "$first" $launch
  clean device -DHIDE_SIMULATOR -include "$first" -D__NPU_ARCH__=2201 $launch
  echo "both halves of $launch compile, with $first included first"
done
clean host -DHIDE_SIMULATOR '-D__aicore__=[aicore]' $launch
echo "and with a compiler that defines __aicore__"

# The host half does not know the chip, so it must accept a kernel that only DAV_3510 can run.
sed -e 's/bias_relu_kernel<float>/bias_relu_kernel<std::int64_t>/' -e 's/maximum(x + bias, 0)/fmod(x, bias)/' $launch >"$work/wide.hpp"
clean host -DHIDE_SIMULATOR "$work/wide.hpp"

# The check has to notice a call from the wrong side, however deep it lies.
caught device $add include/brctile/shared/geometry.hpp \
  's/return count < limit ? count : limit;/return std::min(count, limit);/' "'min"
caught device $add include/brctile/device/detail/handoff.hpp \
  's/AscendC::WaitFlag/std::abort(), AscendC::WaitFlag/' "'abort"
caught device "$work/formulas.cpp" include/brctile/device/detail/steps.hpp \
  's/units_for(at.count \* bits, 16)/std::min(at.count, bits)/' "'min"
caught device "$work/tree/$launch" $launch 's/AscendC::TPipe pipe;/& std::abort();/' "'abort"
caught host "$work/tree/$launch" include/brctile/shared/load/weave.hpp \
  's/BRCTILE_DETAIL_SHARED bool can_weave/BRCTILE_DEVICE constexpr bool can_weave/' "'can_weave"
# And each kind of cast.
finds_casts=1 caught device "$work/numbers.cpp" include/brctile/device/detail/steps.hpp \
  's/float_of_double(from_bits<std::uint64_t>(element))/static_cast<float>(element)/' \
  "a refused cast" "${with_loops[@]}"
finds_casts=1 caught device "$work/numbers.cpp" include/brctile/device/detail/register_loop.hpp \
  's/static_cast<T>(step.literal.integer)/true ? & : static_cast<T>(step.literal.real)/' \
  "a refused cast" "${with_loops[@]}"
