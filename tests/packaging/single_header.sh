#!/usr/bin/env bash
# usage: single_header.sh CXX FOLDER_OF_THE_SINGLE_HEADER
# What a file gets from brctile_planner.hpp, alone and together with the folder of headers.
set -euo pipefail
include=$(cd "$(dirname "$0")/../../include" && pwd)
cxx=("$1" -std=c++17 -Wall -Wextra -Werror "-I$2" -x c++)
single=brctile_planner.hpp

includes() { printf '#include "%s"\n' "$@"; }
code() { "${cxx[@]}" -E -P "$@" - | tr -d ' \n'; }
compile() { "${cxx[@]}" -fsyntax-only "$@" -; }

# one_error WORDS FLAG...
one_error() {
  local errors
  errors=$(compile "${@:2}" 2>&1 | grep 'error:' || true)
  [[ $errors == *"$1"* && $errors != *$'\n'* ]] || { echo "expected one error, got: $errors"; return 1; }
}

# So all that the other tests prove of these headers holds for the single one too.
from_single=$(includes $single $single | code)
from_folder=$(includes brctile/device/cursor.hpp brctile/cann.hpp | code "-I$include")
[ "$from_single" = "$from_folder" ]
echo "ok: a host gets the code of cursor.hpp and cann.hpp"

from_single=$(includes $single | code -D__CCE__ -DBRCTILE_CURSOR_ONLY)
from_folder=$(includes brctile/device/cursor.hpp | code -D__CCE__ "-I$include")
[ "$from_single" = "$from_folder" ]
echo "ok: a kernel gets the code of cursor.hpp and no more"

uses_all='brctile::device::TileCursor<1>* cursor; brctile::cann::Declared declared;'
{ includes brctile/plan.hpp $single brctile/inspect.hpp && echo "$uses_all"; } | compile "-I$include"
echo "ok: after another header"

includes "$include/brctile/plan.hpp" $single | one_error 'on the include path'
includes $single brctile/plan.hpp | one_error 'include it after' "-I$include"
printf '%s\n' '#include "brctile/version.hpp"' '#undef BRCTILE_VERSION_PATCH' \
  '#define BRCTILE_VERSION_PATCH 999' "#include \"$single\"" | one_error 'another release' "-I$include"
echo "ok: each mix that cannot work gives one error"
