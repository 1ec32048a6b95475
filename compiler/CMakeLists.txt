add_subdirectory(ir)
add_subdirectory(passes)
add_subdirectory(codegen)

set(preludeFile ${PROJECT_SOURCE_DIR}/stdlib/prelude.woglac)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${preludeFile})
file(READ ${preludeFile} prelude)
configure_file(prelude_text.cpp.in prelude_text.cpp @ONLY)

woglac_library(woglac_front SOURCES
  check/calls.cpp
  check/check.cpp
  check/context.cpp
  check/declare.cpp
  check/dependencies.cpp
  check/dependency_graph.cpp
  check/expressions.cpp
  check/graph.cpp
  check/inputs.cpp
  check/known_values.cpp
  check/lint.cpp
  check/order.cpp
  check/pragmas.cpp
  check/resolve.cpp
  check/symbols.cpp
  diagnostics.cpp
  files.cpp
  front_end.cpp
  function_list.cpp
  prelude.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/prelude_text.cpp
  spelling.cpp
  syntax/parser.cpp
  syntax/tree.cpp
  syntax/tree_builder.cpp
  text.cpp
  vox.cpp
  PUBLIC woglac_ir
  PRIVATE woglac_grammar woglac_stdlib)
