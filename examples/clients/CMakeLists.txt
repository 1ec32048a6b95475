# A project of its own, which builds against an installed Woglac:
#   cmake -S . -B /tmp/clients -DCMAKE_PREFIX_PATH=PREFIX && cmake --build /tmp/clients
cmake_minimum_required(VERSION 3.16)
project(woglac_clients LANGUAGES C)

find_package(woglac 1.0 CONFIG REQUIRED)

add_executable(count_blocks count_blocks.c)
target_link_libraries(count_blocks PRIVATE woglac::woglac)
