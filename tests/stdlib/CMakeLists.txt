woglac_test(stdlib_test SOURCES math_test.cpp noise_test.cpp LIBRARIES woglac_test_world woglac_stdlib)
