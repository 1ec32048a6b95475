add_library(libwoglac SHARED boundary.cpp hosted_game.cpp hosted_store.cpp hosted_world.cpp no_teardown.cpp own_fmt.cpp
  own_stderr.cpp store_records.cpp whole_world.cpp)
add_library(woglac::woglac ALIAS libwoglac)
target_link_libraries(libwoglac PRIVATE woglac_games woglac_world woglac_runtime)
# A host may have other versions of these, or none, so the library has its own and needs only the C and C++ runtimes.
foreach(name png16 z zstd)
  find_library(WOGLAC_STATIC_${name} lib${name}.a REQUIRED)
  target_link_libraries(libwoglac PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,${WOGLAC_STATIC_${name}}>)
endforeach()
target_link_options(libwoglac PRIVATE LINKER:--as-needed LINKER:--wrap=__cxa_atexit LINKER:--wrap=stderr)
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
