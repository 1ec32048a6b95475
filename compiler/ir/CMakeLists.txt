woglac_library(woglac_ir SOURCES
  builder.cpp
  graph.cpp
  interpreter.cpp
  place.cpp
  print_kernel.cpp
  print_program.cpp
  PUBLIC woglac_support)
