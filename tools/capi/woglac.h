/// libwoglac compiles WOGLAC programs and generates their chunks. docs/embedding.md is its manual.
/// libwoglac_runtime has the same functions, but only runs worlds that `woglac build` has compiled.
///
/// Any thread may call any function, and any number may use one world or store at once, until the call that frees it.
/// Arguments are copied, but for the callbacks and their context. Strings are UTF-8 and end with a zero.
/// Later releases may add functions, constants, and members at the end of the structures that say so.
#ifndef WOGLAC_H
#define WOGLAC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __ELF__
#pragma GCC visibility push(default)
#endif

/// Treat a value that you do not know as a failure.
typedef enum woglac_status {
    WOGLAC_OK = 0,
    WOGLAC_ERROR_ARGUMENT = 1,
    WOGLAC_ERROR_PROGRAM = 2, ///< The sources, the mapping or the inputs have errors.
    WOGLAC_ERROR_STORE = 3,   ///< The disk failed, or the store is damaged.
    WOGLAC_ERROR_LOCKED = 4,  ///< Someone else has the store open.
    WOGLAC_ERROR_MEMORY = 5,
    WOGLAC_ERROR_INTERNAL = 6
} woglac_status;

/// The message of this thread's latest failure, ready to print. It lasts until the next, and is never null.
const char* woglac_last_error(void);

/// The release of the library that is loaded, as in "1.0.0".
const char* woglac_version(void);

// Compiling

typedef struct woglac_source {
    const char* name; ///< Diagnostics show it, and other sources can import it.
    const char* text; ///< Needs no final zero.
    size_t size;
} woglac_source;

typedef struct woglac_block {
    const char* uid; ///< As in "block.dirt".
    uint16_t id;
} woglac_block;

typedef struct woglac_input {
    const char* name;
    const char* value; ///< As in "80", "1,2,3", "true" or "block.sand".
} woglac_input;

typedef enum woglac_severity { WOGLAC_SEVERITY_ERROR = 0, WOGLAC_SEVERITY_WARNING = 1 } woglac_severity;

/// May grow. It and its strings last until the callback returns.
typedef struct woglac_diagnostic {
    woglac_severity severity;
    uint32_t line, column; ///< From 1, or 0 if it is about no place in a source. Columns count characters.
    uint32_t length;       ///< In characters.
    const char* file;      ///< Empty if `line` is 0.
    const char* message;
    const char* const* hints;
    size_t hint_count;
} woglac_diagnostic;

enum {
    WOGLAC_AUTO_MAPPING = 1, ///< Gives the lowest free IDs to blocks that `mapping` lacks.
    WOGLAC_LINT = 2,         ///< Also gives the warnings of `woglac check`.
    WOGLAC_INTERPRET = 4     ///< Gives the same bytes far more slowly, and needs no executable memory.
};

/// May grow. Start from `{.size = sizeof(woglac_options)}`: zero is the default of every other member.
typedef struct woglac_options {
    size_t size;

    const char* const* files;
    size_t file_count;
    const woglac_source* sources; ///< Read after `files`.
    size_t source_count;
    const char* const* lookup_directories;
    size_t lookup_directory_count;

    int64_t seed;
    const woglac_block* mapping;
    size_t mapping_count;
    const woglac_input* inputs;
    size_t input_count;
    uint64_t flags;
    size_t cache_bytes; ///< 256 MiB by default.

    /// Passed to the callbacks. Those may run on any thread, but one at a time for a world. They must return normally,
    /// and must not use their own world or its stores.
    void* context;
    /// If set, it stands in for the disk for `files`, imports and .vox files, and is asked for each place of the lookup
    /// in turn. It returns false if there is no such file. The bytes must last until the next callback or the end of
    /// `woglac_compile`.
    bool (*read_file)(void* context, const char* path, const void** bytes, size_t* size);
    /// Gets each error and warning before `woglac_compile` returns, in the order of their places.
    void (*on_diagnostic)(void* context, const woglac_diagnostic* diagnostic);
    /// Gets a line for each kind of structure that fails, and for each problem of a store. It may be called until the
    /// world is freed and its stores are closed.
    void (*on_warning)(void* context, const char* message);

    /// A directory in which to keep compiled kernels for later runs, which is made if need be. None by default.
    const char* code_cache;
} woglac_options;

/// The seed that `--seedText` makes of a text. A whole number of 64 bits is itself.
int64_t woglac_seed_from_text(const char* text);

typedef struct woglac_world woglac_world;

