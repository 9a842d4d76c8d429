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
# The guide's command, and then one with each kind of parameter for each layout.
quietly bash -c "$(grep -m 1 '^brctile new' "$source_dir/docs/guide.md")"
quietly brctile new Exp --inputs mask:bool,x:halves --scalars scale --indices column=-1 \
  --attributes alpha=0.5,limit:int,on:bool=true --outputs y,above:bool --dtypes float16 --soc dav_3510 \
  --formula 'where(mask, exp(x[0] * alpha) / scale, -inf), x[1] + column > limit && on'
quietly brctile new RotaryScale --layout direct --inputs x:pairs,angle:float32 --attributes gain \
  --outputs y:pairs --dtypes float16,int8 \
  --formula '(x[0] * cos(angle) - x[1] * sin(angle)) * gain, x[1] * cos(angle) + x[0] * sin(angle)'
rm -r installed
mkdir 'moved here'
mv GatedMix Exp RotaryScale 'moved here'
cd 'moved here'

for project in GatedMix:pass Exp:skipped RotaryScale:pass; do
  quietly run_test "${project%:*}"
  grep -q "DAV_2201 ${project#*:}, DAV_3510 pass" "$work/log"
  echo "ok: ${project%:*} passes its test"
done

# must_fail PROJECT FILE EDIT
must_fail() {
  sed -i "$3" "$1/$2"
  if run_test "$1" >"$work/log" 2>&1 || ! grep -q 'of output 0 is .*; expected' "$work/log"; then
    cat "$work/log"
    return 1
  fi
  echo "ok: $1 fails with a wrong formula"
}
must_fail Exp op_kernel/exp_formula.h 's|/ scale|* scale|'
must_fail RotaryScale rotary_scale_formula.h 's/- x\[1\]/+ x[1]/'

cd ..
mv 'moved here'/* .
for project in GatedMix RotaryScale; do
  quietly cmake -S $project -B $project/build "-DASC_DIR=$source_dir/tests/cann_stand_in" -DCMAKE_BUILD_TYPE=None
  quietly cmake --build $project/build -j 2
  echo "ok: the build files of $project, against a stand-in for CANN"
done
grep -q '^ASCEND_COMPUTE_UNIT.*ascend950' GatedMix/build/CMakeCache.txt
