# What compiled kernels call. The runtime links this, and none of the definitions beside it.
woglac_library(woglac_native
  SOURCES
    elementary.cpp
    perlin.cpp
    perlin_lanes.cpp
    portable_math.cpp
    random.cpp
    routines.cpp
    simplex.cpp
    voronoi.cpp
    voronoi_3d.cpp
  PUBLIC woglac_support)
target_compile_options(woglac_native PRIVATE -O3 -fno-trapping-math)
