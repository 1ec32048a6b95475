
add_subdirectory(engine)
add_subdirectory(structures)
add_subdirectory(protocol)
add_subdirectory(region)
