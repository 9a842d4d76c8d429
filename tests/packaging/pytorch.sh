#!/usr/bin/env bash
# usage: pytorch.sh CXX BUILD_DIR PYTHON
# What an installed `brctile new --layout torch` writes passes its tests with this Python's PyTorch:
# on the CPU, and after `pip install .` against stand-ins for torch_npu and the vendor's compiler.
set -euo pipefail
source_dir=$(cd "$(dirname "$0")/../.." && pwd)
export CXX=$1 CXXFLAGS='-Wall -Wextra -Wshadow -Werror' PYTHONDONTWRITEBYTECODE=1
build_dir=$(cd "$2" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log"; return 1; }; }
# manual PATTERN: runs the line of the manual that starts so.
manual() { quietly bash -ec "$(grep -m 1 "^$1" "$source_dir/docs/pytorch.md")"; }

# PyTorch's conda environment brings fmt, and beside it an iconv.h that does not fit the C library.
quietly cmake -S "$source_dir" -B in_conda "-DCMAKE_PREFIX_PATH=$(dirname "$3")/.." -DBRCTILE_BUILD_TESTS=OFF
quietly cmake --build in_conda --target brctile_encoding
nm in_conda/examples/CMakeFiles/brctile_encoding.dir/cli/encoding.cpp.o | grep ' iconv_open$'

quietly cmake --install "$build_dir" --prefix installed
"$3" -m venv --system-site-packages venv
PATH=$work/installed/bin:$work/venv/bin:$PATH

manual 'brctile new GatedMix'
manual 'brctile new Rope'
quietly brctile new StoreScaled --into ops --inputs k:pairs,slot:index:int32 --scalars gain \
  --indices column=-1 --outputs 'cache[slot]:pairs' --dtypes float16 \
  --formula 's = row_max(abs(k[0])) + 1; k[1] / s * gain, where(column < 9, k[0], s)'
rm -r installed
cd ops
python -m pyflakes .

manual 'cmake -S test'
manual 'cmake --build b -j2'
for name in gated_mix rope store_scaled; do grep -x "$name: pass" "$work/log"; done
quietly python "$source_dir/tests/packaging/pytorch_calls.py" cpu b/libops.so
echo "ok: on the CPU"

# The stand-in for torch_npu is a package, as the real one is.
stand_in=$(python -c 'import site; print(site.getsitepackages()[0])')/torch_npu
cp -r "$source_dir/tests/torch_npu_stand_in" "$stand_in"
quietly cmake -S "$stand_in" -B "$work/stand_in" "-DPROJECT=$PWD" "-DCANN=$source_dir/tests/cann_stand_in"
quietly cmake --build "$work/stand_in" -j 2
rm csrc/store_scaled.asc  # The others are enough for the NPU half.
export ASC_DIR=$source_dir/tests/cann_stand_in
manual 'NPU_ARCH=dav-2201 pip install'
quietly python test/test.py --device npu gated_mix rope
quietly python "$source_dir/tests/packaging/pytorch_calls.py" npu
echo "ok: against a stand-in for torch_npu"

# The quick test cannot see the second mistake, because its reference gets the parts.
sed -i 's/+ alpha/- alpha/' csrc/gated_mix_formula.h
sed -i 's/Halves/Pairs/g' csrc/rope_formula.h
quietly cmake --build b -j 2 --target extension
if python test/test.py gated_mix rope >"$work/log"; then cat "$work/log"; exit 1; fi
grep '^gated_mix: FAIL: .* of out is .*; expected' "$work/log"
grep '^rope: FAIL: .* of x is .*; expected' "$work/log"
echo "ok: a wrong formula fails, and so do Pairs in place of Halves"
