add_subdirectory(native)

woglac_library(woglac_stdlib
  SOURCES
    arithmetic.cpp
    biome_sets.cpp
    biomes.cpp
    curves.cpp
    elementary.cpp
    fold.cpp
    lattice_noise.cpp
    library.cpp
    logic.cpp
    pictures.cpp
    random.cpp
    sampling.cpp
    searches.cpp
    simplex.cpp
    structures.cpp
    vectors.cpp
    voronoi.cpp
  PUBLIC woglac_ir)
