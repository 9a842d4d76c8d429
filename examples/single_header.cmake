# cmake [-DOUTPUT=file] -P single_header.cmake
# Writes the planner, the CANN adapter and the cursor as one header, brctile_planner.hpp.

cmake_minimum_required(VERSION 3.16)
get_filename_component(top "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
if(NOT OUTPUT)
  set(OUTPUT brctile_planner.hpp)
endif()
get_filename_component(OUTPUT "${OUTPUT}" ABSOLUTE)

# A header's text, with the text of each header that it includes in place of the #include. A header
# that has been given before is empty.
function(expand result header)
  get_filename_component(path "${header}" ABSOLUTE BASE_DIR "${top}/include/brctile")
  get_property(given GLOBAL PROPERTY "given ${path}")
  if(given)
    set(${result} "" PARENT_SCOPE)
    return()
  endif()
  set_property(GLOBAL PROPERTY "given ${path}" TRUE)

  get_filename_component(folder "${path}" DIRECTORY)
  file(RELATIVE_PATH name "${top}/include" "${path}")
  file(READ "${path}" rest)
  string(REPLACE "#pragma once\n" "" rest "\n${rest}")
  set(includes "")
  while(rest MATCHES "\n#include \"([^\"]+)\"[^\n]*")
    set(included "${folder}/${CMAKE_MATCH_1}")
    string(FIND "${rest}" "${CMAKE_MATCH_0}" start)
    string(LENGTH "${CMAKE_MATCH_0}" length)
    math(EXPR end "${start} + ${length}")
    string(SUBSTRING "${rest}" 0 ${start} before)
    string(SUBSTRING "${rest}" ${end} -1 rest)
    expand(text "${included}")
    string(APPEND includes "${before}\n${text}")
  endwhile()
  set(${result} "${includes}\n// From ${name}\n${rest}" PARENT_SCOPE)
endfunction()

expand(cursor device/cursor.hpp)
expand(planner cann.hpp)

file(STRINGS "${top}/include/brctile/version.hpp" version_lines REGEX "^#define BRCTILE_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts "." version)
list(POP_FRONT version_parts major minor patch)
file(READ "${top}/LICENSE" license)

set(header "// brctile ${version}: the planner, the CANN adapter and the cursor, in one file. It needs C++17.
// This file is generated from brctile's folder of headers, so do not edit it.
//
// A kernel defines BRCTILE_CURSOR_ONLY before it includes this file. It then gets TileWalk and
// TileCursor, without the planner and the adapter.

/*
${license}*/

// A source file can have only one copy of brctile. So if it uses the folder of headers too, as the
// simulator does, everything comes from that folder.
#if defined(BRCTILE_DETAIL_USES_FOLDER) || \\
    (defined(BRCTILE_VERSION_MAJOR) && !defined(BRCTILE_DETAIL_SINGLE_HEADER))

#if !__has_include(<brctile/cann.hpp>)
#error \"This file has other headers of brctile before brctile_planner.hpp. Put the folder that holds brctile/ on the include path.\"
#else
#include <brctile/device/cursor.hpp>
#ifndef BRCTILE_CURSOR_ONLY
#include <brctile/cann.hpp>
#endif
#endif

#else

#ifndef BRCTILE_DETAIL_SINGLE_HEADER
${cursor}
#define BRCTILE_DETAIL_SINGLE_HEADER
#endif

#if !defined(BRCTILE_CURSOR_ONLY) && !defined(BRCTILE_DETAIL_SINGLE_HEADER_PLANNER)
#define BRCTILE_DETAIL_SINGLE_HEADER_PLANNER
${planner}
#endif

#endif

#if BRCTILE_VERSION_MAJOR != ${major} || BRCTILE_VERSION_MINOR != ${minor} || BRCTILE_VERSION_PATCH != ${patch}
#error \"brctile_planner.hpp is from release ${version}, but this file also uses another release of brctile.\"
#endif
")
string(REGEX REPLACE "\n\n\n+" "\n\n" header "${header}")

# An unchanged file keeps its date, so that nothing is compiled again.
if(EXISTS "${OUTPUT}")
  file(READ "${OUTPUT}" old_header)
endif()
if(NOT header STREQUAL old_header)
  file(WRITE "${OUTPUT}" "${header}")
endif()
