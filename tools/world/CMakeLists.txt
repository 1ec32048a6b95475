woglac_library(woglac_world
  SOURCES block_mapping.cpp world.cpp
  PUBLIC woglac_front woglac_passes woglac_codegen woglac_engine)

woglac_library(woglac_stored_world
  SOURCES area.cpp fingerprint.cpp pregenerate.cpp stored_world.cpp
  PUBLIC woglac_world woglac_region)
