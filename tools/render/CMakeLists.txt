find_package(PNG REQUIRED)

woglac_library(woglac_render
  SOURCES chart.cpp colour.cpp guess.cpp image.cpp iso.cpp meanings.cpp palette.cpp palette_file.cpp render.cpp scene.cpp
    slice.cpp surface.cpp top.cpp watch.cpp
  PUBLIC woglac_runtime woglac_world
  PRIVATE PNG::PNG)
