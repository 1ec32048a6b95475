# A game that ships its worlds built. It is a project of its own, for an installed Woglac:
#   cmake -S . -B /tmp/game -DCMAKE_PREFIX_PATH=PREFIX && cmake --build /tmp/game
cmake_minimum_required(VERSION 3.21)
project(woglac_game LANGUAGES C CXX)

find_package(woglac 1.1 CONFIG REQUIRED)

# Two worlds in the game's own process.
add_executable(game game.c)
woglac_add_world(game NAME island SOURCES island.woglac)
woglac_add_world(game NAME moon SOURCES moon.woglac)
target_link_libraries(game PRIVATE woglac::runtime)
if(WIN32)
  add_custom_command(TARGET game POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:woglac::runtime> $<TARGET_FILE_DIR:game>)
endif()

# Or one behind a pipe.
woglac_add_server(island SOURCES island.woglac)
