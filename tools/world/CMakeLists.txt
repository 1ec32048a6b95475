find_package(nlohmann_json CONFIG REQUIRED)

woglac_library(woglac_world
  SOURCES info.cpp subject.cpp world.cpp
  PUBLIC woglac_driver woglac_codegen woglac_runtime
  PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(info.cpp PROPERTIES COMPILE_DEFINITIONS WOGLAC_VERSION="${PROJECT_VERSION}")
