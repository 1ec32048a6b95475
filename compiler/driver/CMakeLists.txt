woglac_library(woglac_driver
  SOURCES compilation.cpp fingerprint.cpp front_end.cpp function_list.cpp
  PUBLIC woglac_check woglac_passes
  PRIVATE woglac_stdlib)
