# Runs PROGRAM with what release 2.0 added. It writes into the folder WORK.
function(run)
  cmake_parse_arguments(PARSE_ARGV 0 given "" "" "")  # Unlike ARGN, this keeps a semicolon.
  execute_process(COMMAND ${EMULATOR} ${PROGRAM} ${given_UNPARSED_ARGUMENTS}
                  OUTPUT_VARIABLE output RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "brctile ${ARGN} exited with ${status}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

file(REMOVE_RECURSE ${WORK})
run(new GatedMix --layout torch --package ops --out ${WORK}/ops --inputs x,gate,bias --first-axes bias=1
    --attributes causal:bool,alpha=0.5 --outputs x --formula "s = x + bias; where(causal, s, alpha * row_max(gate))")

# The settings that release 2.0 wrote into that project.
configure_file(v2_project.txt ${WORK}/ops/brctile_project.txt COPYONLY)
run(new StoreKv --into ${WORK}/ops --inputs k,scales:table,slot:index:int32 --outputs cache[slot]
    --formula "k * scales[slot]")
foreach(file setup.py test/test.py csrc/gated_mix.asc csrc/store_kv.asc csrc/store_kv_formula.h
             test/store_kv/reference.py)
  if(NOT EXISTS ${WORK}/ops/${file})
    message(FATAL_ERROR "the project lacks ${file}")
  endif()
endforeach()

file(WRITE ${WORK}/table.tsv "inputs\tbuffer_num\trow_align\n4x10;10\t6\t32\n")
run(batch ${WORK}/table.tsv --encoding gbk)
if(NOT output MATCHES "\trow_pitch[\t\n]")
  message(FATAL_ERROR "batch no longer writes row_pitch: ${output}")
endif()
