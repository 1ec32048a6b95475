woglac_library(woglac_plan SOURCES print.cpp PUBLIC woglac_native)
