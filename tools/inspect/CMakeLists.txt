find_package(nlohmann_json CONFIG REQUIRED)
find_package(tsl-robin-map CONFIG REQUIRED)

woglac_library(woglac_inspect
  SOURCES census.cpp check.cpp explain.cpp locate.cpp probe.cpp quarry.cpp stats.cpp stats_report.cpp
    structure_report.cpp time_report.cpp vox_report.cpp
  PUBLIC woglac_render
  PRIVATE nlohmann_json::nlohmann_json tsl::robin_map)
