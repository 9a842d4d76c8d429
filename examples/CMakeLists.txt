# All of the command but main(), so that tests, fuzzers and the benchmark can call it. Its files are
# compiled together, because most of the time goes into the headers that they share.
add_library(brctile_commands STATIC
  cli/arguments.cpp cli/charts.cpp cli/check.cpp cli/commands.cpp cli/html.cpp cli/line_reader.cpp
  cli/outcome.cpp cli/request.cpp cli/table.cpp cli/text.cpp cli/values.cpp
  cli/encoding.cpp cli/tools/operator_tests.cpp cli/tools/operators.cpp cli/tools/other_files.cpp
  cli/tools/profiler.cpp)
set_target_properties(brctile_commands PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# The simulator takes as long as all the rest, so it gets the second core.
set_source_files_properties(cli/check.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(brctile_commands PUBLIC cli)
target_link_libraries(brctile_commands PUBLIC brctile::sim fmt::fmt-header-only Iconv::Iconv)
if(NOT MSVC)
  target_compile_options(brctile_commands PRIVATE $<$<CONFIG:Release>:-O2>)
endif()

add_executable(brctile_cli cli/main.cpp)
set_target_properties(brctile_cli PROPERTIES OUTPUT_NAME brctile)
add_executable(brctile_bench bench/main.cpp)
foreach(program brctile_cli brctile_bench)
  target_link_libraries(${program} PRIVATE brctile_commands)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()

add_executable(brctile_minimal minimal/main.cpp)
target_link_libraries(brctile_minimal PRIVATE brctile::brctile)
if(NOT MSVC)
  target_compile_options(brctile_minimal PRIVATE -fno-exceptions -fno-rtti)
endif()

# Programs that run a kernel on the simulator.
add_executable(brctile_minimal_verify minimal/verify.cpp)
add_executable(brctile_formula minimal/formula.cpp)
add_executable(brctile_direct_launch direct_launch/main.cpp)
add_executable(brctile_own_kernel own_kernel/main.cpp)
target_link_libraries(brctile_direct_launch PRIVATE brctile::sim_cann)
foreach(program brctile_minimal_verify brctile_formula brctile_direct_launch brctile_own_kernel)
  target_link_libraries(${program} PRIVATE brctile::sim fmt::fmt-header-only)
  if(NOT MSVC)
    target_compile_options(${program} PRIVATE $<$<CONFIG:Release>:-Og>)
  endif()
endforeach()
