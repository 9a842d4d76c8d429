#!/usr/bin/env bash
# usage: run.sh [SECONDS [TARGET...]]
# Builds the libFuzzer targets with Clang under ASan and UBSan, and runs each for SECONDS (600).
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-600}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || targets=(table arguments plan)
build=${BUILD_DIR:-build-fuzz}

cmake -B "$build" -DCMAKE_CXX_COMPILER="${CXX:-clang++}" -DCMAKE_BUILD_TYPE=None -DBRCTILE_FUZZ=ON \
  -DCMAKE_CXX_FLAGS="-O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all"
cmake --build "$build" -j 2 --target "${targets[@]/#/fuzz_}"

mkdir -p "$build"/corpus/{table,arguments,plan}
cp examples/layers.tsv tests/compat/v1_table.tsv "$build/corpus/table"
printf '%s\n' 13x1 '(13, 37)' --format=html --policy balanced --in-strides '-;64x1' \
  --soc=dav_3510 --buffer-num=6 --core-num=3 --ub-size=9000 --dtype=fp16 >"$build/corpus/arguments/seed"
for target in "${targets[@]}"; do
  "$build/tests/fuzz_$target" "$build/corpus/$target" -max_total_time="$seconds" -timeout=10 \
    -artifact_prefix="$build/" -print_final_stats=1
done
