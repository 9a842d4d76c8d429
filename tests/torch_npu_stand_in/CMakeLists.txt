# Builds lib/libtorch_npu.so in this folder. PROJECT is a project of `brctile new --layout torch`,
# and CANN is the stand-in for CANN.
cmake_minimum_required(VERSION 3.16)
project(torch_npu_stand_in CXX)
set(CMAKE_CXX_STANDARD 17)
find_program(Python_EXECUTABLE python)
include(${PROJECT}/pytorch.cmake)

add_library(torch_npu SHARED torch_npu.cpp ${CANN}/launch.cpp)
set_target_properties(torch_npu PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_SOURCE_DIR}/lib)
target_compile_definitions(torch_npu PRIVATE STAND_IN_ARCH=2201)
target_include_directories(torch_npu PRIVATE include ${CANN} ${PROJECT}/test/brctile/sim
                           ${PROJECT}/test/brctile/sim/cann)
target_link_libraries(torch_npu PRIVATE pytorch)
