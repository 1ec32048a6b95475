find_package(nlohmann_json CONFIG REQUIRED)

woglac_test(serve_test
  SOURCES serve_test.cpp streaming_test.cpp
  LIBRARIES woglac_protocol woglac_test_support nlohmann_json::nlohmann_json)
