std = "luajit"
read_globals = { "beds", "minetest", "PcgRandom", "Settings", "vector", "VoxelArea", "VoxelManip" }
