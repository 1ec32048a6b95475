find_package(nlohmann_json CONFIG REQUIRED)

woglac_test(library_test
  SOURCES game_test.cpp library_test.cpp save_game_test.cpp whole_world_test.cpp
  LIBRARIES libwoglac woglac_test_support nlohmann_json::nlohmann_json)
woglac_test(small_stack_test SOURCES small_stack_test.cpp LIBRARIES libwoglac woglac_test_support)
if(WOGLAC_SANITIZE OR WOGLAC_FUZZ)
  target_compile_definitions(small_stack_test PRIVATE WOGLAC_IS_SANITIZED)
endif()

# Building the example like this also proves that the header is C99.
add_executable(count_blocks ${PROJECT_SOURCE_DIR}/examples/clients/count_blocks.c)
set_target_properties(count_blocks PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(count_blocks PRIVATE -Wall -Wextra -Wpedantic -Wstrict-prototypes -Werror)
target_link_libraries(count_blocks PRIVATE woglac::woglac)

# The shared LLVM comes first, so that it would win any symbol that both libraries had.
find_package(LLVM 19.1 CONFIG REQUIRED)
woglac_test(host_test SOURCES host_test.cpp LIBRARIES LLVM libwoglac woglac_test_support)
target_include_directories(host_test SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(host_test PRIVATE
  WOGLAC_LIBRARY="$<TARGET_FILE:libwoglac>" WOGLAC_RUNTIME="$<TARGET_FILE:libwoglac_runtime>"
  WOGLAC_C_CLIENT="$<TARGET_FILE:count_blocks>")
add_dependencies(host_test count_blocks libwoglac_runtime)

add_test(NAME Install.WorksAfterMoving
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR} ${sanitizers})
