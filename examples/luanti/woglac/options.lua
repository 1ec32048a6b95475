-- Reads woglac.conf and names.txt in a world's folder.

local function read_file(path)
	local file = io.open(path, "rb")
	local text = file and file:read("*a")
	if file then
		file:close()
	end
	return text
end

local function read_pairs(path)
	local values = {}
	local text = (read_file(path) or ""):gsub("^\239\187\191", "")
	for line in text:gmatch("[^\r\n]+") do
		local content = line:trim()
		if content ~= "" and content:sub(1, 1) ~= "#" then
			local key, value = content:match("^([%w_.]+)%s*=%s*(.*)$")
			if not key then
				error(("%s: expected 'key = value', not '%s'"):format(path, content), 0)
			end
			values[key] = value
		end
	end
	return values
end

return function(folder)
	local path = folder .. "/woglac.conf"
	local values = read_pairs(path)

	local function take(key, default)
		local value = values[key]
		values[key] = nil
		return value or default
	end

	local function take_number(key, default)
		local text = take(key, default)
		if not text:match("^%-?%d+$") or #text > 9 then
			error(("%s: %s must be a whole number, not '%s'"):format(path, key, text), 0)
		end
		return tonumber(text)
	end

	local options = {
		folder = folder,
		source = take("source", "world.woglac"),
		export = take("export", "resultBlock"),
		seed = take("seed", minetest.get_mapgen_setting("seed")),
		lift = take_number("lift", "0"),
		spawn_low = take_number("spawn_low", "-128"),
		spawn_high = take_number("spawn_high", "383"),
		marker_reach = take_number("marker_reach", "256"),
		names_path = folder .. "/names.txt",
		names = read_file(folder .. "/names.txt"),
		inputs = {},
	}
	if not options.seed:match("^%-?%d+$") then
		error(("%s: seed must be a whole number, not '%s'"):format(path, options.seed), 0)
	end
	for key, value in pairs(values) do
		local name = key:match("^set%.(.+)$") or error(("%s: there is no setting '%s'"):format(path, key), 0)
		options.inputs[#options.inputs + 1] = { name, value }
	end
	return options
end
