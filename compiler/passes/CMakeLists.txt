woglac_library(woglac_passes
  SOURCES
    draft.cpp
    footprint.cpp
    frame_flow.cpp
    guards.cpp
    lower.cpp
    lowering.cpp
    pipeline.cpp
    probes.cpp
    ranges.cpp
    schedule.cpp
    stage.cpp
  PUBLIC woglac_ir
  PRIVATE woglac_stdlib)
