woglac_test(engine_test SOURCES cache_test.cpp engine_test.cpp areas_test.cpp biomes_test.cpp states_test.cpp LIBRARIES woglac_test_world woglac_test_support)
woglac_test(crew_test SOURCES crew_test.cpp disc_test.cpp LIBRARIES woglac_runtime woglac_test_world)
