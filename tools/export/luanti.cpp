// A Luanti world. Its X, Y and Z are x, z and y, which keeps the world unmirrored, since Luanti is left-handed.

#include "tools/export/formats.h"
#include "tools/export/map_block.h"
#include "tools/export/outputs.h"
#include "tools/games/spawn.h"

#include <fmt/format.h>

#include <set>

namespace woglac::exporting {
namespace {

constexpr std::string_view kMod =
#include "luanti_mod.lua.inc"
    ;

constexpr std::string_view kWorldSettings = R"(gameid = minetest
backend = sqlite3
player_backend = sqlite3
auth_backend = sqlite3
mod_storage_backend = sqlite3
)";

constexpr std::string_view kMapSettings = R"(mg_name = singlenode
seed = 0
water_level = 0
[end_of_params]
)";

constexpr i64 kFarthestNode = 31007;
constexpr i32 kMapchunkSide = 80, kMapchunkCorner = -32;

/// The server generates a whole mapchunk if one block of it is missing, and that undoes the light. So whole mapchunks
/// are written, and enough air that no shadow or glow reaches past their sides.
Box mapchunksAround(const Box& area, i32 lift) {
    Box box{area.low - Int3{kChunkSide, kChunkSide, kChunkSide}, area.high + Int3{kChunkSide, kChunkSide, kChunkSide}};
    for (int axis = 0; axis < 3; ++axis) {
        const auto past = [&](i32 node) {
            const i32 offset = node + (axis == 2 ? lift : 0) - kMapchunkCorner;
            return (offset % kMapchunkSide + kMapchunkSide) % kMapchunkSide;
        };
        box.low[axis] -= past(box.low[axis]);
        box.high[axis] += kMapchunkSide - 1 - past(box.high[axis]);
    }
    return box;
}

i64 keyOf(Int3 origin, i32 lift) {
    return (i64{origin[1] / kChunkSide} * 4096 + (origin[2] + lift) / kChunkSide) * 4096 + origin[0] / kChunkSide;
}

void writeMap(Source& source, const games::Translation& translation, i32 lift, const std::filesystem::path& path) {
    // Newer servers make another table, but read this one too.
    BlobTable map(path, "CREATE TABLE blocks (pos INT PRIMARY KEY, data BLOB)", "INSERT INTO blocks VALUES (?, ?)");
    const Nodes nodes(translation.states());
    const Box box = mapchunksAround(source.area(), lift);
    // Each tile is lit with a margin, over the whole height. Wide ones waste less, and narrow ones need less memory.
    const auto height = static_cast<i32>(sideOf(box, 2));
    const i32 side = kChunkSide * (height > 640 ? 4 : 8);
    const Int3 margin{Light::kReach, Light::kReach, 1};

    source.forEachPart(Tiling(box, {side, side, height}, box.low), [&](Source::Reader& reader, const Box& tile) {
        const games::Volume volume =
            translation.read(reader.blocks, {tile.low - margin, tile.high + margin}, source.area());
        const Light light(volume, nodes.optics);
        MapBlockEncoder encoder(nodes);
        std::map<i64, Bytes> blobs;
        const Tiling chunks(tile, {kChunkSide, kChunkSide, kChunkSide});
        for (u64 index = 0; index < chunks.count(); ++index)
            blobs[keyOf(chunks[index].low, lift)] = encoder.encode(volume, light, chunks[index].low);
        return [&map, blobs = std::move(blobs)] {
            for (const auto& [key, blob] : blobs)
                map.insert(key, blob);
        };
    });
    map.commit();
}

/// A mod in the world's own folder does what the map cannot say.
void writeMod(const std::filesystem::path& folder, const games::Translation& translation, Int3 spawn, i32 floor) {
    std::set<std::string_view> containers;
    for (const games::State& state : translation.states())
        if (state.fact("holds") == "items")
            containers.insert(state.name);
    std::filesystem::create_directories(folder);
    PlainFile(folder / "mod.conf").append(bytesOf("name = woglac_export\n"));
    PlainFile(folder / "init.lua").append(bytesOf(kMod));
    PlainFile(folder / "area.conf")
        .append(bytesOf(fmt::format("spawn = ({},{},{})\nfloor = {}\ncontainers = {}\n", spawn[0], spawn[2], spawn[1],
                                    floor, fmt::join(containers, ","))));
}

} // namespace

void checkLuanti(const Box& area, i32 lift) {
    for (const auto [x, y, z] : {area.low, area.high})
        if (std::max({std::abs(i64{x}), std::abs(i64{y}), std::abs(i64{z} + lift)}) > kFarthestNode)
            throw std::runtime_error(
                fmt::format("{},{},{} would be the node ({}, {}, {}), and Luanti's world ends at ±{}", x, y, z, x,
                            i64{z} + lift, y, kFarthestNode));
    if (sideOf(area, 2) > games::kTallestSpawnSearch)
        throw std::runtime_error(fmt::format("the area is {} blocks tall, above the limit of {} for a Luanti world",
                                             sideOf(area, 2), games::kTallestSpawnSearch));
}

Int3 writeLuanti(Source& source, const games::Translation& translation, i32 lift, const Draft& draft) {
    writeMap(source, translation, lift, draft.path() / "map.sqlite");
    PlainFile(draft.path() / "world.mt").append(bytesOf(kWorldSettings));
    PlainFile(draft.path() / "map_meta.txt").append(bytesOf(kMapSettings));

    Int3 spawn{};
    source.withReader([&](Source::Reader& reader) { spawn = findSpawn(translation, reader.blocks, source.area()); });
    writeMod(draft.path() / "worldmods/woglac_export", translation, spawn + Int3{0, 0, lift},
             source.area().low[2] + lift);
    return spawn;
}

} // namespace woglac::exporting
