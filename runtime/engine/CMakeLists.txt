find_package(tsl-robin-map CONFIG REQUIRED)

woglac_library(woglac_engine
  SOURCES biome_map.cpp cache.cpp code.cpp interpreter.cpp poisson.cpp spawner.cpp tile.cpp warnings.cpp worker.cpp
  PUBLIC woglac_structures
  PRIVATE tsl::robin_map)
# These hold native loops that are written to be vectorised.
set_source_files_properties(biome_map.cpp poisson.cpp tile.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
