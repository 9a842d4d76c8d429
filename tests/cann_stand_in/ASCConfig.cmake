# A stand-in for CANN's CMake package, so that tests can run the build files that are meant for CANN.
# The language ASC is C++ for brctile's simulator here. It proves nothing about the vendor's compiler.

set(stand_in ${CMAKE_CURRENT_LIST_DIR})
list(APPEND CMAKE_MODULE_PATH ${stand_in})
# The simulator must come from the same copy of brctile as the project's other headers.
foreach(headers IN ITEMS ${CMAKE_SOURCE_DIR}/test/brctile
                         ${CMAKE_SOURCE_DIR}/../../include/brctile ${CMAKE_SOURCE_DIR}/../../../../../include/brctile)
  if(EXISTS ${headers})
    include_directories(${stand_in} ${headers}/sim ${headers}/sim/cann)
  endif()
endforeach()
foreach(library IN ITEMS ascendcl nnopbase opapi_math platform register tiling_api)
  add_library(${library} INTERFACE IMPORTED)
endforeach()
set_property(TARGET ascendcl PROPERTY INTERFACE_SOURCES ${stand_in}/launch.cpp)
string(REPLACE "dav-" "" stand_in_arch "${CMAKE_ASC_ARCHITECTURES}")
add_compile_definitions(STAND_IN_ARCH=${stand_in_arch})

# The functions of an operator project. Like CANN's, they build host code as C++11 unless they are told otherwise.
set(CMAKE_CXX_STANDARD 11)
set(ASCEND_COMPUTE_UNIT ascend910b CACHE STRING "")
set(ASCEND_AUTOGEN_PATH ${CMAKE_BINARY_DIR}/autogen)

function(npu_op_package)
endfunction()

function(npu_op_code_gen)
  cmake_parse_arguments(given "" "PACKAGE;OUT_DIR;JOIN_OP_DEF" "SRC;COMPILE_OPTIONS" ${ARGN})
  get_property(folders DIRECTORY PROPERTY INCLUDE_DIRECTORIES)
  list(TRANSFORM folders PREPEND -I)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -std=c++11 ${given_COMPILE_OPTIONS} ${folders} -E ${given_SRC}
                  OUTPUT_QUIET RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "npu_op_code_gen could not read the host sources")
  endif()
  file(WRITE ${given_OUT_DIR}/aclnn_operator.cpp "")
  file(WRITE ${given_OUT_DIR}/op_proto.cc "")
endfunction()

function(npu_op_library name kind)
  add_library(${name} OBJECT ${ARGN})
  target_compile_options(${name} PRIVATE -E)  # Reading the headers shows the standard, and is quick.
endfunction()

function(npu_op_kernel_sources)
  cmake_parse_arguments(given "" "OP_TYPE;KERNEL_DIR;KERNEL_FILE" "" ${ARGN})
  file(SIZE ${CMAKE_CURRENT_SOURCE_DIR}/${given_KERNEL_DIR}/${given_KERNEL_FILE} must_exist)
endfunction()

function(npu_op_kernel_library name)
  cmake_parse_arguments(given "" "SRC_BASE;TILING_LIBRARY" "" ${ARGN})
  get_target_property(must_exist ${given_TILING_LIBRARY} TYPE)
  file(SIZE ${given_SRC_BASE}/brctile/formula.hpp must_exist)
  add_custom_target(${name})
endfunction()

function(npu_op_package_add)
  cmake_parse_arguments(given "" "" "LIBRARY" ${ARGN})
  foreach(library IN LISTS given_LIBRARY)
    get_target_property(must_exist ${library} TYPE)
  endforeach()
endfunction()
