#!/usr/bin/env bash
# usage: device_only.sh CLANGXX
# A desktop build defines __aicore__ away. Clang's CUDA mode keeps host and device functions apart,
# as the vendor's compiler does, so it proves that kernel code calls no host function.
set -euo pipefail
cd "$(dirname "$0")/../.."
clang=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The standard library is included first, so that it stays on the host. So is the geometry that the
# simulator shares with the kernel, so that it is checked as kernel code.
{
  grep -rhE '^#include <' include/brctile/sim | sort -u
  echo '#include "brctile/device/geometry.hpp"'
  echo '#pragma clang force_cuda_host_device begin'
  echo '#include "brctile/sim/kernel_operator.h"'
  echo '#pragma clang force_cuda_host_device end'
} >"$work/kernel_operator.h"

check() {
  "$clang" -std=c++17 -fsyntax-only -x cuda --cuda-device-only -nocudainc -nocudalib -nobuiltininc \
    -isystem "$("$clang" -print-resource-dir)/include" -Wno-unknown-cuda-version \
    -Xclang -fno-cuda-host-device-constexpr '-D__aicore__=__attribute__((device))' \
    -D__global__=inline -DDTYPE_X=half -I"$work" "$@"
}

for kernel in examples/operators/*/op_kernel/*.cpp; do
  check -Iinclude "$kernel"
  echo "$kernel calls no host function"
done

# The same for each example formula.
for header in examples/formulas/*.hpp; do
  {
    echo '#include "brctile/device/kernel.hpp"'
    echo "#include \"$PWD/$header\""
    echo "#include \"$PWD/tests/packaging/formula_kernel.hpp\""
    grep -ozP 'constexpr (brctile::)?(Value|Values<\d>)\s+\K\w+(?=\()' "$header" | tr '\0' '\n' |
      sed 's/.*/inline __aicore__ auto kernel_of_&() { return test::FormulaKernel<formulas::&>::launch; }/'
  } >"$work/formulas.cpp"
  check -Iinclude "$work/formulas.cpp"
  echo "$(grep -c '^inline' "$work/formulas.cpp") formulas of $header call no host function"
done

# The check has to notice a host call deep inside the loaders.
cp -r include "$work/include"
sed -i 's/return count < limit ? count : limit;/return std::min(count, limit);/' \
  "$work/include/brctile/device/geometry.hpp"
errors=$(check -I"$work/include" examples/operators/add/op_kernel/add_custom.cpp 2>&1 || true)
grep -q "no matching function for call to 'min'\|reference to __host__ function 'min" <<<"$errors"
echo "a planted std::min is caught"

# And one inside a formula's step.
cp include/brctile/device/geometry.hpp "$work/include/brctile/device"
sed -i 's/units_for(at.count \* bits, 16)/std::min(at.count, bits)/' \
  "$work/include/brctile/device/detail/steps.hpp"
errors=$(check -I"$work/include" "$work/formulas.cpp" 2>&1 || true)
grep -q "no matching function for call to 'min'\|reference to __host__ function 'min" <<<"$errors"
echo "a planted std::min in a step is caught"