/// Sets `*world` to a new world, or to null after a failure. In libwoglac_runtime it always fails.
woglac_status woglac_compile(const woglac_options* options, woglac_world** world);

/// What an object file from `woglac build` defines. Declare it as `extern const woglac_built woglac_built_NAME;`, or in
/// C++ with `extern "C"`. NAME is `world` unless `--name` gave another.
typedef struct woglac_built woglac_built;

/// As `woglac_compile`, for a world that was built beforehand. Its sources and inputs are fixed, so the options must
/// have none; what they say of compiling is ignored. One that another version built is a WOGLAC_ERROR_PROGRAM.
woglac_status woglac_load(const woglac_built* built, const woglac_options* options, woglac_world** world);

/// Accepts null. Stores that are still open go on working, and keep the world's exports valid.
void woglac_world_free(woglac_world* world);

// Exports and blocks

typedef enum woglac_type {
    WOGLAC_TYPE_FLOAT = 0,  ///< A record is a float.
    WOGLAC_TYPE_FLOAT2 = 1, ///< Two floats.
    WOGLAC_TYPE_FLOAT3 = 2, ///< Three floats.
    WOGLAC_TYPE_BOOL = 3,   ///< A uint8_t, 0 or 1.
    WOGLAC_TYPE_BLOCK = 4,  ///< A uint16_t.
    WOGLAC_TYPE_RULE = 5,   ///< This and the next have no records, and cannot be generated.
    WOGLAC_TYPE_COMPONENT_NODE = 6
} woglac_type;

/// May grow. It belongs to its world, and a copy cannot stand in for it.
typedef struct woglac_export {
    const char* name;
    woglac_type type;
    uint32_t record_count; ///< 1, 256 or 4096 to a chunk. The record of a cell is number x + 16 y + 256 z.
    size_t chunk_bytes;
} woglac_export;

/// Null past the last.
const woglac_export* woglac_export_at(const woglac_world* world, size_t index);
woglac_status woglac_find_export(const woglac_world* world, const char* name, const woglac_export** found);

/// Every block that has an ID, in the order of their UIDs. Null past the last.
const woglac_block* woglac_block_at(const woglac_world* world, size_t index);

// Generating

/// Writes the `chunk_bytes` of the chunk that holds the block at x, y, z. The buffer needs no alignment.
woglac_status woglac_generate(woglac_world* world, const woglac_export* what, int32_t x, int32_t y, int32_t z,
                              void* buffer, size_t capacity);

/// Compiles all kernels now, as for a loading screen, so that no later call stops to. `flags` may have WOGLAC_BARE, and
/// any `step` above 1 stands for them all. If `on_progress` is set, it is called after each kernel, on this thread, and
/// returns whether to go on. Several threads that call this at once share the work.
woglac_status woglac_compile_kernels(woglac_world* world, uint32_t step, uint64_t flags,
                                     bool (*on_progress)(void* context, size_t done, size_t total), void* context);

// The whole world

enum {
    WOGLAC_BARE = 1,   ///< Every spawn is block.undefined, so that far terrain does not pay for structures.
    WOGLAC_COMPACT = 2 ///< A chunk whose records are all equal is given as that one record.
};

/// Writes the exact values of 16 x 16 x 16 blocks that lie `step` apart, a power of two from 1 to 4096. x, y and z are
/// rounded down to a multiple of 16 steps. It needs `chunk_bytes`, or with a step above 1 room for 256 records if the
/// export has one for each chunk column. `*size` is how much it wrote or, if the buffer is too small, what it needs.
woglac_status woglac_generate_coarse(woglac_world* world, const woglac_export* what, int32_t x, int32_t y, int32_t z,
                                     uint32_t step, uint64_t flags, void* buffer, size_t capacity, size_t* size);

/// The column that lies i steps along x and j along y is number i + 16 j.
typedef struct woglac_surface {
    int32_t heights[256]; ///< `z_low - 1` for a column without a block.
    uint16_t blocks[256]; ///< 0 for such a column.
} woglac_surface;

/// Finds the highest block that is neither air nor undefined in each of 16 x 16 columns, rounded as above. It looks at
/// every z from `z_low` to `z_high`, which are at most 65,536 apart. `flags` may have WOGLAC_BARE.
woglac_status woglac_find_surface(woglac_world* world, const woglac_export* what, int32_t x, int32_t y, int32_t z_low,
                                  int32_t z_high, uint32_t step, uint64_t flags, woglac_surface* surface);

