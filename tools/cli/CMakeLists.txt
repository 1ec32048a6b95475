find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_executable(woglac
  area_flags.cpp
  command_line.cpp
  common_flags.cpp
  console.cpp
  editing.cpp
  export.cpp
  inspect.cpp
  listings.cpp
  locate.cpp
  main.cpp
  pregen.cpp
  progress.cpp
  render.cpp
  serve.cpp
  stats.cpp
  store.cpp
  store_flags.cpp
  store_info.cpp
  trim.cpp)
target_link_libraries(woglac PRIVATE woglac_export woglac_inspect woglac_lsp woglac_render woglac_protocol woglac_stdlib
  CLI11::CLI11 nlohmann_json::nlohmann_json)
if(WOGLAC_VIEWER)
  target_sources(woglac PRIVATE view.cpp)
  target_link_libraries(woglac PRIVATE woglac_view)
  set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS WOGLAC_VIEWER)
endif()
# LLVM and the caches allocate a great deal, which mimalloc does faster. Sanitizers bring their own allocator.
if(NOT WOGLAC_SANITIZE)
  find_package(mimalloc CONFIG REQUIRED)
  target_sources(woglac PRIVATE allocator.cpp)
  target_link_libraries(woglac PRIVATE mimalloc)
endif()
set_target_properties(woglac PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_source_files_properties(store_info.cpp PROPERTIES COMPILE_OPTIONS -O1)
# CLI11 is all headers, and runs once.
set_source_files_properties(command_line.cpp PROPERTIES
  COMPILE_OPTIONS -O1 COMPILE_DEFINITIONS WOGLAC_VERSION="${PROJECT_VERSION}")
