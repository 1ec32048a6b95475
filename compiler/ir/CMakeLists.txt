woglac_library(woglac_ir SOURCES builder.cpp graph.cpp place.cpp print_program.cpp walks.cpp PUBLIC woglac_plan)
