# What tests and benchmarks need to run the executable.
woglac_library(woglac_test_support SOURCES cases.cpp process.cpp standalone.cpp)
target_compile_definitions(woglac_test_support PRIVATE
  WOGLAC_SOURCE_DIR="${PROJECT_SOURCE_DIR}" WOGLAC_EXECUTABLE="$<TARGET_FILE:woglac>")
add_dependencies(woglac_test_support woglac server)
set_source_files_properties(standalone.cpp PROPERTIES
  COMPILE_DEFINITIONS "WOGLAC_BUILD_DIR=\"${PROJECT_BINARY_DIR}\";WOGLAC_SANITIZERS=\"${sanitizers}\"")

# And to run a program in their own process.
woglac_library(woglac_test_world SOURCES test_world.cpp PUBLIC woglac_world)
