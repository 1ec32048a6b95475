-- Fills each mapchunk that the engine asks for.

return function(world, fill_containers)
	-- By state, from 0.
	local contents, params, constructors = {}, {}, {}
	minetest.register_on_mods_loaded(function()
		for number, state in ipairs(world.states) do
			local node = minetest.registered_nodes[state.name]
				or error(("this game has no node '%s'; give its block another in the world's names.txt"):format(state.name), 0)
			contents[number - 1] = minetest.get_content_id(state.name)
			params[number - 1] = state.param2
			constructors[number - 1] = node.on_construct or false
		end
	end)

	local data, param2 = {}, {}
	minetest.register_on_generated(function(low, high)
		local manipulator, emerged_low, emerged_high = minetest.get_mapgen_object("voxelmanip")
		local emerged = VoxelArea:new({ MinEdge = emerged_low, MaxEdge = emerged_high })
		manipulator:get_data(data)
		manipulator:get_param2_data(param2)

		local states, cell, unbuilt = world.generate(low, high), 0, {}
		for y = low.y, high.y do
			for z = low.z, high.z do
				local start = emerged:index(low.x, y, z)
				for index = start, start + high.x - low.x do
					local state = states[cell]
					data[index], param2[index] = contents[state], params[state]
					if constructors[state] then
						unbuilt[index] = constructors[state]
					end
					cell = cell + 1
				end
			end
		end

		manipulator:set_data(data)
		manipulator:set_param2_data(param2)
		manipulator:update_liquids()
		manipulator:write_to_map()
		-- calc_lighting would be twice as fast, but leaves some nodes wrong where mapchunks meet.
		minetest.fix_light(low, high)

		local built = {}
		for index, construct in pairs(unbuilt) do
			built[#built + 1] = emerged:position(index)
			construct(built[#built])
		end
		fill_containers(built, low, high)
	end)
end
