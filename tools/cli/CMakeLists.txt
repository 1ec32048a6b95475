find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

# What a standalone server shares with the executable.
woglac_library(woglac_serving
  SOURCES command_line.cpp common_flags.cpp console.cpp name_lists.cpp serving.cpp store_flags.cpp
  PUBLIC woglac_servable woglac_protocol
  PRIVATE CLI11::CLI11)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS WOGLAC_VERSION="${PROJECT_VERSION}")

# One archive with all that a standalone server needs beyond the C++ library.
woglac_library(woglac_server SOURCES standalone.cpp standalone_main.cpp ../capi/own_fmt.cpp)
# Neither is ever hot.
target_compile_options(woglac_serving PRIVATE -Os)
target_compile_options(woglac_server PRIVATE -Os)
set(archives ${WOGLAC_BOOST_CONTEXT} ${WOGLAC_MD} ${WOGLAC_STATIC_z} ${WOGLAC_STATIC_zstd})
foreach(part serving servable protocol runtime engine structures region plan native support)
  list(APPEND archives $<TARGET_FILE:woglac_${part}>)
  add_dependencies(woglac_server woglac_${part})
endforeach()
find_program(WOGLAC_AR llvm-ar-19 REQUIRED)
set(server ${PROJECT_BINARY_DIR}/libwoglac_server.a)
add_custom_command(OUTPUT ${server}
  COMMAND ${CMAKE_COMMAND} -E rm -f ${server}
  COMMAND ${WOGLAC_AR} qcL ${server} $<TARGET_FILE:woglac_server> ${archives}
  DEPENDS woglac_server ${archives})
add_custom_target(server ALL DEPENDS ${server})

if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_executable(woglac
  area_flags.cpp
  build.cpp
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
  store_info.cpp
  trim.cpp)
target_link_libraries(woglac PRIVATE woglac_export woglac_inspect woglac_lsp woglac_object woglac_render woglac_serving
  woglac_stdlib nlohmann_json::nlohmann_json)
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
