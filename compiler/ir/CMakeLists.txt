woglac_library(woglac_ir SOURCES
  builder.cpp
  graph.cpp
  interpreter.cpp
  place.cpp
  print_kernel.cpp
  stack.cpp)
