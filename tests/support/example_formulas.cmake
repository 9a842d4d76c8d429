# Writes example_formulas.hpp, whose for_each_example visits every formula of examples/formulas.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/formulas/*.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
foreach(header ${headers})
  string(APPEND includes "#include \"${header}\"\n")
  file(READ ${header} text)
  string(REGEX MATCHALL "constexpr (brctile::)?(Value|Values<.>|Halves|Pairs|AtRow<[A-Za-z]+>)[ \n]+[a-z0-9_]+\\(" heads "${text}")
  foreach(head ${heads})
    string(REGEX REPLACE ".*[ \n]([a-z0-9_]+)\\($" "\\1" name "${head}")
    string(APPEND visits "  visit(\"${name}\", brctile::detail::formula::Recorded<formulas::${name}>::graph);\n")
  endforeach()
endforeach()
file(GENERATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/example_formulas.hpp CONTENT
     "#pragma once\n${includes}template <class Visit>\n// NOLINTNEXTLINE(readability-function-size)\nvoid for_each_example(Visit visit) {\n${visits}}\n")