/// Both corners are inside. It encloses the boxes of block statements; without any, `low` is above `high`.
typedef struct woglac_bounds {
    int32_t low[3], high[3];
} woglac_bounds;

typedef struct woglac_piece {
    const char* component;
    woglac_bounds bounds;
} woglac_piece;

typedef struct woglac_marker {
    const char* name;
    const char* component;
    int32_t position[3];
    const char* facing; ///< As in "x+", or null for a node without a side.
} woglac_marker;

/// May grow. It and its arrays last until the callback returns, and its strings as long as the world.
typedef struct woglac_structure {
    const char* rule;
    int32_t origin[3];
    woglac_bounds bounds;
    const woglac_piece* pieces;
    size_t piece_count;
    const woglac_marker* markers;
    size_t marker_count;
} woglac_structure;

/// Calls `visit`, on this thread, for each finished structure that starts in a rectangle of at most 4,096 blocks a
/// side, corners included: spawn by spawn, of those that the export reads, and each in painting order.
/// `visit` must return normally. It may use the world.
woglac_status woglac_list_structures(woglac_world* world, const woglac_export* what, int32_t x0, int32_t y0, int32_t x1,
                                     int32_t y1, void (*visit)(void* context, const woglac_structure* structure),
                                     void* context);

/// Sets `*json` to the object that the pipe gives for `getInfo`. It lasts as long as the world.
woglac_status woglac_get_info(woglac_world* world, const char** json);

// Games that exist

/// A block as a game stores it. May grow. It belongs to its game.
typedef struct woglac_state {
    const char* name;       ///< As in "default:tree" or "minecraft:oak_log".
    const char* properties; ///< As in "[param2=4]" or "[axis=x]", or empty.
} woglac_state;

typedef struct woglac_game woglac_game;

/// Sets `*game` to an export of blocks as "luanti" or "minecraft" would have them, or to null after a failure. `names`
/// is null or a table for `woglac export --names`. The game goes on working after its world is freed.
woglac_status woglac_game_open(woglac_world* world, const woglac_export* what, const char* name,
                               const woglac_source* names, woglac_game** game);

/// Accepts null.
void woglac_game_free(woglac_game* game);

/// Air is first. Null past the last.
const woglac_state* woglac_game_state_at(const woglac_game* game, size_t index);

/// The table's warnings, and a line for each name that was guessed. It lasts as long as the game, and is never null.
const char* woglac_game_report(const woglac_game* game);

/// Writes the index of a state for each block of a box, with x fastest and z slowest. `capacity` counts indices.
woglac_status woglac_game_generate(woglac_game* game, const woglac_bounds* box, uint16_t* states, size_t capacity);

/// Sets `feet[0]` to `feet[2]` to where a new player should stand: if it can, on dry ground under the sky near the
/// middle of a box. That is at most 4,096 blocks tall, and all above it counts as air.
woglac_status woglac_game_find_spawn(woglac_game* game, const woglac_bounds* box, int32_t* feet);

// Stores

enum { WOGLAC_STORE_READ_ONLY = 1, WOGLAC_STORE_NO_BACKGROUND_SAVES = 2 };
enum { WOGLAC_REGENERATE_NONE = 0, WOGLAC_REGENERATE_STALE = 1, WOGLAC_REGENERATE_ALL = 2 };
enum {
    WOGLAC_COMPRESSION_DEFAULT = 0,
    WOGLAC_COMPRESSION_NONE = 1,
    WOGLAC_COMPRESSION_FAST = 2,
    WOGLAC_COMPRESSION_BEST = 3
};

/// May grow. Start from `{.size = sizeof(woglac_store_options)}`.
typedef struct woglac_store_options {
    size_t size;
    const char* path;      ///< A directory, which is made if need be.
    const char* dimension; ///< "overworld" by default.
    uint64_t flags;
    uint32_t regenerate;
    uint32_t compression;
} woglac_store_options;

typedef struct woglac_store woglac_store;

/// Sets `*store` to one dimension of an open store, or to null after a failure. A process may write to several
/// dimensions at once, each with its own world. They share saves and settings, and the first one's `compression` and
/// background saving.
woglac_status woglac_store_open(woglac_world* world, const woglac_store_options* options, woglac_store** store);

/// As `woglac_block_at`, and with WOGLAC_AUTO_MAPPING also the blocks that only stored chunks have. Those that
/// `woglac_store_map_block` has added come last.
const woglac_block* woglac_store_block_at(const woglac_store* store, size_t index);

