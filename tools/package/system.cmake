# Sets WOGLAC_SYSTEM to the name that `woglac build --target` has for the system that is being built for.
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" WOGLAC_SYSTEM)
string(REGEX REPLACE "x86_64|amd64" x64 WOGLAC_SYSTEM ${WOGLAC_SYSTEM})
string(REPLACE aarch64 arm64 WOGLAC_SYSTEM ${WOGLAC_SYSTEM})
