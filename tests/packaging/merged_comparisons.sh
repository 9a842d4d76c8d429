#!/usr/bin/env bash
# usage: merged_comparisons.sh GCC7
# An optimising GCC 7.3 merges comparisons of neighbouring bytes that are joined by && or ||. In a
# constant expression it then crashes, or gives a wrong result. Its dump shows each such merge.
set -euo pipefail
cd "$(dirname "$0")/../.."
dump=$(mktemp)
trap 'rm "$dump"' EXIT

"$1" -std=c++17 -Og -Iinclude -Iinclude/brctile/sim -DBRCTILE_REGISTER_LOOPS -DBRCTILE_DETAIL_IN_LINE= \
  "-fdump-tree-original=$dump" -S -o /dev/null -x c++ - <<'CODE'
#include <brctile/replan.hpp>
#include "examples/minimal/formula.cpp"
struct Planted { short a; char b, c; };
constexpr bool planted(const Planted& each) { return each.b == 1 && each.c == 0; }
bool use(const Planted& each) { return planted(each) && brctile::make_plan<addcmul>({}, {}).ok(); }
CODE
merged=$(awk '/^;; Function/ { name = $0 } /BIT_FIELD_REF/ && name ~ /constexpr/ { print name }' "$dump" | uniq)
echo "$merged"
[[ $merged =~ ^[^$'\n']*planted[^$'\n']*$ ]]
