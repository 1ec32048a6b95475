add_library(libwoglac SHARED boundary.cpp hosted_game.cpp hosted_store.cpp hosted_world.cpp whole_world.cpp)
add_library(woglac::woglac ALIAS libwoglac)
target_link_libraries(libwoglac PRIVATE woglac_games woglac_world woglac_runtime)
target_include_directories(libwoglac INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
set_source_files_properties(boundary.cpp PROPERTIES COMPILE_DEFINITIONS WOGLAC_VERSION="${PROJECT_VERSION}")

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# LLVM is not made to be unloaded, so dlclose leaves the library in place.
target_link_options(libwoglac PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
set_target_properties(libwoglac PROPERTIES
  OUTPUT_NAME woglac
  EXPORT_NAME woglac
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  PUBLIC_HEADER ${CMAKE_CURRENT_SOURCE_DIR}/woglac.h
  LINK_DEPENDS ${exports}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
