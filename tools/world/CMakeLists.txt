find_package(nlohmann_json CONFIG REQUIRED)

woglac_library(woglac_servable
  SOURCES built_world.cpp info.cpp servable.cpp
  PUBLIC woglac_runtime
  PRIVATE nlohmann_json::nlohmann_json)
# It runs once, and is part of every game.
target_compile_options(woglac_servable PRIVATE -Os)
set_source_files_properties(info.cpp PROPERTIES COMPILE_DEFINITIONS WOGLAC_VERSION="${PROJECT_VERSION}")

if(NOT CMAKE_CROSSCOMPILING)
  woglac_library(woglac_world SOURCES subject.cpp world.cpp PUBLIC woglac_servable woglac_driver woglac_codegen)
endif()
