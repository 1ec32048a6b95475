find_package(LibLZMA REQUIRED)
woglac_test(conformance_test SOURCES conformance_test.cpp LIBRARIES woglac_test_support LibLZMA::LibLZMA)
