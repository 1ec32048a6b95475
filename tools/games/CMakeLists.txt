woglac_library(woglac_games
  SOURCES block_reader.cpp catalogue.cpp fitting.cpp game.cpp lexicon.cpp luanti.cpp minecraft.cpp naming.cpp
    placement.cpp spawn.cpp translation.cpp
  PUBLIC woglac_runtime)
woglac_embed_text(woglac_games data/luanti_node_synonyms.txt data/luanti_nodes.txt data/minecraft_biome_synonyms.txt
  data/minecraft_biomes.txt data/minecraft_block_synonyms.txt data/minecraft_blocks.txt)
