find_package(SQLite3 REQUIRED)
find_package(utf8cpp CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd CONFIG REQUIRED)

woglac_library(woglac_export
  SOURCES anvil.cpp anvil_column.cpp anvil_level.cpp draft.cpp export.cpp light.cpp luanti.cpp map_block.cpp nbt.cpp
    outputs.cpp schematic.cpp source.cpp vox.cpp
  PUBLIC woglac_games woglac_render
  PRIVATE utf8cpp SQLite::SQLite3 ZLIB::ZLIB zstd::libzstd_shared)
woglac_embed_text(woglac_export luanti_mod.lua)
