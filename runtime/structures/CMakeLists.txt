woglac_library(woglac_structures
  SOURCES frames.cpp grove.cpp paint.cpp search.cpp
  PUBLIC woglac_plan)
