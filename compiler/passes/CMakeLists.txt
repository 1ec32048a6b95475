find_package(tsl-robin-map CONFIG REQUIRED)

woglac_library(woglac_passes
  SOURCES
    attribution.cpp
    biomes.cpp
    block_codes.cpp
    brick_bounds.cpp
    call_environment.cpp
    coarse_samples.cpp
    conditions.cpp
    draft.cpp
    expressions.cpp
    fetches.cpp
    field_graph.cpp
    footprint.cpp
    frame_flow.cpp
    guards.cpp
    lost_bounds.cpp
    lower.cpp
    noise_bounds.cpp
    pins.cpp
    pipeline.cpp
    print_draft.cpp
    prune.cpp
    range_rules.cpp
    ranges.cpp
    rewriter.cpp
    schedule.cpp
    searches.cpp
    stage.cpp
    structures.cpp
    tiles.cpp
    verify.cpp
    zero_signs.cpp
  PUBLIC woglac_ir
  PRIVATE woglac_stdlib tsl::robin_map)
