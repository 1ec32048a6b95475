find_package(nlohmann_json CONFIG REQUIRED)

woglac_test(store_test
  SOURCES store_commands_test.cpp store_edits_test.cpp store_serve_test.cpp
  LIBRARIES woglac_test_support nlohmann_json::nlohmann_json)

find_package(PNG REQUIRED)
woglac_test(author_test
  SOURCES inspect_test.cpp overworld_test.cpp render_test.cpp reuse_test.cpp survey_test.cpp tutorial_test.cpp
  LIBRARIES woglac_test_support nlohmann_json::nlohmann_json PNG::PNG)

woglac_test(export_test SOURCES export_test.cpp LIBRARIES woglac_assets woglac_test_support)
