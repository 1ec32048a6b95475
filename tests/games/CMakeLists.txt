find_program(WOGLAC_NODE node REQUIRED)

foreach(name catalogues luanti minecraft mod)
  add_test(NAME Games.${name} COMMAND ${WOGLAC_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.js)
  set_tests_properties(Games.${name} PROPERTIES TIMEOUT 900 LABELS games ENVIRONMENT
    "WOGLAC=$<TARGET_FILE:woglac>;LIBWOGLAC=$<TARGET_FILE:libwoglac>;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache")
endforeach()
