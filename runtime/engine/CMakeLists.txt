find_package(tsl-robin-map CONFIG REQUIRED)

# These hold loops that are written to be vectorised.
set(vectorised areas.cpp biome_map.cpp gather.cpp interpreter.cpp poisson.cpp scans.cpp scattered_biomes.cpp
  seamless_discs.cpp shift.cpp surface.cpp survey.cpp tile.cpp)
set_source_files_properties(${vectorised} PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")

woglac_library(woglac_engine
  SOURCES ${vectorised} cache.cpp code.cpp columns.cpp spawner.cpp tape.cpp tiles.cpp warnings.cpp worker.cpp
  PUBLIC woglac_structures
  PRIVATE tsl::robin_map)
