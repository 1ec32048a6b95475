woglac_test(front_end_test
  SOURCES check_test.cpp files_test.cpp front_end_support.cpp known_values_test.cpp lookalikes_test.cpp reuse_test.cpp
    syntax_test.cpp wrong_uses_test.cpp
  LIBRARIES woglac_driver woglac_stdlib)

woglac_test(support_test
  SOURCES cpu_quota_test.cpp stack_test.cpp text_test.cpp
  LIBRARIES woglac_support woglac_test_support)

# Not registered with CTest, since it needs the folder of reference files that WOGLAC_FORMATS names.
add_executable(vox_reference_test vox_reference_test.cpp)
target_link_libraries(vox_reference_test PRIVATE woglac_driver GTest::gmock GTest::gtest_main)
target_compile_options(vox_reference_test PRIVATE -O0)

woglac_test(kernel_test
  SOURCES codegen_test.cpp kernel_test.cpp passes_test.cpp range_rules_test.cpp
  LIBRARIES woglac_test_world woglac_test_support)
