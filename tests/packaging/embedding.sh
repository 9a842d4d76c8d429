#!/usr/bin/env bash
# usage: embedding.sh CXX BUILD_DIR
# Every way to take brctile into another project. No consumer can find fmt or Catch2.
set -euo pipefail
source_dir=$(cd "$(dirname "$0")/../.." && pwd)
export CXX=$1
build_dir=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

quietly() { "$@" >log 2>&1 || { cat log; return 1; }; }
no_packages=(-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON -DCMAKE_DISABLE_FIND_PACKAGE_Catch2=ON)

consume() {
  rm -rf consumer_build
  quietly cmake -S consumer -B consumer_build "${no_packages[@]}" "${@:2}"
  quietly cmake --build consumer_build -j 2
  [ "$(consumer_build/my_tiler)" = "43 cores, not 7" ]
  echo "ok: $1"
}

cp -r "$source_dir/tests/packaging/consumer" .
cp "$source_dir/examples/minimal/main.cpp" consumer
echo '#include "kernel_operator.h"' >consumer/kernel.cpp
copy=consumer/third_party/brctile
mkdir -p $copy
cp -r "$source_dir"/{CMakeLists.txt,LICENSE,README.md,docs,examples,include,tests} $copy
consume add_subdirectory -DROUTE=subdirectory

git -C $copy init -q
git -C $copy checkout -q -b main
git -C $copy add .
git -C $copy -c user.name=test -c user.email=test@example.invalid commit -qm copy
consume FetchContent -DROUTE=fetch "-DBRCTILE_GIT_URL=file://$work/$copy"

headers_only=$(grep -m 1 'EXAMPLES=OFF' $copy/docs/install.md)
(cd $copy && HOME=$work quietly bash -ec "$headers_only")
mv .local moved
[ -x moved/share/doc/brctile/examples/on_device/run.sh ]
consume "the headers alone, installed and then moved" -DROUTE=package "-DCMAKE_PREFIX_PATH=$work/moved"

quietly cmake -S $copy -B bare "${no_packages[@]}"
quietly cmake --install bare --prefix without_fmt
diff -r moved/include without_fmt/include
echo "ok: cmake --install without fmt"

# As the manual has it.
mkdir one_file
(cd one_file && cmake -P "$source_dir/examples/single_header.cmake")
cmp one_file/brctile_planner.hpp moved/include/brctile_planner.hpp
cp "$source_dir/tests/packaging/single_header.cpp" one_file
(cd one_file && "$CXX" -std=c++17 single_header.cpp && ./a.out)
echo "ok: the single header, from the script and from the installation"

mkdir operator_test
cat >operator_test/CMakeLists.txt <<'CODE'
cmake_minimum_required(VERSION 3.16)
project(operator_test CXX)
find_package(brctile 1.1 REQUIRED)
include(${add_dir}/test.cmake)
CODE

# test_operator FOLDER
test_operator() {
  rm -rf operator_build
  quietly cmake -S operator_test -B operator_build "${no_packages[@]}" \
    "-DCMAKE_PREFIX_PATH=$work/moved" "-Dadd_dir=$1"
  quietly cmake --build operator_build -j 2
  quietly operator_build/add_test
}

quietly cmake -S moved/share/doc/brctile/examples/existing -B existing "${no_packages[@]}" \
  "-DCMAKE_PREFIX_PATH=$work/moved"
quietly cmake --build existing -j 2
quietly existing/scaled_add_test
echo "ok: an existing operator, built by the installed package's function"

while read -r page; do
  while read -r link; do
    [ -e "$(dirname "$page")/$link" ] || { echo "$page has a dead link: $link"; exit 1; }
  done < <(grep -oP '[^[]\]\(\K[^)#:]+(?=[)#])' "$page")
done < <(find moved/share/doc -name '*.md')
echo "ok: the links of the installed docs"

quietly cpack --config "$build_dir/CPackConfig.cmake" -B "$work/archive"
mkdir unpacked
tar -xzf archive/brctile-*.tar.gz -C unpacked --strip-components 1
consume "a CPack archive" -DROUTE=package "-DCMAKE_PREFIX_PATH=$work/unpacked"
grep -q 'block_num' <<<"$(unpacked/bin/brctile plan 128x768 768)"
echo "ok: the installed command"

# As the manual has it. The kernel's own folder is all that it can see of brctile.
cp -r "$source_dir/examples/operators/add" AddCustom
cp -r "$source_dir/include/brctile" AddCustom/op_kernel/
cp "$source_dir/tests/packaging/cann_project/CMakeLists.txt" AddCustom/op_host
quietly cmake -S AddCustom/op_host -B custom "-DCANN_STUB=$source_dir/include/brctile/sim/cann"
quietly cmake --build custom -j 2
"$CXX" -std=c++17 -fsyntax-only -DDTYPE_X=float -IAddCustom/op_kernel/brctile/sim \
  AddCustom/op_kernel/add_custom.cpp
test_operator "$work/AddCustom"
echo "ok: a copied folder"

# Two libraries, each with its own release, whose inline functions differ.
for release in first second; do
  mkdir $release
  cp -r "$source_dir/include/brctile" $release
done
sed -i 's/_VERSION_PATCH [0-9]*$/_VERSION_PATCH 999/' second/brctile/version.hpp
sed -i 's/max_cores = 65535/max_cores = 8/' second/brctile/planner/shape/validate.hpp
for release in first second; do
  cat >$release/library.cpp <<CODE
#include "brctile/brctile.hpp"
bool ${release}_plans(int cores) {
  return static_cast<bool>(brctile::make_plan({{{{8}}}}, {brctile::Arch::dav_2201, cores}));
}
CODE
  "$CXX" -std=c++17 -O0 -fPIC -shared $release/library.cpp -o lib$release.so
done
cat >both.cpp <<'CODE'
bool first_plans(int), second_plans(int);
int main() { return first_plans(48) && second_plans(8) && !second_plans(48) ? 0 : 1; }
CODE
"$CXX" both.cpp ./libfirst.so ./libsecond.so -o both
./both
echo "ok: two releases in one process"
