find_package(nlohmann_json CONFIG REQUIRED)

woglac_library(woglac_protocol
  SOURCES outlet.cpp outline_json.cpp replies.cpp request.cpp request_queue.cpp server.cpp square.cpp
  PUBLIC woglac_runtime
  PRIVATE nlohmann_json::nlohmann_json)
