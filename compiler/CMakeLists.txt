add_subdirectory(ir)
add_subdirectory(passes)
add_subdirectory(codegen)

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
  check/order.cpp
  check/pragmas.cpp
  check/resolve.cpp
  check/symbols.cpp
  diagnostics.cpp
  files.cpp
  front_end.cpp
  syntax/parser.cpp
  syntax/tree_builder.cpp
  text.cpp
  vox.cpp
  PUBLIC woglac_ir
  PRIVATE woglac_grammar woglac_stdlib)
