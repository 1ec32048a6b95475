find_package(PNG REQUIRED)

woglac_test(stdlib_test
  SOURCES curves_test.cpp edition_test.cpp math_test.cpp noise_test.cpp searches_test.cpp sites_test.cpp
  LIBRARIES woglac_test_world woglac_stdlib PNG::PNG)
