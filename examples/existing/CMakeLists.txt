cmake_minimum_required(VERSION 3.16)
project(scaled_add_test CXX)
if(NOT COMMAND brctile_add_operator)
  find_package(brctile REQUIRED)
endif()

brctile_add_operator(scaled_add scaled_add TYPES float16 float32)
add_executable(scaled_add_test test.cpp)
target_link_libraries(scaled_add_test PRIVATE scaled_add)
