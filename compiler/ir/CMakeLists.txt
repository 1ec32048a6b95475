woglac_library(woglac_ir SOURCES stack.cpp)
