woglac_test(region_test
  SOURCES crash_test.cpp edits_test.cpp fake_file_system.cpp formats_test.cpp pile_test.cpp posix_test.cpp
    provider_test.cpp
  LIBRARIES woglac_region)

# Checks files from other implementations, which are not part of the repository. Run it with their folder in
# WOGLAC_FORMATS.
add_executable(region_reference_test reference_test.cpp)
target_link_libraries(region_reference_test PRIVATE woglac_region GTest::gmock GTest::gtest_main)
target_compile_options(region_reference_test PRIVATE -O0)
