#!/usr/bin/env bash
# usage: headers.sh CXX [FLAG...]
# Every header compiles alone, with warnings as errors. It does so with the macros that the vendor's
# compiler defines, and it leaves them as they were.
set -euo pipefail
cd "$(dirname "$0")/../.."
compile=("$@" -fsyntax-only -Iinclude -Iinclude/brctile/sim
  '-Dblock_num=get_block_num()' '-Dblock_idx=get_block_idx()')
after=$(mktemp --suffix=.cpp)
trap 'rm "$after"' EXIT
cat >"$after" <<CODE
constexpr int get_block_num() { return 40; }
constexpr int get_block_idx() { return 7; }
static_assert(block_num == 40 && block_idx == 7);
CODE

# pytorch.sh compiles those that need PyTorch.
headers=$(find include -type f ! -name '*.cmake' ! -path '*/pytorch*' | sort)
echo "$headers" | xargs -P 2 -I {} \
  "${compile[@]}" -std=c++17 -Wall -Wextra -Werror -include {} "$after"
echo "$(echo "$headers" | wc -l) headers compile alone"

# C++20 warns of some code that C++17 accepts. That would stop a user who builds with -Werror.
# shellcheck disable=SC2086  # Each header is one word.
printf '#include "%s"\n' $headers | "${compile[@]}" -std=c++20 -Wall -Wextra -Werror -I. -x c++ -
echo "They also compile together, as C++20"
