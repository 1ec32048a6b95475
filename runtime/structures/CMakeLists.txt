woglac_library(woglac_structures
  SOURCES catalogue.cpp frames.cpp grove.cpp paint.cpp search.cpp
  PUBLIC woglac_ir)
