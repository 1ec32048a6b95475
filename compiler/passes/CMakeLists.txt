woglac_library(woglac_passes
  SOURCES
    call_scene.cpp
    draft.cpp
    expressions.cpp
    footprint.cpp
    frame_flow.cpp
    guards.cpp
    lower.cpp
    pins.cpp
    pipeline.cpp
    probes.cpp
    ranges.cpp
    schedule.cpp
    stage.cpp
    structures.cpp
  PUBLIC woglac_ir
  PRIVATE woglac_stdlib)
