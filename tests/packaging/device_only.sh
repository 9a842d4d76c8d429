#!/usr/bin/env bash
# usage: device_only.sh CLANGXX
# A desktop build defines __aicore__ away. Clang's CUDA mode keeps host and device functions apart,
# as the vendor's compiler does, so it proves that neither kind calls the other.
set -euo pipefail
cd "$(dirname "$0")/../.."
clang=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Like the vendor's header, this one defines __host_aicore__. The standard library is included
# first, so that it stays on the host. So is what the checks of tiling data share with the kernel,
# so that it keeps its own marks.
{
  echo '#define __host_aicore__ __attribute__((host, device))'
  grep -rhE '^#include <' include/brctile/sim | sort -u
  printf '#include "brctile/shared/%s.hpp"\n' format/fields load/table store
  echo '#pragma clang force_cuda_host_device begin'
  printf '#include "brctile/%s"\n' sim/kernel_operator.h sim/detail/view_tiling_data.hpp
  echo '#pragma clang force_cuda_host_device end'
  printf '%s\n' '#ifdef HIDE_SIMULATOR' '#undef BRCTILE_SIM' '#endif'
  # Clang turns a launch into a call of one of these.
  printf 'int %s(unsigned, unsigned, void*);\n' cudaConfigureCall __cudaPushCallConfiguration
} >"$work/kernel_operator.h"

# errors_in HALF FLAG... FILE prints the errors. The simulator stands for the vendor's device code,
# but it calls the standard library, so those calls are left out.
errors_in() {
  "$clang" -std=c++17 -fsyntax-only -ferror-limit=0 -fno-caret-diagnostics -x cuda "--cuda-$1-only" \
    -nocudainc -nocudalib -nobuiltininc -isystem "$("$clang" -print-resource-dir)/include" \
    -Wno-unknown-cuda-version -Xclang -fno-cuda-host-device-constexpr \
    '-D__aicore__=__attribute__((device))' '-D__vector__=__attribute__((global))' -D__global__= \
    '-Dblock_num=get_block_num()' '-Dblock_idx=get_block_idx()' -DDTYPE_X=half \
    -I"$work" -Iinclude/brctile/sim/cann "${@:2}" 2>&1 | grep 'error:' |
    grep -vE "(/sim/|/c\+\+/).* in __host__ __device__ function" || true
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

# caught HALF FILE EDITED EDIT NAME: after a sed EDIT of one file, an error in FILE names a function.
caught() {
  rm -rf "$work/tree"
  mkdir "$work/tree"
  cp -r include examples "$work/tree"
  sed -i "$4" "$work/tree/$3"
  grep -q "'$5" <<<"$(errors_in "$1" -I"$work/tree/include" "$2")"
  echo "a planted call of $5 in $3 is caught"
}

for kernel in examples/operators/*/op_kernel/*.cpp; do
  clean device "$kernel"
  echo "$kernel calls no host function"
done

# The same for each example formula.
for header in examples/formulas/*.hpp; do
  {
    echo '#include "brctile/device/kernel.hpp"'
    echo "#include \"$PWD/$header\""
    echo "#include \"$PWD/tests/packaging/formula_kernel.hpp\""
    grep -ozP 'constexpr (brctile::)?(Value|Values<\d>|Halves|Pairs)\s+\K\w+(?=\()' "$header" | tr '\0' '\n' |
      sed 's/.*/__aicore__ void kernel_of_&(GM_ADDR x) { test::FormulaKernel<formulas::&>::launch(x); }/'
  } >"$work/formulas.cpp"
  clean device "$work/formulas.cpp"
  echo "$(grep -c '^__aicore__' "$work/formulas.cpp") formulas of $header call no host function"
  if [ "$header" = examples/formulas/heavy.hpp ]; then
    clean device -D__NPU_ARCH__=3510 -DBRCTILE_REGISTER_LOOPS "$work/formulas.cpp"
    echo "nor do their register loops"
  fi
done

# A direct launch has host and device code in one file, which is compiled once for each.
launch=examples/direct_launch/bias_relu.hpp
for first in brctile/brctile.hpp brctile/formula.hpp kernel_operator.h; do
  clean host -DHIDE_SIMULATOR -include "$first" $launch
  for arch in 2201 3510; do
    clean device -DHIDE_SIMULATOR -include "$first" -D__NPU_ARCH__=$arch $launch
  done
  echo "both halves of $launch compile, with $first included first"
done

clean host -DHIDE_SIMULATOR examples/on_device/calls.asc
clean device -DHIDE_SIMULATOR -D__NPU_ARCH__=3510 examples/on_device/register_loops.asc
echo "both halves of the check for a real chip compile"

# The host half does not know the chip, so it must accept a kernel that only DAV_3510 can run.
sed -e 's/bias_relu_kernel<float>/bias_relu_kernel<std::int64_t>/' -e 's/maximum(x + bias, 0)/fmod(x, bias)/' $launch >"$work/wide.hpp"
clean host -DHIDE_SIMULATOR "$work/wide.hpp"

# The check has to notice a call from the wrong side, however deep it lies.
add=examples/operators/add/op_kernel/add_custom.cpp
caught device $add include/brctile/shared/geometry.hpp \
  's/return count < limit ? count : limit;/return std::min(count, limit);/' min
caught device $add include/brctile/device/detail/handoff.hpp \
  's/AscendC::WaitFlag/std::abort(), AscendC::WaitFlag/' abort
caught device "$work/formulas.cpp" include/brctile/device/detail/steps.hpp \
  's/units_for(at.count \* bits, 16)/std::min(at.count, bits)/' min
caught device "$work/tree/$launch" $launch 's/AscendC::TPipe pipe;/& std::abort();/' abort
caught host "$work/tree/$launch" include/brctile/shared/load/weave.hpp \
  's/BRCTILE_DETAIL_SHARED bool can_weave/BRCTILE_DEVICE constexpr bool can_weave/' can_weave
