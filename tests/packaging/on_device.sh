#!/usr/bin/env bash
# usage: on_device.sh CXX
# Runs examples/on_device, by its own command, against the stand-in for CANN.
set -euo pipefail
source_dir=$(cd "$(dirname "$0")/../.." && pwd)
export CXX=$1 CXXFLAGS='-Wall -Wextra -Wshadow -Werror -DBRCTILE_DETAIL_IN_LINE='
export ASC_DIR=$source_dir/tests/cann_stand_in CMAKE_BUILD_TYPE=None
export ASCEND_HOME_PATH=$ASC_DIR
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir examples
cp -r "$source_dir/include" .
cp -r "$source_dir/examples/on_device" examples

# ends_with STATUS ARCH [OPTION]
ends_with() {
  local status=0
  examples/on_device/run.sh "$2" npu --small "${@:3}" >"$2.md" 2>log || status=$?
  [ $status = "$1" ] || { cat log "$2.md"; return 1; }
}

ASCEND_HOME_PATH='' ends_with 2 dav-2201
grep -q 'run its set_env.sh' log
ends_with 0 dav-2201
ends_with 0 dav-3510
cat dav-3510.md
grep -q '(DAV_2201, 48 cores), with CANN' dav-2201.md
if grep -h '^| [A-Z][^|]*: ' dav-*.md | grep -vE '\| pass \| (pass|-) \| - \| - \| - \|$'; then
  echo "these rows did not pass, or have a time"
  exit 1
fi
loads=$(sed -n '/^enum class Load/,/^}/s/^  \([a-z_]*\) = .*/\1/p' include/brctile/shared/format/tiles.hpp)
for load in $loads; do
  cut -d '|' -f 3 dav-*.md | grep -w "$load" >/dev/null || { echo "no case reaches $load"; exit 1; }
done
for arch in 2201 3510; do
  grep -q '^| RMSNorm.*, in 3 passes | pass |' dav-$arch.md
done
echo "ok: the cases pass, and reach all $(wc -w <<<"$loads") loads"

for topic in -0 NaN Subnormal 'x / x' 'A half' 'A float as' 'exp of' int64 'Integer division' \
  'A row of'; do
  grep -qE "^\| $topic.*\| - \| (as assumed|settled) \|$" dav-2201.md
  grep -qE "^\| $topic.*[^-] \| (as assumed|settled) \|$" dav-3510.md
done
grep -q '^| float8 .*| 0x7E | 0x7E | 0x7E | as assumed |$' dav-3510.md
echo "ok: each open question has an answer"

grep -q 'for_3510_with_loops' build-on-device/dav-3510-npu/on_device

# Only the register loops are sabotaged. Add on int8 stores one byte late, and the mask also writes
# the bytes after its output. Two roundings change places, and so do exp and log. Most other
# kernels are left out, to save time.
sed -e 's/{x, y}, {z});/{x, y}, {z + (sizeof(T) == 1)});/' \
  -e 's/^ *case Kernel::causal_float:/& stand_in::allocations[out[0]].back() = 0;/' \
  -e 's/{x}, {a, b, c, d}/{x}, {b, a, c, d}/' \
  -e '/run<FunctionsFormula/s/{a, b, c, d}/{a, c, b, d}/' \
  -e '/case Kernel::\(choose\|norm\|swiglu\|rope\|quantize\|store\|arith\|compared\|divided\|quot\|reduced\|narrowed\)/,/;$/d' \
  -e 's/switch (kernel) {/& default: break;/' \
  examples/on_device/kernels.hpp >examples/on_device/sabotaged.hpp
sed -i 's|#include "kernels.hpp"|#include "acl/acl.h"\n#include "sabotaged.hpp"|' examples/on_device/register_loops.asc
ends_with 1 dav-3510
grep '^| Add int8.*| pass | FAIL: element (0, 0) is' dav-3510.md
grep '^| Causal.*| pass | FAIL: byte .* is not part of an element' dav-3510.md
grep -q '^| Add float16.*| pass | pass |' dav-3510.md
grep '^| -0 | .ceil(x). | float32 x = -0.5 | -0 | -0 | -1 | DIFFERS |$' dav-3510.md
grep '^| Subnormal numbers | .exp(x). .* | nan | DIFFERS |$' dav-3510.md
grep '^- -0: on this chip' dav-3510.md
echo "ok: a sabotaged kernel fails"

echo '#error Unsupported Inst must be hoisted' >examples/on_device/register_loops.asc
ends_with 0 dav-3510 --no-loops
echo "ok: the check can run where the register loops do not compile"
