woglac_library(woglac_world
  SOURCES block_mapping.cpp world.cpp
  PUBLIC woglac_front woglac_passes woglac_codegen woglac_engine)
