cmake_minimum_required(VERSION 3.16)
project(consumer CXX)
set(CMAKE_CXX_STANDARD 11)  # brctile::brctile has to raise it.

if(ROUTE STREQUAL "package")
  find_package(brctile 2.0 REQUIRED)
elseif(ROUTE STREQUAL "fetch")
  include(FetchContent)
  FetchContent_Declare(brctile GIT_REPOSITORY ${BRCTILE_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(brctile)
else()
  add_subdirectory(third_party/brctile)
endif()

add_executable(my_tiler main.cpp)
target_link_libraries(my_tiler PRIVATE brctile::brctile)

add_library(my_kernel_test OBJECT kernel.cpp)
target_link_libraries(my_kernel_test PRIVATE brctile::sim)

if(TARGET brctile_cli OR TARGET brctile_planner_tests OR CMAKE_BUILD_TYPE)
  message(FATAL_ERROR "brctile changed more than it should in the project that embeds it")
endif()
