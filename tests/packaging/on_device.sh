#!/usr/bin/env bash
# usage: on_device.sh CXX
# Runs examples/on_device, by its own command, against the stand-in for CANN.
set -euo pipefail
source_dir=$(cd "$(dirname "$0")/../.." && pwd)
export CXX=$1 CXXFLAGS='-Wall -Wextra -Wshadow -Werror -DBRCTILE_DETAIL_IN_LINE='
export ASC_DIR=$source_dir/tests/cann_stand_in CMAKE_BUILD_TYPE=None
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir examples
cp -r "$source_dir/include" .
cp -r "$source_dir/examples/on_device" examples

# ends_with STATUS ARCH
ends_with() {
  local status=0
  examples/on_device/run.sh "$2" npu --small >"$2.md" 2>log || status=$?
  [ $status = "$1" ] || { cat log "$2.md"; return 1; }
}

ends_with 0 dav-2201
ends_with 0 dav-3510
cat dav-3510.md
grep -q '(DAV_2201, 48 cores), with CANN' dav-2201.md
if grep -h '^| [A-Z].*: ' dav-*.md | grep -vE '\| pass \| (pass|-) \| - \| - \| - \|$'; then
  echo "these rows did not pass, or have a time"
  exit 1
fi
loads=$(sed -n '/^enum class Load/,/^}/s/^  \([a-z_]*\) = .*/\1/p' include/brctile/shared/format/tiles.hpp)
for load in $loads; do
  cut -d '|' -f 3 dav-*.md | grep -w "$load" >/dev/null || { echo "no case reaches $load"; exit 1; }
done
echo "ok: the cases pass, and reach all $(wc -w <<<"$loads") loads"

grep -q 'for_3510_with_loops' build-on-device/dav-3510-npu/on_device

# Only the register loops are sabotaged. Add on int8 stores one byte late, and the mask also writes
# the bytes after its output.
sed -e 's/{output});/{output + std::is_same_v<Built, AddInt8>});/' \
  -e 's/^ *return tiling.error();/if (std::is_same_v<Built, CausalFloat>) { stand_in::allocations[tensors.output].back() = 0; } &/' \
  examples/on_device/kernels.hpp >examples/on_device/sabotaged.hpp
sed -i 's|#include "kernels.hpp"|#include "acl/acl.h"\n#include "sabotaged.hpp"|' examples/on_device/register_loops.asc
ends_with 1 dav-3510
grep '^| Add int8.*| pass | FAIL: element (0, 0) is' dav-3510.md
grep '^| Causal.*| pass | FAIL: byte .* is not part of an element' dav-3510.md
grep -q '^| Add float16.*| pass | pass |' dav-3510.md
echo "ok: a sabotaged kernel fails"
