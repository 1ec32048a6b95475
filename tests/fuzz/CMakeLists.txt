woglac_library(woglac_fuzz_targets
  SOURCES ../region/fake_file_system.cpp editor_target.cpp name_targets.cpp request_target.cpp source_targets.cpp
    store_targets.cpp target.cpp
  PRIVATE woglac_driver woglac_games woglac_lsp woglac_protocol woglac_region)
target_compile_definitions(woglac_fuzz_targets PRIVATE WOGLAC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

if(WOGLAC_FUZZ)
  add_executable(fuzzer fuzzer.cpp)
  target_link_libraries(fuzzer PRIVATE woglac_fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
  target_compile_options(woglac_fuzz_targets PRIVATE -O0)
  # Only libFuzzer can link this, but compiling it keeps it in step with the targets.
  woglac_library(woglac_fuzz_entry SOURCES fuzzer.cpp)
  woglac_test(fuzz_replay_test SOURCES replay_test.cpp LIBRARIES woglac_fuzz_targets)
endif()
