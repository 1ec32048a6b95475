# Each file of data/ becomes a string literal that a source can include.
foreach(name luanti_node_synonyms luanti_nodes minecraft_biome_synonyms minecraft_biomes minecraft_block_synonyms
    minecraft_blocks)
  file(READ data/${name}.txt text)
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"data(@text@)data\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS data/${name}.txt)
endforeach()

woglac_library(woglac_games
  SOURCES block_reader.cpp catalogue.cpp fitting.cpp game.cpp lexicon.cpp luanti.cpp minecraft.cpp naming.cpp placement.cpp
    spawn.cpp translation.cpp
  PUBLIC woglac_runtime)
target_include_directories(woglac_games PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
