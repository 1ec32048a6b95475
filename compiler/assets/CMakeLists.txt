find_package(PNG REQUIRED)

woglac_library(woglac_assets SOURCES files.cpp picture.cpp vox.cpp PUBLIC woglac_support PRIVATE PNG::PNG)
