# Runs PROGRAM on a table that release 1.0 read, and on flags that it took. Each stored line has to
# start the same line of today's output, which may have gained columns.
function(run)
  execute_process(COMMAND ${EMULATOR} ${PROGRAM} ${ARGN} OUTPUT_VARIABLE output RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "brctile ${ARGN} exited with ${status}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

run(batch v1_table.tsv)
file(STRINGS v1_plans.tsv stored_lines)
foreach(line IN LISTS stored_lines)
  string(FIND "\n${output}" "\n${line}" found)
  if(found EQUAL -1)
    message(FATAL_ERROR "batch no longer writes: ${line}")
  endif()
endforeach()

run(plan 4x8 8 --dtype fp16 --in-dtypes half --in-strides - --output 4x8 --out-dtype bool
    --temporaries float32 --intermediates - --soc dav_3510 --ub-size 65536 --core-num 2
    --policy balanced --force ub --buffer-num 8 --extra-size 0 --max-dtype-bits 32
    --min-dtype-bits 8 --prefer-multi-core 1 --one-dim-align 512 --tile-cost-bytes 0
    --verify --verify-limit 100 --format json)
foreach(member status output dims strides branch reason loads sch_mode buffer_num extra_size
        max_elem_num ub_split_axis ub_former ub_outer ub_tail fused_product block_former block_num
        block_tail verified gm_read_bytes gm_write_bytes gm_bursts calls expand_cycles scalar_reads
        ub_peak_bytes busiest_core_elems)
  if(NOT output MATCHES "\"${member}\": ")
    message(FATAL_ERROR "the JSON has no ${member}")
  endif()
endforeach()
run(plan 4x8 8 --format html)
run(socs)
run(--version)