/// Sets `*id` to a block's ID in this dimension, which is the lowest free one if it had none, until the store is
/// closed.
woglac_status woglac_store_map_block(woglac_store* store, const char* uid, uint16_t* id);

/// Loads a chunk, or else generates and keeps it. It succeeds even if the disk fails; `woglac_store_save` tells.
/// `*size` differs from `chunk_bytes` only for a chunk that was stored when the export had another `record_count`.
/// If that exceeds `capacity`, the call fails and `*size` is what it needs. Room for 4096 records is always enough.
woglac_status woglac_store_fetch(woglac_store* store, const woglac_export* what, int32_t x, int32_t y, int32_t z,
                                 void* buffer, size_t capacity, size_t* size);

/// Keeps an edited chunk, which no regeneration replaces. `size` is the export's `chunk_bytes`, what a fetch gave, or
/// that of one record to fill the chunk with.
woglac_status woglac_store_put(woglac_store* store, const woglac_export* what, int32_t x, int32_t y, int32_t z,
                               const void* records, size_t size);

/// Drops a chunk if it is there, edited or not, so that the next fetch generates it.
woglac_status woglac_store_remove(woglac_store* store, const woglac_export* what, int32_t x, int32_t y, int32_t z);

typedef enum woglac_provenance {
    WOGLAC_CHUNK_ABSENT = 0,
    WOGLAC_CHUNK_CURRENT = 1,
    WOGLAC_CHUNK_STALE = 2, ///< Another program made it.
    WOGLAC_CHUNK_IMPORTED = 3,
    WOGLAC_CHUNK_EDITED = 4
} woglac_provenance;

/// Tells where a stored chunk came from, and neither reads nor generates it.
woglac_status woglac_store_look_up(woglac_store* store, const woglac_export* what, int32_t x, int32_t y, int32_t z,
                                   woglac_provenance* provenance);

/// Counts the chunks of any dimension, or of all if that is null. It reads the index of each of their regions.
woglac_status woglac_store_count(woglac_store* store, const char* dimension, uint64_t* chunks, uint64_t* edited);

/// May grow. Start from `{.size = sizeof(woglac_settings)}`. Woglac keeps these for the game, and does not use them.
typedef struct woglac_settings {
    size_t size;
    const char* name; ///< At most 64 KiB. One that the store gives lasts until it is closed.
    int32_t spawn[3];
    bool time_cycle, weather_cycle, raining, thundering;
    int64_t time, rain_time, thunder_time, current_tick;
    int32_t game_mode;  ///< 0 to 3: survival, creative, adventure, spectator.
    int32_t difficulty; ///< 0 to 3: peaceful to hard.
} woglac_settings;

woglac_status woglac_store_get_settings(woglac_store* store, woglac_settings* settings);
woglac_status woglac_store_set_settings(woglac_store* store, const woglac_settings* settings);

/// `player` is 16 bytes, such as a UUID, and `position` is x, y and z. Setting a null position forgets the player.
woglac_status woglac_store_get_player_spawn(woglac_store* store, const uint8_t* player, int32_t* position, bool* found);
woglac_status woglac_store_set_player_spawn(woglac_store* store, const uint8_t* player, const int32_t* position);

/// Each dimension has up to 16 MiB for the game's own use. `*size` is how much there is, even if the buffer is too
/// small. A null buffer of no capacity only asks for that.
woglac_status woglac_store_get_user_data(woglac_store* store, void* buffer, size_t capacity, size_t* size);
woglac_status woglac_store_set_user_data(woglac_store* store, const void* data, size_t size);

/// Whether any dimension has a change that is not yet saved.
bool woglac_store_is_dirty(const woglac_store* store);

/// For all that is written from now on.
woglac_status woglac_store_set_compression(woglac_store* store, uint32_t compression);

/// How long the saving thread waits between saves; 5,000 at first. 0 ends that thread, and any other value starts it.
woglac_status woglac_store_set_save_interval(woglac_store* store, uint32_t milliseconds);

/// Wakes the saving thread, if there is one, and returns at once.
woglac_status woglac_store_save_soon(woglac_store* store);

/// Succeeds only if all that was fetched or changed so far is durable, or the store is read-only. It can be tried
/// again.
woglac_status woglac_store_save(woglac_store* store);

/// Saves, and then frees this dimension even if that failed. The last one unlocks the store. Accepts null.
/// In the child of a fork, this saves nothing, and is the only call that a writable store accepts.
woglac_status woglac_store_close(woglac_store* store);

#ifdef __ELF__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
