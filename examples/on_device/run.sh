#!/usr/bin/env bash
# usage: run.sh dav-2201|dav-3510 [npu|sim] [--small] [--no-times] [--no-loops]
# Builds the check in ./build-on-device, and runs it. Run CANN's set_env.sh first.
set -euo pipefail
arch=${1:-}
mode=${2:-npu}
if [[ ! $arch =~ ^dav-(2201|3510)$ || ! $mode =~ ^(npu|sim)$ ]]; then
  sed -n 's/^# usage/usage/p' "$0" >&2
  exit 2
fi
if [ -z "${ASCEND_HOME_PATH:-}" ]; then
  echo "ASCEND_HOME_PATH is not set. This check needs a machine with CANN; there, run its set_env.sh first." >&2
  exit 2
fi
options=()
loops=ON
for option in "${@:3}"; do
  if [ "$option" = --no-loops ]; then
    loops=OFF
  else
    options+=("$option")
  fi
done
# The vendor's simulator is slow, and its clock is not a chip's.
[ "$mode" = npu ] || options+=(--small --no-times)

build=build-on-device/$arch-$mode
cmake -S "$(dirname "$0")" -B "$build" "-DCMAKE_ASC_ARCHITECTURES=$arch" "-DCMAKE_ASC_RUN_MODE=$mode" \
  "-DON_DEVICE_LOOPS=$loops" >&2
cmake --build "$build" -j 2 >&2
"$build/on_device" ${options[@]+"${options[@]}"}
