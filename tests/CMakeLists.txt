find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# woglac_test(NAME SOURCES files... LIBRARIES targets...)
function(woglac_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE woglac_base GTest::gmock GTest::gtest_main ${arg_LIBRARIES})
  target_compile_definitions(${name} PRIVATE WOGLAC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Test code is dear to optimise and spends its time in the libraries anyway.
  target_compile_options(${name} PRIVATE -O0)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

add_subdirectory(compiler)
add_subdirectory(region)
add_subdirectory(conformance)
add_subdirectory(differential)
add_subdirectory(support)
