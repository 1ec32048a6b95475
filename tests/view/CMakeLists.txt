find_program(WOGLAC_NODE node REQUIRED)

foreach(name server world map live flight)
  add_test(NAME View.${name} COMMAND ${WOGLAC_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.js)
  set_tests_properties(View.${name} PROPERTIES TIMEOUT 900
    ENVIRONMENT "WOGLAC=$<TARGET_FILE:woglac>;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache")
endforeach()
# Chromium draws on every core that there is.
set_tests_properties(View.world View.map View.live View.flight PROPERTIES LABELS browser RUN_SERIAL ON)
