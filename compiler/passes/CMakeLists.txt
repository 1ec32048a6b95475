find_package(tsl-robin-map CONFIG REQUIRED)

woglac_library(woglac_passes
  SOURCES
    attribution.cpp
    call_environment.cpp
    chunk_bounds.cpp
    draft.cpp
    expressions.cpp
    fetches.cpp
    field_graph.cpp
    footprint.cpp
    frame_flow.cpp
    guards.cpp
    lower.cpp
    pins.cpp
    pipeline.cpp
    print_draft.cpp
    ranges.cpp
    rewriter.cpp
    schedule.cpp
    stage.cpp
    structures.cpp
    verify.cpp
  PUBLIC woglac_ir
  PRIVATE woglac_stdlib tsl::robin_map)
