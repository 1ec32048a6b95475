find_package(nlohmann_json CONFIG REQUIRED)
find_program(WOGLAC_NODE node REQUIRED)

woglac_library(woglac_test_editor SOURCES editor.cpp PUBLIC woglac_test_support nlohmann_json::nlohmann_json)
target_compile_options(woglac_test_editor PRIVATE -O1)

woglac_test(lsp_test SOURCES features_test.cpp server_test.cpp LIBRARIES woglac_test_editor)
woglac_test(format_test
  SOURCES format_test.cpp
  LIBRARIES woglac_driver woglac_stdlib woglac_random_program woglac_test_support)

add_test(NAME Editors.neovim COMMAND nvim --headless --clean -n -c "luafile ${CMAKE_CURRENT_SOURCE_DIR}/neovim_test.lua"
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(Editors.neovim PROPERTIES TIMEOUT 300
  ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache
  ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR})

add_test(NAME Editors.vscode COMMAND ${WOGLAC_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/vscode_test.js)
set_tests_properties(Editors.vscode PROPERTIES TIMEOUT 300 LABELS vscode)
