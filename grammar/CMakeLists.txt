find_package(antlr4-runtime CONFIG REQUIRED)
find_program(WOGLAC_ANTLR antlr4 REQUIRED)

set(generated WoglacLexer.cpp WoglacLexer.h WoglacParser.cpp WoglacParser.h)
add_custom_command(
  OUTPUT ${generated}
  COMMAND ${WOGLAC_ANTLR} -Dlanguage=Cpp -encoding UTF-8 -no-listener -Werror -package woglac::grammar
          -Xexact-output-dir -o ${CMAKE_CURRENT_BINARY_DIR} Woglac.g4
  DEPENDS Woglac.g4
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Generating the parser")

add_library(woglac_grammar STATIC ${generated})
target_include_directories(woglac_grammar SYSTEM PUBLIC ${ANTLR4_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
# Debian's static runtime is not position-independent, and its shared one crashes a host that has another version.
# So libwoglac gets a copy of its own, built from Debian's source.
set(antlr ${CMAKE_CURRENT_BINARY_DIR}/runtime)
if(NOT EXISTS ${antlr}/source)
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/tools/package/fetch-source ${antlr} antlr4-cpp-runtime OUTPUT_QUIET)
endif()
file(GLOB_RECURSE antlrSources ${antlr}/source/runtime/src/*.cpp)
if(antlrSources)
  add_library(woglac_antlr STATIC ${antlrSources})
  target_include_directories(woglac_antlr PRIVATE ${antlr}/source/runtime/src /usr/include/utf8cpp)
  # Otherwise it converts text with a thread_local, which is destroyed before a host's globals.
  target_compile_definitions(woglac_antlr PRIVATE USE_UTF8_INSTEAD_OF_CODECVT)
  target_compile_options(woglac_antlr PRIVATE -w -fno-sanitize=all)
  set_target_properties(woglac_antlr PROPERTIES CXX_STANDARD 14 UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 40)
else()
  message(WARNING "ANTLR's source could not be fetched, so libwoglac will need its shared runtime")
  add_library(woglac_antlr ALIAS antlr4_shared)
endif()
target_link_libraries(woglac_grammar INTERFACE
  $<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>,woglac_antlr,antlr4_static>)
# The generator writes u8"" literals as C++17 knew them.
target_compile_options(woglac_grammar PRIVATE -fno-char8_t -w)
