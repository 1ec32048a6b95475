woglac_library(woglac_protocol
  SOURCES outlet.cpp request.cpp request_queue.cpp server.cpp
  PUBLIC woglac_runtime)
