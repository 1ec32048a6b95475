-- Fills each container that stands on a marker with one of these names.

-- An item, how likely it is in percent, and the most that there can be.
local LOOT = {
	loot = {
		{ "default:torch", 100, 12 },
		{ "default:apple", 70, 6 },
		{ "farming:bread", 60, 4 },
		{ "default:coal_lump", 50, 10 },
		{ "default:steel_ingot", 35, 4 },
		{ "default:pick_stone", 25, 1 },
	},
	treasure = {
		{ "default:gold_ingot", 100, 12 },
		{ "default:mese_crystal", 70, 5 },
		{ "default:diamond", 60, 4 },
		{ "default:sword_diamond", 30, 1 },
	},
}

local function fill(inventory, items, random)
	for _, entry in ipairs(items) do
		local name, percent, most = unpack(entry)
		if random:next(1, 100) <= percent and minetest.registered_items[name] then
			inventory:add_item("main", { name = name, count = random:next(1, most) })
		end
	end
end

return function(world, options)
	return function(positions, low, high)
		local inventories = {}
		for _, position in ipairs(positions) do
			local inventory = minetest.get_meta(position):get_inventory()
			if inventory:get_size("main") > 0 then
				inventories[minetest.hash_node_position(position)] = inventory
			end
		end
		if next(inventories) == nil then
			return
		end

		local reach = options.marker_reach
		for _, marker in ipairs(world.markers(vector.subtract(low, reach), vector.add(high, reach))) do
			local hash = minetest.hash_node_position(marker.position)
			if LOOT[marker.name] and inventories[hash] then
				-- The same in every copy of the world.
				fill(inventories[hash], LOOT[marker.name], PcgRandom(hash))
			end
		end
	end
end
