add_library(woglac_capi OBJECT boundary.cpp hosted_game.cpp hosted_store.cpp hosted_world.cpp own_fmt.cpp
  store_records.cpp whole_world.cpp)
target_link_libraries(woglac_capi PUBLIC woglac_games woglac_servable)
set_source_files_properties(boundary.cpp PROPERTIES COMPILE_DEFINITIONS WOGLAC_VERSION="${PROJECT_VERSION}")

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${exports})

# woglac_shared_library(NAME SOURCES files... OWN libraries...)
# A host may have other versions of the OWN libraries, or none, so ours needs only the C and C++ runtimes.
function(woglac_shared_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OWN")
  add_library(lib${name} SHARED ${arg_SOURCES})
  target_link_libraries(lib${name} PRIVATE woglac_capi)
  target_include_directories(lib${name} INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
  set_target_properties(lib${name} PROPERTIES
    OUTPUT_NAME ${name}
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    LINK_DEPENDS ${exports}
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  if(NOT CMAKE_CROSSCOMPILING)
    foreach(own ${arg_OWN})
      target_link_libraries(lib${name} PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,${WOGLAC_STATIC_${own}}>)
    endforeach()
  endif()

  if(WIN32)
    file(READ ${exports} text)
    string(REGEX MATCHALL "woglac_[a-z_]+" functions "${text}")
    list(JOIN functions "\n" functions)
    file(CONFIGURE OUTPUT exports.def CONTENT "EXPORTS\n${functions}\n")
    target_sources(lib${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/exports.def)
    target_link_options(lib${name} PRIVATE -static)
  else()
    target_sources(lib${name} PRIVATE no_teardown.cpp)
    # Neither LLVM nor what threads keep is made to be unloaded, so dlclose leaves the library in place.
    target_link_options(lib${name} PRIVATE LINKER:--as-needed LINKER:--wrap=__cxa_atexit LINKER:-z,nodelete
      LINKER:--version-script=${exports})
  endif()
endfunction()

woglac_shared_library(woglac_runtime SOURCES no_compiler.cpp OWN z zstd)

if(NOT CMAKE_CROSSCOMPILING)
  woglac_shared_library(woglac SOURCES compile.cpp own_stderr.cpp OWN png16 z zstd)
  add_library(woglac::woglac ALIAS libwoglac)
  set_target_properties(libwoglac PROPERTIES EXPORT_NAME woglac)
  target_link_libraries(libwoglac PRIVATE woglac_world)
  target_link_options(libwoglac PRIVATE LINKER:--wrap=stderr)
endif()
