# Runs PROGRAM with what release 1.2 added. It writes into the folder WORK.
function(run)
  execute_process(COMMAND ${EMULATOR} ${PROGRAM} ${ARGN} OUTPUT_VARIABLE output RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "brctile ${ARGN} exited with ${status}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

file(REMOVE_RECURSE ${WORK})
run(new GatedMix --inputs x,gate,bias --dtypes bfloat16,float32 --formula "x * sigmoid(gate) + bias"
    --layout operator --out ${WORK}/operator)
run(new Everything --inputs mask:bool,x:halves,y:pairs --scalars scale:float32 --indices row=-2
    --attributes alpha=1.5,diagonal:int --outputs a,b:int32 --formula "where(mask, x[0], y[1]) * scale"
    --formula "row * alpha + diagonal" --soc dav_3510 --layout direct --out ${WORK}/direct)
foreach(project operator direct)
  if(NOT EXISTS ${WORK}/${project}/CMakeLists.txt OR NOT EXISTS ${WORK}/${project}/test/CMakeLists.txt)
    message(FATAL_ERROR "the ${project} layout lacks a build file")
  endif()
endforeach()

run(plan 4x8 8 --out-strides 16x1 --verify --format json)
if(NOT output MATCHES "\"vector_cycles\": ")
  message(FATAL_ERROR "the JSON has no vector_cycles")
endif()
file(WRITE ${WORK}/table.tsv "inputs\tout_strides\n4x8;8\t16x1\n")
run(batch ${WORK}/table.tsv --verify)
if(NOT output MATCHES "\tvector_cycles[\t\n].*\tpass\t")
  message(FATAL_ERROR "batch no longer writes vector_cycles, or no longer verifies a view: ${output}")
endif()
