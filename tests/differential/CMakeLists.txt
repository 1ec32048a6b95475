woglac_library(woglac_random_program SOURCES
  additions.cpp biomes.cpp bounds_traps.cpp expressions.cpp grammar.cpp program_writer.cpp random_program.cpp structures.cpp
  terrain.cpp)
# Its tables of strings are dear to optimise.
target_compile_options(woglac_random_program PRIVATE -O0)
target_compile_definitions(woglac_random_program PRIVATE WOGLAC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(print_program print_program.cpp)
target_link_libraries(print_program PRIVATE woglac_random_program)

woglac_test(differential_test
  SOURCES coarse_test.cpp differential_test.cpp
  LIBRARIES woglac_random_program woglac_test_support woglac_test_world)
