set(preludeFile ${PROJECT_SOURCE_DIR}/stdlib/prelude.woglac)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${preludeFile})
file(READ ${preludeFile} prelude)
configure_file(prelude_text.cpp.in prelude_text.cpp @ONLY)

woglac_library(woglac_check
  SOURCES
    biome_sets.cpp
    block_variants.cpp
    calls.cpp
    check.cpp
    context.cpp
    declare.cpp
    dependencies.cpp
    dependency_graph.cpp
    edition_lint.cpp
    expressions.cpp
    fill_model.cpp
    includes.cpp
    inputs.cpp
    known_values.cpp
    layouts.cpp
    lint.cpp
    model.cpp
    order.cpp
    pragmas.cpp
    prelude.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/prelude_text.cpp
    resolve.cpp
    special_calls.cpp
    symbols.cpp
  PUBLIC woglac_assets woglac_ir woglac_syntax
  PRIVATE woglac_stdlib)
