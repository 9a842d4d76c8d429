include(${CMAKE_CURRENT_LIST_DIR}/tags.cmake)

if(DEFINED SOURCE)
  brctile_read_tags(tags ${SOURCE})
  return()
endif()

file(WRITE tagged.txt "TEST_CASE(\"a\", \"[dav_2201]\") {}\nTEST_CASE(\"b\", \"[Plain]\") {}\n")
brctile_read_tags(tags tagged.txt)
if(NOT tags STREQUAL "dav_2201;Plain")
  message(FATAL_ERROR "Read the tags as: ${tags}")
endif()

file(WRITE untagged.txt "TEST_CASE(\"a\", \"[two words]\") {}\n")
execute_process(COMMAND ${CMAKE_COMMAND} -DSOURCE=untagged.txt -P ${CMAKE_CURRENT_LIST_FILE}
                RESULT_VARIABLE status ERROR_VARIABLE message)
if(status EQUAL 0 OR NOT message MATCHES "Give each case")
  message(FATAL_ERROR "A case without a readable tag went unnoticed: ${message}")
endif()
