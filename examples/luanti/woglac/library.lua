-- libwoglac, through LuaJIT's FFI. All that this gives is in Luanti's coordinates: X = x, Y = z + lift and Z = y.

local DECLARATIONS = [[
typedef struct { const char *name, *text; size_t size; } woglac_source;
typedef struct { const char *name, *value; } woglac_input;
typedef struct {
	size_t size;
	const char** files; size_t file_count;
	const void* sources; size_t source_count;
	const char** lookup_directories; size_t lookup_directory_count;
	int64_t seed;
	const void* mapping; size_t mapping_count;
	const woglac_input* inputs; size_t input_count;
	uint64_t flags;
	size_t cache_bytes;
	void *context, *read_file, *on_diagnostic, *on_warning;
} woglac_options;
typedef struct { int32_t low[3], high[3]; } woglac_bounds;
typedef struct { const char *name, *properties; } woglac_state;
typedef struct { const char *name, *component; int32_t position[3]; const char* facing; } woglac_marker;
typedef struct {
	const char* rule; int32_t origin[3]; woglac_bounds bounds;
	const void* pieces; size_t piece_count;
	const woglac_marker* markers; size_t marker_count;
} woglac_structure;
typedef void (*woglac_visit)(void*, const woglac_structure*);

const char* woglac_last_error(void);
int woglac_compile(const woglac_options*, void** world);
void woglac_world_free(void* world);
int woglac_find_export(void* world, const char* name, void** found);
int woglac_list_structures(void* world, const void* what, int32_t, int32_t, int32_t, int32_t, woglac_visit, void*);
int woglac_game_open(void* world, const void* what, const char* name, const woglac_source* names, void** game);
void woglac_game_free(void* game);
const woglac_state* woglac_game_state_at(void* game, size_t index);
const char* woglac_game_report(void* game);
int woglac_game_generate(void* game, const woglac_bounds*, uint16_t* states, size_t capacity);
int woglac_game_find_spawn(void* game, const woglac_bounds*, int32_t* feet);
]]

local AUTO_MAPPING = 1

-- A Lua number would lose the low bits of a 64-bit seed.
local function seed_of(ffi, text)
	local seed = ffi.new("int64_t")
	for digit in text:gmatch("%d") do
		seed = seed * 10 + tonumber(digit)
	end
	return text:sub(1, 1) == "-" and -seed or seed
end

return function(ffi, library_path, options)
	ffi.cdef(DECLARATIONS)
	local library = ffi.load(library_path)

	local function check(status)
		if status ~= 0 then
			error(ffi.string(library.woglac_last_error()), 0)
		end
	end

	local function bounds_of(low, high)
		return ffi.new("woglac_bounds", { low.x, low.z, low.y - options.lift }, { high.x, high.z, high.y - options.lift })
	end

	local function position_of(at)
		return vector.new(at[0], at[2] + options.lift, at[1])
	end

	local files, folders = ffi.new("const char*[1]", { options.source }), ffi.new("const char*[1]", { options.folder })
	local inputs = ffi.new("woglac_input[?]", #options.inputs, options.inputs)
	local made = ffi.new("void*[1]")
	check(library.woglac_compile(ffi.new("woglac_options", {
		size = ffi.sizeof("woglac_options"),
		files = files,
		file_count = 1,
		lookup_directories = folders,
		lookup_directory_count = 1,
		seed = seed_of(ffi, options.seed),
		inputs = inputs,
		input_count = #options.inputs,
		flags = AUTO_MAPPING,
	}), made))
	local program = ffi.gc(made[0], library.woglac_world_free)
	check(library.woglac_find_export(program, options.export, made))
	local blocks = made[0]
	local names = options.names and ffi.new("woglac_source", options.names_path, options.names, #options.names)
	check(library.woglac_game_open(program, blocks, "luanti", names, made))
	local game = ffi.gc(made[0], library.woglac_game_free)

	local world = { report = ffi.string(library.woglac_game_report(game)), states = {} }
	while library.woglac_game_state_at(game, #world.states) ~= nil do
		local state = library.woglac_game_state_at(game, #world.states)
		local param2 = tonumber(ffi.string(state.properties):match("=(%d+)")) or 0
		world.states[#world.states + 1] = { name = ffi.string(state.name), param2 = param2 }
	end

	-- Gives an array from 0, in the order X, Z, Y, of indices from 0 into `world.states`.
	function world.generate(low, high)
		local count = VoxelArea:new({ MinEdge = low, MaxEdge = high }):getVolume()
		local states = ffi.new("uint16_t[?]", count)
		check(library.woglac_game_generate(game, bounds_of(low, high), states, count))
		return states
	end

	function world.find_spawn(low, high)
		local feet = ffi.new("int32_t[3]")
		check(library.woglac_game_find_spawn(game, bounds_of(low, high), feet))
		return position_of(feet)
	end

	-- Those of the structures that start in a rectangle. This callback runs on the caller's thread, so it may be Lua's.
	function world.markers(low, high)
		local markers = {}
		local visit = ffi.cast("woglac_visit", function(_, structure)
			for index = 0, tonumber(structure.marker_count) - 1 do
				local marker = structure.markers[index]
				markers[#markers + 1] = { name = ffi.string(marker.name), position = position_of(marker.position) }
			end
		end)
		local status = library.woglac_list_structures(program, blocks, low.x, low.z, high.x, high.z, visit, nil)
		visit:free()
		check(status)
		return markers
	end
	-- Compiled Lua must not call C that calls back.
	jit.off(world.markers)

	return world
end
