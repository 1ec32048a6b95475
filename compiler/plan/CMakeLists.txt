find_package(cereal CONFIG REQUIRED)

woglac_library(woglac_plan
  SOURCES bind.cpp block_coding.cpp block_mapping.cpp bundle.cpp print.cpp
  PUBLIC woglac_native)

# A built world and a runtime fit each other only if these files were the same for both.
set(support ${PROJECT_SOURCE_DIR}/compiler/support)
file(GLOB agreed CONFIGURE_DEPENDS *.h bundle.cpp ${PROJECT_SOURCE_DIR}/stdlib/native/*.h
  ${PROJECT_SOURCE_DIR}/stdlib/native/*.cpp)
foreach(name bricks geometry hash raster span types)
  list(APPEND agreed ${support}/${name}.h)
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${agreed})
set(hash "")
foreach(file ${agreed})
  file(READ ${file} text)
  string(SHA256 hash "${hash}${text}")
endforeach()
string(SUBSTRING ${hash} 0 8 hash)
set_source_files_properties(bundle.cpp PROPERTIES
  COMPILE_OPTIONS -Os COMPILE_DEFINITIONS WOGLAC_BUNDLE_VERSION="woglac ${PROJECT_VERSION}+${hash}")
