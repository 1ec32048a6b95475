add_subdirectory(ir)
add_subdirectory(passes)
add_subdirectory(codegen)
