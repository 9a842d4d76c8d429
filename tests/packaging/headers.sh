#!/usr/bin/env bash
# usage: headers.sh CXX [FLAG...]
# Every header compiles alone, and below C++17 the error names the fix.
set -euo pipefail
cd "$(dirname "$0")/../.."
compile=("$@" -fsyntax-only -Iinclude -Iinclude/brctile/sim -x c++)

find include -type f | sort |
  xargs -P 2 -I {} "${compile[@]}" -std=c++17 -Wall -Wextra -Werror -include {} /dev/null
echo "$(find include -type f | wc -l) headers compile alone"

for header in brctile.hpp cann.hpp device/tiling_data.hpp; do
  errors=$("${compile[@]}" -std=c++11 -include "brctile/$header" /dev/null 2>&1 || true)
  grep -m 1 'error' <<<"$errors" | grep -q 'COMPILE_OPTIONS -std=c++17'
done
echo "C++11 is refused with the fix"
