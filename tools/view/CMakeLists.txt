find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
find_package(nlohmann_json CONFIG REQUIRED)
find_program(WOGLAC_NPM npm REQUIRED)

set(modules ${PROJECT_SOURCE_DIR}/node_modules)
add_custom_command(OUTPUT ${modules}/.package-lock.json
  COMMAND ${WOGLAC_NPM} ci --ignore-scripts --no-audit --no-fund --loglevel=error
  DEPENDS ${PROJECT_SOURCE_DIR}/package-lock.json
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Installing the page's packages")

set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS ${page}/*.ts)
set(bundles ${CMAKE_CURRENT_BINARY_DIR}/main.js ${CMAKE_CURRENT_BINARY_DIR}/mesher.js)
add_custom_command(OUTPUT ${bundles}
  COMMAND ${modules}/.bin/esbuild main=${page}/main.ts mesher=${page}/world/mesher.ts
    --bundle --minify --format=esm --target=es2022 --log-level=warning --outdir=${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS ${scripts} ${modules}/.package-lock.json
  COMMENT "Bundling the page")

set(assets ${page}/index.html ${page}/style.css ${page}/icon.svg ${bundles})
add_custom_command(OUTPUT assets.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${assets}" -DOUTPUT=assets.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${assets} embed.cmake
  VERBATIM)

woglac_library(woglac_view
  SOURCES description.cpp places.cpp query.cpp server.cpp snapshot.cpp studio.cpp tiles.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp
  PUBLIC woglac_render
  PRIVATE woglac_inspect PkgConfig::httplib nlohmann_json::nlohmann_json)
set_source_files_properties(description.cpp places.cpp server.cpp PROPERTIES COMPILE_OPTIONS -O1)
if(WOGLAC_SANITIZE)
  # Under a sanitizer, GCC finds fault with its own <regex>, which cpp-httplib uses.
  set_source_files_properties(server.cpp PROPERTIES COMPILE_OPTIONS -Wno-maybe-uninitialized)
endif()
