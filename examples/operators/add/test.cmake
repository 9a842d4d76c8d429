# A file cannot include two copies of brctile, so a copy in the kernel's folder comes first.
set(copy ${add_dir}/op_kernel/brctile)
include_directories(${add_dir}/op_kernel ${copy}/sim ${copy}/sim/cann)

# Each type gets a shared library of its own, so that the two builds of the file cannot mix.
foreach(type half float)
  add_library(add_${type} SHARED ${add_dir}/op_kernel/add_custom.cpp)
  target_compile_definitions(add_${type} PRIVATE DTYPE_X=${type} add_custom=add_${type})
  set_target_properties(add_${type} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  target_link_libraries(add_${type} PRIVATE brctile::sim)
endforeach()
add_executable(add_test ${add_dir}/test.cpp ${add_dir}/op_host/add_custom.cpp)
target_link_libraries(add_test PRIVATE add_half add_float brctile::sim_cann)
