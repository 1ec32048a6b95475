woglac_library(woglac_world
  SOURCES subject.cpp world.cpp
  PUBLIC woglac_driver woglac_codegen woglac_engine)
