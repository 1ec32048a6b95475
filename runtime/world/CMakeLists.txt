woglac_library(woglac_runtime
  SOURCES area.cpp pregenerate.cpp stored_world.cpp
  PUBLIC woglac_engine woglac_region)
