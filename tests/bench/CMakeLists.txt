add_executable(store_bench store_bench.cpp)
target_link_libraries(store_bench PRIVATE woglac_test_support)

add_executable(pipe_bench pipe_bench.cpp)
target_link_libraries(pipe_bench PRIVATE woglac_test_support)

add_executable(far_bench far_bench.cpp)
target_link_libraries(far_bench PRIVATE woglac_test_support)

add_executable(export_bench export_bench.cpp)
target_link_libraries(export_bench PRIVATE woglac_test_support)

add_executable(editor_bench editor_bench.cpp)
target_link_libraries(editor_bench PRIVATE woglac_test_editor)

find_package(benchmark CONFIG REQUIRED)
add_executable(kernel_bench kernel_bench.cpp)
target_link_libraries(kernel_bench PRIVATE woglac_test_world benchmark::benchmark)

add_executable(library_bench library_bench.cpp)
target_link_libraries(library_bench PRIVATE libwoglac woglac_test_support)
