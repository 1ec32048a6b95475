woglac_library(woglac_assets SOURCES files.cpp vox.cpp PUBLIC woglac_support)
