-- Loads the box in job.json, and reports its nodes, its light and its containers, and where players would start.

local function read_job()
	local file = assert(io.open(minetest.get_modpath("check") .. "/job.json"))
	local job = minetest.parse_json(file:read("*a"))
	file:close()
	return job
end

local job = read_job()
local low, high = job.low, job.high
local result = { generated = 0 }

local function direction_of(node, param2)
	local readers = { facedir = minetest.facedir_to_dir, wallmounted = minetest.wallmounted_to_dir }
	local to_direction = readers[node.paramtype2]
	return to_direction and minetest.pos_to_string(to_direction(param2))
end

-- Runs of equal nodes, in the order X, Y, Z.
local function survey_nodes(manipulator, area)
	local data, param2 = manipulator:get_data(), manipulator:get_param2_data()
	local runs, last = {}, nil
	for index in area:iterp(low, high) do
		if last ~= data[index] * 256 + param2[index] then
			last = data[index] * 256 + param2[index]
			local name = minetest.get_name_from_content_id(data[index])
			local node = assert(minetest.registered_nodes[name], name)
			runs[#runs + 1] = { name = name, param2 = param2[index], direction = direction_of(node, param2[index]), count = 0 }
		end
		runs[#runs].count = runs[#runs].count + 1
	end
	return runs
end

local function survey_light(manipulator, area)
	local data, stored = manipulator:get_data(), manipulator:get_light_data()
	assert(minetest.fix_light(low, high))
	local fixed = VoxelManip(low, high):get_light_data()
	local light = { wrong = 0, shaded = 0, glowing = 0 }
	for index in area:iterp(low, high) do
		if minetest.registered_nodes[minetest.get_name_from_content_id(data[index])].paramtype == "light" then
			light.wrong = light.wrong + (stored[index] ~= fixed[index] and 1 or 0)
			light.shaded = light.shaded + (fixed[index] % 16 < 15 and 1 or 0)
			light.glowing = light.glowing + (fixed[index] >= 16 and 1 or 0)
		end
	end
	return light
end

local function survey_containers()
	-- What the engine does when a player comes near.
	for _, modifier in ipairs(minetest.registered_lbms) do
		if job.activates and modifier.mod_origin:find("^woglac") then
			for _, position in ipairs(minetest.find_nodes_in_area(low, high, modifier.nodenames)) do
				modifier.action(position, minetest.get_node(position))
			end
		end
	end
	local containers = {}
	for _, position in ipairs(minetest.find_nodes_with_meta(low, high)) do
		local found = { slots = 0, items = "" }
		for _, stacks in pairs(minetest.get_meta(position):get_inventory():get_lists()) do
			for _, stack in ipairs(stacks) do
				found.slots, found.items = found.slots + 1, found.items .. stack:to_string()
			end
		end
		containers[minetest.pos_to_string(position)] = found
	end
	return containers
end

local function survey_spawn()
	local spawn
	for _, callback in ipairs(minetest.registered_on_newplayers) do
		if minetest.callback_origins[callback].mod:find("^woglac") then
			callback({ set_pos = function(_, position) spawn = position end })
		end
	end
	return spawn
end

local function survey()
	local manipulator = VoxelManip(low, high)
	local emerged_low, emerged_high = manipulator:get_emerged_area()
	local area = VoxelArea:new({ MinEdge = emerged_low, MaxEdge = emerged_high })
	result.runs = survey_nodes(manipulator, area)
	result.light = survey_light(manipulator, area)
	result.containers = survey_containers()
	result.spawn = survey_spawn()
	minetest.safe_file_write(minetest.get_worldpath() .. "/result.json", minetest.write_json(result))
	minetest.request_shutdown()
end

minetest.after(0, function()
	minetest.emerge_area(vector.subtract(low, job.margin), vector.add(high, job.margin), function(_, action, remaining)
		result.generated = result.generated + (action == minetest.EMERGE_GENERATED and 1 or 0)
		if remaining == 0 then
			minetest.after(0, survey)
		end
	end)
end)
