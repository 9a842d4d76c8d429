cmake_minimum_required(VERSION 3.16)

file(STRINGS include/brctile/version.hpp version_lines REGEX "^#define BRCTILE_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts "." version)
project(brctile VERSION ${version} LANGUAGES CXX
        DESCRIPTION "Tiling plans for broadcast operators on Ascend NPUs")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" at_top_level)
option(BRCTILE_BUILD_EXAMPLES "Build the brctile command and the examples (needs fmt)" ${at_top_level})
option(BRCTILE_BUILD_TESTS "Build the tests (needs Catch2 and fmt)" ${at_top_level})
option(BRCTILE_INSTALL "Add the install and CPack rules" ${at_top_level})

if(at_top_level)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_CXX_STANDARD 17 CACHE STRING "C++ standard")
  set(CMAKE_CXX_EXTENSIONS OFF)
endif()

include(GNUInstallDirs)

add_library(brctile INTERFACE)
add_library(brctile::brctile ALIAS brctile)
target_compile_features(brctile INTERFACE cxx_std_17)
target_include_directories(brctile INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# brctile_planner.hpp then includes these headers, so that a file can use both in any order.
target_compile_definitions(brctile INTERFACE BRCTILE_DETAIL_USES_FOLDER)

# The planner, the adapter and the cursor as one header.
set(single_header_dir ${PROJECT_BINARY_DIR}/single_header)
set(single_header ${single_header_dir}/brctile_planner.hpp)
set(single_header_script ${PROJECT_SOURCE_DIR}/examples/single_header.cmake)
if(at_top_level OR BRCTILE_BUILD_EXAMPLES OR BRCTILE_BUILD_TESTS)
  add_custom_target(brctile_single_header ALL BYPRODUCTS ${single_header} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${single_header} -P ${single_header_script})
endif()

# For format.hpp. CMake looks for the target of fmt only if something links this one.
add_library(brctile_format INTERFACE)
add_library(brctile::format ALIAS brctile_format)
set_target_properties(brctile_format PROPERTIES EXPORT_NAME format)
target_link_libraries(brctile_format INTERFACE brctile fmt::fmt-header-only)
if(NOT TARGET fmt::fmt-header-only)
  find_package(fmt 8 QUIET)
endif()

# Puts the stand-in kernel_operator.h on the include path.
add_library(brctile_sim INTERFACE)
add_library(brctile::sim ALIAS brctile_sim)
set_target_properties(brctile_sim PROPERTIES EXPORT_NAME sim)
target_link_libraries(brctile_sim INTERFACE brctile)
target_include_directories(brctile_sim INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/brctile/sim>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/brctile/sim>)

# brctile_add_sim_variant(NAME): brctile::NAME, which is brctile::sim and more.
function(brctile_add_sim_variant name)
  add_library(brctile_${name} INTERFACE)
  add_library(brctile::${name} ALIAS brctile_${name})
  set_target_properties(brctile_${name} PROPERTIES EXPORT_NAME ${name})
  target_link_libraries(brctile_${name} INTERFACE brctile_sim)
endfunction()

# Builds a kernel for one architecture, as the vendor's compiler does.
foreach(arch 2201 3510)
  brctile_add_sim_variant(sim_${arch})
  target_compile_definitions(brctile_sim_${arch} INTERFACE __NPU_ARCH__=${arch})
endforeach()

# Adds the doubles of CANN's host headers.
brctile_add_sim_variant(sim_cann)
include(include/brctile/sim/add_operator.cmake)
get_property(host_folders GLOBAL PROPERTY brctile_detail_host_folders)
foreach(folder IN LISTS host_folders)
  target_include_directories(brctile_sim_cann INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/brctile/${folder}>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/brctile/${folder}>)
endforeach()

# A missing package leaves out what needs it, so that the headers install anywhere.
if(BRCTILE_BUILD_EXAMPLES OR BRCTILE_BUILD_TESTS)
  find_package(Iconv QUIET)  # Part of the C library on Linux.
  set(left_out "The brctile command, the examples and the tests are left out:")
  if(NOT TARGET fmt::fmt-header-only)
    message(WARNING "${left_out} fmt 8 or later was not found (Debian: libfmt-dev).")
  elseif(NOT Iconv_FOUND)
    message(WARNING "${left_out} iconv was not found.")
  else()
    add_subdirectory(examples)
  endif()
endif()
if(BRCTILE_BUILD_TESTS AND TARGET brctile_commands)
  find_package(Catch2 QUIET)
  if(Catch2_FOUND)
    enable_testing()
    add_subdirectory(tests)
  else()
    message(WARNING "The tests are left out: Catch2 was not found (Debian: catch2).")
  endif()
endif()

if(BRCTILE_INSTALL)
  include(CMakePackageConfigHelpers)
  set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/brctile)
  write_basic_package_version_file(brctileConfigVersion.cmake
    COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
  install(DIRECTORY include/brctile DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  # An installation needs no build, so it writes this file too.
  install(CODE "execute_process(COMMAND [[${CMAKE_COMMAND}]] [[-DOUTPUT=${single_header}]]
                                -P [[${single_header_script}]])")
  install(FILES ${single_header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(TARGETS brctile brctile_format brctile_sim brctile_sim_2201 brctile_sim_3510
                  brctile_sim_cann EXPORT brctile_targets)
  install(EXPORT brctile_targets NAMESPACE brctile:: FILE brctileTargets.cmake
          DESTINATION ${package_dir})
  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_DATADIR}/cmake/brctile
       ${CMAKE_INSTALL_FULL_INCLUDEDIR}/brctile)
  file(WRITE ${PROJECT_BINARY_DIR}/brctileConfig.cmake
       # Deferred, because the project may still add a copy of fmt that has the same targets.
       "if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.19)\n"
       "  cmake_language(DEFER CALL find_package fmt 8 QUIET)\n"
       "endif()\n"
       "include(\"\${CMAKE_CURRENT_LIST_DIR}/brctileTargets.cmake\")\n"
       "include(\"\${CMAKE_CURRENT_LIST_DIR}/${to_headers}/sim/add_operator.cmake\")\n")
  install(FILES ${PROJECT_BINARY_DIR}/brctileConfig.cmake
                ${PROJECT_BINARY_DIR}/brctileConfigVersion.cmake DESTINATION ${package_dir})
  install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/brctile)
  install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/brctile
          USE_SOURCE_PERMISSIONS)
  if(TARGET brctile_cli)
    install(TARGETS brctile_cli)
  endif()
  if(at_top_level)
    set(CPACK_GENERATOR TGZ)
    set(CPACK_SOURCE_GENERATOR TGZ)
    set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "^${PROJECT_SOURCE_DIR}/build[^/]*/" "^${PROJECT_BINARY_DIR}/")
    set(CPACK_PACKAGE_VENDOR "The brctile authors")
    include(CPack)
  endif()
endif()
