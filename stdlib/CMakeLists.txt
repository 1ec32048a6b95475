add_subdirectory(native)

woglac_library(woglac_stdlib
  SOURCES
    arithmetic.cpp
    biomes.cpp
    elementary.cpp
    fold.cpp
    lattice_noise.cpp
    library.cpp
    logic.cpp
    random.cpp
    sampling.cpp
    simplex.cpp
    structures.cpp
    vectors.cpp
    voronoi.cpp
  PUBLIC woglac_ir)
