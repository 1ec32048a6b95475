-- Part of a world that Woglac exported. It starts players on the ground, and catches those who fall off the edge.

local area = Settings(minetest.get_modpath(minetest.get_current_modname()) .. "/area.conf")
local spawn = minetest.string_to_pos(area:get("spawn"))
local floor = tonumber(area:get("floor"))

local FALL = 64
local CLOUDS_ABOVE_SPAWN = 100

minetest.register_on_newplayer(function(player)
	player:set_pos(spawn)
end)

minetest.register_on_respawnplayer(function(player)
	if minetest.global_exists("beds") and beds.spawn[player:get_player_name()] then
		return false
	end
	player:set_pos(spawn)
	return true
end)

minetest.register_on_joinplayer(function(player)
	player:set_clouds({ height = spawn.y + CLOUDS_ABOVE_SPAWN })
end)

minetest.register_globalstep(function()
	for _, player in ipairs(minetest.get_connected_players()) do
		if player:get_pos().y < floor - FALL then
			player:add_velocity(vector.multiply(player:get_velocity(), -1))
			player:set_pos(spawn)
		end
	end
end)

-- The server does not construct stored nodes, so furnaces and shelves get their slots when someone first comes near.
minetest.register_lbm({
	name = "woglac_export:construct",
	nodenames = area:get("containers"):split(","),
	run_at_every_load = true,
	action = function(pos, node)
		local construct = minetest.registered_nodes[node.name].on_construct
		if construct and next(minetest.get_meta(pos):get_inventory():get_lists()) == nil then
			construct(pos)
		end
	end,
})
