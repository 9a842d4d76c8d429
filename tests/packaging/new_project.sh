#!/usr/bin/env bash
# usage: new_project.sh CXX BUILD_DIR
# What an installed `brctile new` writes passes its own test after a move, and has valid build files.
set -euo pipefail
source_dir=$(cd "$(dirname "$0")/../.." && pwd)
export CXX=$1 CXXFLAGS='-Wall -Wextra -Wshadow -Werror'
build_dir=$(cd "$2" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log"; return 1; }; }
run_test() { (cd "$1" && cmake -S test -B b && cmake --build b -j 2 && ctest --test-dir b --no-tests=error -V); }

quietly cmake --install "$build_dir" --prefix installed
PATH=$work/installed/bin:$PATH
# The guide's command, and then each kind of parameter for each layout.
quietly bash -c "$(grep -m 1 '^brctile new' "$source_dir/docs/guide.md")"
quietly brctile new Exp --inputs mask:bool,x:halves,y,bias --first-axes bias=1 --scalars scale \
  --indices column=-1 --attributes alpha=0.5,limit:int,on:bool=true --outputs y,above:bool \
  --dtypes float16 --soc dav_3510 --package team \
  --formula 's = x[0] + bias; where(mask, exp(s * alpha) / scale, -inf), x[1] + y + column > limit && on'
quietly brctile new StoreKv --into Exp --inputs k,gain:table,slot:index --outputs 'cache[slot]' \
  --dtypes float32 --formula 'k * gain[slot]'
quietly brctile new RotaryScale --layout direct --inputs x:pairs,angle:float32 --attributes gain \
  --outputs x --dtypes float16,int8 \
  --formula '(x[0] * cos(angle) - x[1] * sin(angle)) * gain, x[1] * cos(angle) + x[0] * sin(angle)'
quietly brctile new StoreGap --into RotaryScale --inputs a,b,slot:index:int32 --first-axes slot=0 \
  --outputs 'gaps[slot]:float32' --dtypes uint8 --formula 'row_mean(abs(a - b) * 1.0)'
rm -r installed
mkdir 'moved here'
mv GatedMix Exp RotaryScale 'moved here'
cd 'moved here'

for project in GatedMix:pass Exp:skipped RotaryScale:pass; do
  quietly run_test "${project%:*}"
  grep -q "DAV_2201 ${project#*:}, DAV_3510 pass" "$work/log"
  echo "ok: ${project%:*} passes its $(grep -c '  Passed ' "$work/log") tests"
done

# Three copies of the headers are in this file.
printf '#include "%s"\n' GatedMix/op_{host,kernel}/gated_mix.cpp Exp/op_host/{exp,store_kv}.cpp \
  RotaryScale/rotary_scale.asc Exp/test/brctile/sim/check.hpp >all.cpp
together=("$CXX" -std=c++17 -fsyntax-only -DDTYPE_{X,GATE,BIAS,OUT}'=float' '-DLAUNCH(...)='
  -IGatedMix/test/brctile/sim{,/cann} all.cpp)
"${together[@]}"
cp -r Exp Old
sed -i -e 's/BRCTILE_DETAIL_[0-9_]*_VERSION_HPP/BRCTILE_DETAIL_1_0_0_VERSION_HPP/' \
  -e 's/define BRCTILE_VERSION_MAJOR .*/define BRCTILE_VERSION_MAJOR 1/' Old/op_kernel/brctile/version.hpp
grep -q 'error.*another release of brctile' <<<"$("${together[@]}" -include Old/op_kernel/brctile/version.hpp 2>&1)"
echo "ok: projects of one release can be included in one file"

# must_fail PROJECT FILE EDIT
must_fail() {
  sed -i "$3" "$1/$2"
  if cmake --build "$1/b" --target check_formulas >"$work/log" 2>&1 ||
    ! grep -q 'of output 0 is .*; expected' "$work/log"; then
    cat "$work/log"
    return 1
  fi
  echo "ok: $1 fails with a wrong formula"
}
must_fail Exp op_kernel/exp_formula.h 's|/ scale|* scale|'
must_fail RotaryScale rotary_scale_formula.h 's/- x\[1\]/+ x[1]/'

cd ..
mv 'moved here'/* .
for project in GatedMix Exp RotaryScale; do
  quietly cmake -S $project -B $project/build "-DASC_DIR=$source_dir/tests/cann_stand_in" -DCMAKE_BUILD_TYPE=None
  quietly cmake --build $project/build -j 2
  echo "ok: the build files of $project, against a stand-in for CANN"
done
grep -q '^ASCEND_COMPUTE_UNIT.*ascend950' GatedMix/build/CMakeCache.txt
