find_package(nlohmann_json CONFIG REQUIRED)
find_package(uriparser CONFIG REQUIRED)

woglac_library(woglac_lsp
  SOURCES channel.cpp colours.cpp completion.cpp cursor.cpp hover.cpp imports.cpp navigation.cpp paths.cpp pictures.cpp
    rename.cpp reports.cpp server.cpp signatures.cpp text.cpp workspace.cpp
  PUBLIC woglac_render
  PRIVATE woglac_stdlib nlohmann_json::nlohmann_json uriparser::uriparser)
set_source_files_properties(server.cpp PROPERTIES COMPILE_OPTIONS -O1)
