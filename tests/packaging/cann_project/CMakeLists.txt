# The guide's op_host/CMakeLists.txt, against doubles of CANN's functions that default to C++11.
cmake_minimum_required(VERSION 3.16)
project(cann_project CXX)
set(CMAKE_CXX_STANDARD 11)

function(npu_op_code_gen)
  cmake_parse_arguments(GIVEN "" "PACKAGE;OUT_DIR;JOIN_OP_DEF" "SRC;COMPILE_OPTIONS" ${ARGN})
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -std=c++11 ${GIVEN_COMPILE_OPTIONS} -I${CANN_STUB}
                          -fsyntax-only ${GIVEN_SRC} RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "npu_op_code_gen could not compile the host sources")
  endif()
endfunction()

include_directories(${CANN_STUB})
set(ops_srcs ${CMAKE_CURRENT_SOURCE_DIR}/add_custom.cpp)
set(package_name custom)
set(ASCEND_AUTOGEN_PATH ${CMAKE_BINARY_DIR})
add_library(cust_optiling OBJECT ${ops_srcs})
add_library(cust_op_proto OBJECT ${ops_srcs})

set(kernel_dir ${CMAKE_CURRENT_SOURCE_DIR}/../op_kernel)
npu_op_code_gen(
    SRC ${ops_srcs}
    PACKAGE ${package_name}
    OUT_DIR ${ASCEND_AUTOGEN_PATH}
    JOIN_OP_DEF True
    COMPILE_OPTIONS -std=c++17 -I${kernel_dir}
)

foreach(library cust_optiling cust_op_proto)
  target_compile_features(${library} PRIVATE cxx_std_17)
  target_include_directories(${library} PRIVATE ${kernel_dir})
endforeach()
