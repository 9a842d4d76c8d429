#!/usr/bin/env bash
# usage: headers.sh CXX [FLAG...]
# Every header compiles alone, with warnings as errors.
set -euo pipefail
cd "$(dirname "$0")/../.."
compile=("$@" -fsyntax-only -Iinclude -Iinclude/brctile/sim -x c++)

find include -type f | sort |
  xargs -P 2 -I {} "${compile[@]}" -std=c++17 -Wall -Wextra -Werror -include {} /dev/null
echo "$(find include -type f | wc -l) headers compile alone"
