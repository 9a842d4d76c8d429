# `brctile new` carries its templates and the headers that it copies.
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/include/* cli/new/templates/*)
list(APPEND embedded LICENSE)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT embedded_files.cpp DEPENDS ${embedded_paths} cli/new/embed.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DTOP=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}"
          -DOUTPUT=embedded_files.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/cli/new/embed.cmake)

# The command's files are compiled in batches, because most of the time goes into the headers that
# they share. Those of `new` run for a moment only, so they are not optimised.
file(GLOB new_sources CONFIGURE_DEPENDS cli/new/*.cpp)
add_library(brctile_new OBJECT ${new_sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
target_include_directories(brctile_new PRIVATE cli)
target_link_libraries(brctile_new PRIVATE brctile::sim brctile::format)
target_compile_options(brctile_new PRIVATE $<$<CONFIG:Release>:-O0>)

# encoding.cpp is compiled without fmt's include folder. In a conda environment, that folder also has
# GNU libiconv's iconv.h, whose functions the C library lacks.
add_library(brctile_encoding OBJECT cli/encoding.cpp)
target_compile_features(brctile_encoding PRIVATE cxx_std_17)
target_link_libraries(brctile_encoding PRIVATE Iconv::Iconv)

# All of the command but main(), so that tests, fuzzers and the benchmark can call it.
add_library(brctile_commands STATIC $<TARGET_OBJECTS:brctile_new> $<TARGET_OBJECTS:brctile_encoding>
  cli/arguments.cpp cli/charts.cpp cli/check.cpp cli/commands.cpp cli/html.cpp cli/line_reader.cpp
  cli/outcome.cpp cli/request.cpp cli/table.cpp cli/text.cpp cli/values.cpp
  cli/tools/operator_tests.cpp cli/tools/operators.cpp cli/tools/other_files.cpp cli/tools/profiler.cpp)
set_target_properties(brctile_commands brctile_new PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# The simulator takes as long as all the rest, so it gets the second core.
set_source_files_properties(cli/check.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(brctile_commands PUBLIC cli)
target_link_libraries(brctile_commands PUBLIC brctile::sim brctile::format Iconv::Iconv)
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
target_link_libraries(brctile_direct_launch PRIVATE brctile::sim_cann)
foreach(program brctile_minimal_verify brctile_formula brctile_direct_launch)
  target_link_libraries(${program} PRIVATE brctile::sim brctile::format)
  if(NOT MSVC)
    target_compile_options(${program} PRIVATE $<$<CONFIG:Release>:-Og>)
  endif()
endforeach()
