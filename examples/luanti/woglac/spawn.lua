-- Starts players on the ground. The engine cannot, since it does not know where that is.

local RADIUS = 1024
local CLOUDS_ABOVE_SPAWN = 100

return function(world, options)
	local spawn = world.find_spawn(
		vector.new(-RADIUS, options.spawn_low + options.lift, -RADIUS),
		vector.new(RADIUS, options.spawn_high + options.lift, RADIUS)
	)

	minetest.register_on_newplayer(function(player)
		player:set_pos(spawn)
	end)

	minetest.register_on_respawnplayer(function(player)
		local has_bed = minetest.global_exists("beds") and beds.spawn[player:get_player_name()]
		if not has_bed then
			player:set_pos(spawn)
		end
		return not has_bed
	end)

	minetest.register_on_joinplayer(function(player)
		player:set_clouds({ height = spawn.y + CLOUDS_ABOVE_SPAWN })
	end)
end
