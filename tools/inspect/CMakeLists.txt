find_package(nlohmann_json CONFIG REQUIRED)

woglac_library(woglac_inspect
  SOURCES census.cpp check.cpp explain.cpp probe.cpp structure_report.cpp time_report.cpp
  PUBLIC woglac_runtime woglac_world
  PRIVATE nlohmann_json::nlohmann_json)
