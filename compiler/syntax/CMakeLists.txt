woglac_library(woglac_syntax
  SOURCES format.cpp lexer.cpp parser.cpp statement_parser.cpp strays.cpp tree.cpp tree_builder.cpp
  PUBLIC woglac_support
  PRIVATE woglac_grammar)
