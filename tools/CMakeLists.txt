add_subdirectory(world)
add_subdirectory(inspect)
add_subdirectory(render)
add_subdirectory(cli)
