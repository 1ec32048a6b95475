woglac_test(build_test SOURCES build_test.cpp LIBRARIES woglac_test_support)

# The library, with a world of examples/game built by the installed package's own function.
include(${PROJECT_SOURCE_DIR}/tools/package/system.cmake)
include(${PROJECT_SOURCE_DIR}/tools/package/worlds.cmake)
add_executable(woglac::compiler ALIAS woglac)
woglac_test(load_test SOURCES load_test.cpp LIBRARIES libwoglac_runtime woglac_test_support)
woglac_add_world(load_test NAME island SOURCES ${PROJECT_SOURCE_DIR}/examples/game/island.woglac)

# Compiled here only for its warnings.
add_library(game OBJECT ${PROJECT_SOURCE_DIR}/examples/game/game.c)
target_compile_options(game PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(game PRIVATE libwoglac_runtime)

# These run once for each system, which an environment variable names.
add_executable(system_test cases_test.cpp server_test.cpp)
target_link_libraries(system_test PRIVATE woglac_test_support woglac_support GTest::gmock GTest::gtest_main)
target_compile_options(system_test PRIVATE -O0)

foreach(system linux-x64 windows-x64 linux-arm64)
  set(run ${CMAKE_CURRENT_SOURCE_DIR}/on_system.sh ${system} ${PROJECT_BINARY_DIR})
  set(tests "")
  foreach(suite BuiltCases BuiltOverworld BuiltServer)
    add_test(NAME ${suite}.${system} COMMAND ${run} $<TARGET_FILE:system_test> --gtest_filter=${suite}.*)
    list(APPEND tests ${suite}.${system})
  endforeach()
  add_test(NAME BuiltGame.${system} COMMAND ${run} ${CMAKE_CURRENT_SOURCE_DIR}/game_test.sh ${PROJECT_BINARY_DIR} ${sanitizers})
  list(APPEND tests BuiltGame.${system})
  set_tests_properties(${tests} PROPERTIES TIMEOUT 600 ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache)
  if(NOT system STREQUAL linux-x64)
    set_tests_properties(${tests} PROPERTIES LABELS systems RESOURCE_LOCK ${system})
  endif()
endforeach()
