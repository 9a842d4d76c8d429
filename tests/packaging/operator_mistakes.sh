#!/usr/bin/env bash
# usage: operator_mistakes.sh CXX
# What brctile_add_operator cannot build gets an error that names the cause.
set -euo pipefail
source_dir=$(cd "$(dirname "$0")/../.." && pwd)
export CXX=$1 CXXFLAGS=
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$source_dir"/examples/existing/{scaled_add,test.cpp} .
kernel=scaled_add/op_kernel/scaled_add.cpp

# says WORDS ARGUMENTS: the build or the test fails with these words.
says() {
  cat >CMakeLists.txt <<CODE
cmake_minimum_required(VERSION 3.16)
project(mistakes CXX)
include("$source_dir/include/brctile/sim/add_operator.cmake")
brctile_add_operator(tested $2)
add_executable(mistake_test test.cpp)
target_link_libraries(mistake_test PRIVATE tested)
CODE
  if { cmake -B build && cmake --build build -j 2 && build/mistake_test; } >log 2>&1 ||
    ! tr -s ' \n' ' ' <log | grep -F "$1" >/dev/null; then
    cat log
    echo "expected a failure with: $1"
    exit 1
  fi
  echo "ok: $1"
}

says "expected TYPES after the folder" "scaled_add float32"
says "is not a folder" "scaled TYPES float32"
says "are '910'" "scaled_add TYPES float32 ARCHS 910"
says "has no host file like tiling.cpp" "scaled_add TYPES float32 HOST tiling.cpp"
says "0 of these files have a __global__ function" "scaled_add TYPES float32 KERNEL op_kernel/*.h"
says "TYPES has int8, but the definition allows only float16,float16,float16 float32," \
  "scaled_add TYPES int8"

definition=scaled_add/op_host/scaled_add_def.cpp
sed -i 's/ge::FORMAT_ND, ge::FORMAT_ND/ge::FORMAT_ND/' $definition
says "in the definition of ScaledAdd, the tensor x has 1 in Format, but x has 2 in DataType" \
  "scaled_add TYPES float32"
cp "$source_dir/examples/existing/$definition" $definition

sed -i 's/AscendC::Add(/AscendC::CumSum<T>(/' $kernel
says "this kernel calls CumSum, but brctile's simulator has no scans" "scaled_add TYPES float32"

# The host chooses one buffer, and that kernel is no longer selected. A hidden launch does no harm.
cp "$source_dir/examples/existing/$kernel" $kernel
printf '#ifndef ASCENDC_CPU_DEBUG\nvoid launch() { scaled_add<<<1, 0, 0>>>(); }\n#endif\n' >>$kernel
sed -i 's/UI_RANGE, 1, 1, 2/UI_LIST, 2/' scaled_add/op_kernel/scaled_add_tiling_key.h
says "the host has set the tiling key 0, but ASCENDC_TPL_SEL has no such kernel" \
  "scaled_add TYPES float32"
