# A project of its own, for a machine with CANN. run.sh builds and runs it.
cmake_minimum_required(VERSION 3.16)
set(CMAKE_ASC_ARCHITECTURES dav-2201 CACHE STRING "dav-2201 or dav-3510")
set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug")
find_package(ASC REQUIRED)
project(on_device LANGUAGES ASC CXX)

# The headers lie two folders up in the source tree, and five in an installed package.
find_path(BRCTILE_INCLUDE_DIR brctile/formula.hpp NO_DEFAULT_PATH
          PATHS ${PROJECT_SOURCE_DIR}/../../include ${PROJECT_SOURCE_DIR}/../../../../../include)
include_directories(${BRCTILE_INCLUDE_DIR})

option(ON_DEVICE_LOOPS "Also build the kernels with register loops, for dav-3510" ON)
add_executable(on_device main.cpp calls.asc)
if(ON_DEVICE_LOOPS AND CMAKE_ASC_ARCHITECTURES STREQUAL dav-3510)
  target_sources(on_device PRIVATE register_loops.asc)
  set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS ON_DEVICE_HAS_LOOPS)
endif()
set_target_properties(on_device PROPERTIES LINKER_LANGUAGE ASC CXX_STANDARD 17)
target_compile_options(on_device PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=${CMAKE_ASC_ARCHITECTURES}>)
# CANN's package empties the host's flags for Release, and the host checks millions of elements.
target_compile_options(on_device PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O2>)
target_include_directories(on_device PRIVATE $ENV{ASCEND_HOME_PATH}/include)
target_link_libraries(on_device PRIVATE -L$ENV{ASCEND_HOME_PATH}/lib64 opapi_math nnopbase ascendcl
                      tiling_api register platform m dl)
