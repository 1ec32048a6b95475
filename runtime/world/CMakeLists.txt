woglac_library(woglac_runtime
  SOURCES chunk_set.cpp crew.cpp disc.cpp generator.cpp outlines.cpp pregenerate.cpp sampling.cpp store_share.cpp
    stored_world.cpp thread_group.cpp worker_pool.cpp
  PUBLIC woglac_engine woglac_region)
