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
# The static runtime starts sooner, but is not position-independent, so a shared library must take the shared one.
target_link_libraries(woglac_grammar INTERFACE
  $<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>,antlr4_shared,antlr4_static>)
# The generator writes u8"" literals as C++17 knew them.
target_compile_options(woglac_grammar PRIVATE -fno-char8_t -w)
