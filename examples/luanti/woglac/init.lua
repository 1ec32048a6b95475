-- Generates the map from the WOGLAC program that the world's woglac.conf names. docs/games.md is the manual.

local insecure = minetest.request_insecure_environment()
	or error("the woglac mod loads a library, so minetest.conf needs 'secure.trusted_mods = woglac'", 0)

local function load_part(name)
	return assert(loadfile(minetest.get_modpath("woglac") .. "/" .. name .. ".lua"))()
end

-- Only the server's owner can change a secure setting, so a world cannot choose what code is loaded.
local library_path = minetest.settings:get("secure.woglac_library") or "libwoglac.so.1"
local options = load_part("options")(minetest.get_worldpath())
local world = load_part("library")(insecure.require("ffi"), library_path, options)
if world.report ~= "" then
	minetest.log("warning", "[woglac] lines for " .. options.names_path .. ":\n" .. world.report)
end

minetest.set_mapgen_setting("mg_name", "singlenode", true)
minetest.set_mapgen_setting("mg_flags", "nolight", true)

load_part("mapgen")(world, load_part("loot")(world, options))
load_part("spawn")(world, options)
