woglac_library(woglac_stdlib
  SOURCES
    arithmetic.cpp
    biomes.cpp
    elementary.cpp
    fold.cpp
    lattice_noise.cpp
    library.cpp
    logic.cpp
    portable_math.cpp
    random.cpp
    sampling.cpp
    simplex.cpp
    structures.cpp
    vectors.cpp
    voronoi.cpp
  PUBLIC woglac_ir)
# These two hold native loops that are written to be vectorised.
set_source_files_properties(lattice_noise.cpp portable_math.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
