set(BRCTILE_DATA_DIR ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
    "Tables of CANN's plans and of real workloads; without them their tests are skipped")

# The tests instantiate hundreds of kernels. At this level they compile several times faster than
# in a Release build, and still run quickly.
if(NOT MSVC)
  add_compile_options($<$<CONFIG:Release>:-Og>)
endif()

file(GLOB_RECURSE tree_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/include/* ${PROJECT_SOURCE_DIR}/examples/* ${PROJECT_SOURCE_DIR}/tests/*
     ${PROJECT_SOURCE_DIR}/docs/*.md)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/files.txt "${tree_files}")

set(BRCTILE_TEST_BATCH 0 CACHE STRING
    "How many test files are compiled together: 0 for all of a program, 1 to rebuild one quickly")
set(in_batches UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${BRCTILE_TEST_BATCH})

# The example operators, as CANN's build would compile them for half.
file(GLOB operator_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/operators/*/*/*.cpp)
add_library(brctile_operators STATIC ${operator_sources} ../examples/own_kernel/op_host/own_add.cpp)
target_compile_definitions(brctile_operators PRIVATE DTYPE_X=half)
target_link_libraries(brctile_operators PUBLIC brctile::sim_cann brctile_with_single_header)
set_target_properties(brctile_operators PROPERTIES ${in_batches})

add_library(brctile_with_single_header INTERFACE)
add_dependencies(brctile_with_single_header brctile_single_header)
target_compile_features(brctile_with_single_header INTERFACE cxx_std_17)
target_include_directories(brctile_with_single_header INTERFACE ${single_header_dir})

# Catch2's main() takes long to compile, so all test programs share it.
add_library(brctile_test_main STATIC support/catch_main.cpp)
target_compile_options(brctile_test_main PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
# Forced inlining makes each kernel slow to compile, so the Catch2 files do without it. The operators
# that they link, the examples and the programs of compat/ are compiled with it, as users' kernels are.
target_compile_definitions(brctile_test_main INTERFACE BRCTILE_DETAIL_IN_LINE=
  BRCTILE_DATA_DIR="${BRCTILE_DATA_DIR}" BRCTILE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  BRCTILE_FILE_LIST="${CMAKE_CURRENT_BINARY_DIR}/files.txt" BRCTILE_TEST_VERSION="${PROJECT_VERSION}")
target_link_libraries(brctile_test_main PUBLIC brctile::sim_cann brctile::format)
if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  target_compile_definitions(brctile_test_main PUBLIC BRCTILE_CATCH_V3)
  target_link_libraries(brctile_test_main PUBLIC Catch2::Catch2WithMain)
else()
  target_link_libraries(brctile_test_main PUBLIC Catch2::Catch2)
endif()

add_library(brctile_launch_program STATIC support/launch_program.cpp)
target_link_libraries(brctile_launch_program PUBLIC brctile::sim)
target_compile_definitions(brctile_launch_program PRIVATE BRCTILE_DETAIL_IN_LINE=)

# An optimised copy of the checks; the source says how it works. CMake puts a program's own objects
# before its libraries and after its link options, so the object is passed as a link option.
add_library(brctile_optimised INTERFACE)
if(NOT MSVC)
  add_library(brctile_optimised_object OBJECT support/optimised.cpp)
  target_link_libraries(brctile_optimised_object PRIVATE brctile::sim)
  target_compile_definitions(brctile_optimised_object PRIVATE BRCTILE_DETAIL_IN_LINE=)
  target_compile_options(brctile_optimised_object PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O2>)
  add_dependencies(brctile_optimised brctile_optimised_object)
  target_link_options(brctile_optimised INTERFACE $<TARGET_OBJECTS:brctile_optimised_object>)
  set_target_properties(brctile_optimised PROPERTIES
                        INTERFACE_LINK_DEPENDS $<TARGET_OBJECTS:brctile_optimised_object>)
endif()

set(BRCTILE_TESTS_LEFT_OUT "^$" CACHE STRING "A regular expression for test sources not to build")
include(${Catch2_DIR}/Catch.cmake)

# brctile_add_layer_tests(LAYER [WITH FOLDER...] [LINK LIBRARY...]): the program brctile_LAYER_tests,
# from the folder LAYER and those after WITH. The files of a batch share the compiled planner and
# simulator, and so also their helpers' names.
function(brctile_add_layer_tests layer)
  cmake_parse_arguments(given "" "" "WITH;LINK" ${ARGN})
  set(patterns ${layer} ${given_WITH})
  list(TRANSFORM patterns APPEND /*_test.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "${BRCTILE_TESTS_LEFT_OUT}")
  add_executable(brctile_${layer}_tests ${sources})
  set_target_properties(brctile_${layer}_tests PROPERTIES ${in_batches})
  target_link_libraries(brctile_${layer}_tests PRIVATE brctile_optimised brctile_test_main ${given_LINK})
  catch_discover_tests(brctile_${layer}_tests TEST_PREFIX ${layer}: PROPERTIES LABELS ${layer}
                       SKIP_REGULAR_EXPRESSION "is.not.in.BRCTILE_DATA_DIR"
                       ENVIRONMENT ASAN_OPTIONS=allocator_may_return_null=1)
endfunction()

find_package(Threads REQUIRED)
brctile_add_layer_tests(formula LINK Threads::Threads)
set_source_files_properties(formula/register_loops_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Each of these folders needs the whole library, so one program compiles it once for all of them.
brctile_add_layer_tests(kernel WITH compiler views rows check
                        LINK brctile_operators brctile_launch_program)
brctile_add_layer_tests(sim)
brctile_add_layer_tests(planner)
add_subdirectory(../examples/existing existing_example)
brctile_add_operator(scaled_add_v2 ../examples/existing/scaled_add_v2 TYPES float16)
set(decay_folder existing/decay)
include(compat/v1_2_operator.cmake)
brctile_add_operator(sqrt_operator existing/sqrt TYPES float32)
brctile_add_layer_tests(existing LINK scaled_add scaled_add_v2 decay sqrt_operator)
add_test(NAME example_existing COMMAND scaled_add_test)
brctile_add_layer_tests(cli LINK brctile_commands)
brctile_add_layer_tests(tree LINK brctile_commands)

foreach(example formula direct_launch)
  add_test(NAME example_${example} COMMAND brctile_${example})
endforeach()
add_test(NAME example_minimal COMMAND brctile_minimal)
set_tests_properties(example_minimal PROPERTIES PASS_REGULAR_EXPRESSION "^43 cores, not 7")
add_test(NAME example_verify COMMAND brctile_minimal_verify)
add_test(NAME example_layers COMMAND brctile_cli batch ${PROJECT_SOURCE_DIR}/examples/layers.tsv
         --verify --verify-limit 1000000)
add_test(NAME bench COMMAND brctile_bench ${PROJECT_SOURCE_DIR}/examples/layers.tsv balanced 2)
set_tests_properties(bench PROPERTIES PASS_REGULAR_EXPRESSION "19 rows, 0 refused")

add_executable(brctile_generate EXCLUDE_FROM_ALL bench/generate.cpp)
add_executable(brctile_host_call EXCLUDE_FROM_ALL bench/host_call.cpp)
add_executable(brctile_kernel_work EXCLUDE_FROM_ALL bench/kernel_work.cpp)
add_executable(brctile_layouts EXCLUDE_FROM_ALL bench/layouts.cpp)
add_executable(brctile_row_cycles EXCLUDE_FROM_ALL bench/row_cycles.cpp)
target_link_libraries(brctile_row_cycles PRIVATE brctile_launch_program)
add_executable(brctile_formula_cycles EXCLUDE_FROM_ALL bench/formula_cycles.cpp)
include(support/example_formulas.cmake)
foreach(program brctile_formula_cycles brctile_kernel_tests)
  target_include_directories(${program} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
target_link_libraries(brctile_formula_cycles PRIVATE brctile_launch_program)
set(bench_programs brctile_generate brctile_host_call brctile_kernel_work brctile_formula_cycles
                   brctile_layouts brctile_row_cycles)
add_custom_target(benchmarks DEPENDS brctile_cli brctile_bench ${bench_programs})
foreach(program ${bench_programs})
  target_link_libraries(${program} PRIVATE brctile_commands brctile::sim_cann)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
if(NOT MSVC)
  # As CANN builds host files and kernels.
  target_compile_options(brctile_host_call PRIVATE "$<$<CONFIG:Release>:-O2;-ftrapv>")
  target_compile_options(brctile_layouts PRIVATE "$<$<CONFIG:Release>:-O2;-ftrapv>")
  target_compile_options(brctile_kernel_work PRIVATE "$<$<CONFIG:Release>:-O2;-g1>")
endif()

# Programs whose exit status is the test.
foreach(source kernel/broken_sync.cpp packaging/cann_names.cpp compat/v1_planner.cpp
               compat/v1_kernel.cpp compat/v1_stored_tiling.cpp compat/v1_1_names.cpp
               compat/v1_1_temporaries.cpp compat/v1_2_names.cpp compat/v1_2_views.cpp
               compat/v2_names.cpp compat/v2_stored_tiling.cpp)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE brctile::sim_cann brctile::format)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/compat)
endforeach()
add_executable(single_header packaging/single_header.cpp)
target_link_libraries(single_header PRIVATE brctile_with_single_header)
add_test(NAME single_header COMMAND single_header)
add_executable(one_architecture kernel/one_architecture.cpp)
target_link_libraries(one_architecture PRIVATE brctile::sim_2201)
add_test(NAME one_architecture COMMAND one_architecture)
foreach(name v1_command v1_2_command v2_command)
  add_test(NAME ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/compat
           COMMAND ${CMAKE_COMMAND} "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}"
                   -DPROGRAM=$<TARGET_FILE:brctile_cli> -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${name} -P ${name}.cmake)
endforeach()

# These tests run a compiler themselves. The other scripts of their folder build whole projects, and .ci/run calls them.
if(UNIX AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME compile_mistakes
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/packaging/mistakes.sh ${CMAKE_CXX_COMPILER})
  # CTest starts the test with the highest COST first. This one is the slowest.
  set_tests_properties(compile_mistakes PROPERTIES COST 30)
  add_test(NAME single_header_includes
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/packaging/single_header.sh ${CMAKE_CXX_COMPILER}
                   ${single_header_dir})
endif()

# A whole build compiles them, so that they cannot rot; tests/fuzz/run.sh links and runs them.
foreach(target fuzz_table fuzz_arguments fuzz_plan)
  if(BRCTILE_FUZZ)
    add_executable(${target} fuzz/${target}.cpp)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${target} OBJECT fuzz/${target}.cpp)
    if(NOT BRCTILE_TESTS_LEFT_OUT STREQUAL "^$")
      set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
  endif()
  target_link_libraries(${target} PRIVATE brctile_commands)
endforeach()
