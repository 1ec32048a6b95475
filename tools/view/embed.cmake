# cmake -DFILES=... -DOUTPUT=... -P embed.cmake: writes the source that defines what assets.h declares.
set(table "")
foreach(path ${FILES})
  cmake_path(GET path FILENAME name)
  file(SIZE ${path} size)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
  string(APPEND table "        {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"tools/view/assets.h\"

std::span<const woglac::view::Asset> woglac::view::assets() {
    static constexpr Asset kAssets[]{
${table}    };
    return kAssets;
}
")
