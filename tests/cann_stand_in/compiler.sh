#!/usr/bin/env bash
# In place of the vendor's compiler: C++ for brctile's simulator. Like that compiler, it needs --npu-arch.
set -euo pipefail
[[ " $* " == *" --npu-arch=dav-"* ]] || { echo "--npu-arch is missing" >&2; exit 1; }
read -ra flags <<<"${CXXFLAGS:-}"
set -- "${@/#--gcc-toolchain=/-DSTAND_IN_TOOLCHAIN=}"
exec "${CXX:-c++}" -std=c++17 -fPIC "${flags[@]}" -include launch.hpp -x c++ "${@/#--npu-arch=dav-/-D__NPU_ARCH__=}"
