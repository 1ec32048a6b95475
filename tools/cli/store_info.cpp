#include "tools/cli/store_info.h"

#include "compiler/support/text.h"
#include "tools/cli/console.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace woglac::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string hexOf(const Sha256& fingerprint) { return fmt::format("{:02x}", fmt::join(fingerprint, "")); }

std::string chunksOf(u64 all, u64 edited) {
    return counted(all, "chunk") + (edited > 0 ? fmt::format(" ({} edited)", edited) : "");
}

std::string makerOf(const region::VersionInfo& version) {
    const std::string blocks = counted(version.mappedBlocks, "mapped block");
    if (version.maker == region::Maker::Editor)
        return "edited, " + blocks;
    return fmt::format("{}, {}, fingerprint {:.16}",
                       version.maker == region::Maker::Import ? "imported" : fmt::format("seed {}", version.seed),
                       blocks, hexOf(version.fingerprint));
}

Json triple(region::ChunkPos pos) { return {pos.x, pos.y, pos.z}; }

Json describe(const region::Settings& settings) {
    return {{"name", settings.name},
            {"spawn", settings.spawn},
            {"time", settings.time},
            {"rainTime", settings.rainTime},
            {"thunderTime", settings.thunderTime},
            {"currentTick", settings.currentTick},
            {"timeCycle", settings.timeCycle},
            {"weatherCycle", settings.weatherCycle},
            {"raining", settings.raining},
            {"thundering", settings.thundering},
            {"defaultGameMode", settings.defaultGameMode},
            {"difficulty", settings.difficulty}};
}

Json describe(const region::DimensionInfo& dimension) {
    return {{"name", dimension.name},
            {"chunks", dimension.chunks},
            {"editedChunks", dimension.editedChunks},
            {"userDataBytes", dimension.userDataBytes},
            {"extrasBytes", dimension.extrasBytes}};
}

Json describe(const region::LayerInfo& layer) {
    return {{"dimension", layer.name.dimension},
            {"name", layer.name.exportName},
            {"type", region::typeName(layer.name.type)},
            {"regions", layer.regions},
            {"chunks", layer.chunks},
            {"editedChunks", layer.editedChunks},
            {"bytes", layer.fileBytes},
            {"lowestChunk", layer.chunks > 0 ? triple(layer.lowest) : Json()},
            {"highestChunk", layer.chunks > 0 ? triple(layer.highest) : Json()}};
}

Json describe(const region::VersionInfo& version) {
    return {{"number", version.number},
            {"fingerprint", hexOf(version.fingerprint)},
            {"seed", version.seed},
            {"imported", version.maker == region::Maker::Import},
            {"edited", version.maker == region::Maker::Editor},
            {"mappedBlocks", version.mappedBlocks},
            {"chunks", version.chunks}};
}

Json describe(const region::Damage& damage) { return damage.error.what(); }

template <class Item>
Json describe(const std::vector<Item>& items) {
    Json list = Json::array();
    for (const Item& item : items)
        list.push_back(describe(item));
    return list;
}

} // namespace

std::string toText(const region::StoreInfo& info) {
    const Int3& spawn = info.settings.spawn;
    std::string text = fmt::format("{:?}: {} in {} bytes, spawn at {},{},{}, {}\n", info.settings.name,
                                   chunksOf(info.chunks, info.editedChunks), info.fileBytes, spawn[0], spawn[1],
                                   spawn[2], counted(info.playerSpawns, "player spawn"));
    for (const region::DimensionInfo& dimension : info.dimensions) {
        text += fmt::format("dimension {}: {}", dimension.name, chunksOf(dimension.chunks, dimension.editedChunks));
        if (dimension.userDataBytes > 0)
            text += fmt::format(", {} bytes of user data", dimension.userDataBytes);
        if (dimension.extrasBytes > 0)
            text += fmt::format(", {} bytes of Pile extras", dimension.extrasBytes);
        text += '\n';
        for (const auto& [name, regions, chunks, edits, bytes, low, high] : info.layers) {
            if (name.dimension != dimension.name)
                continue;
            text += fmt::format("  {}: {}, {} in {}, {} bytes", name.exportName, region::typeName(name.type),
                                chunksOf(chunks, edits), counted(regions, "region"), bytes);
            if (chunks > 0)
                text += fmt::format(", blocks {},{},{} to {},{},{}", low.x * 16, low.y * 16, low.z * 16,
                                    high.x * 16 + 15, high.y * 16 + 15, high.z * 16 + 15);
            text += '\n';
        }
    }
    for (const region::VersionInfo& version : info.versions)
        text += fmt::format("version {}: {}, {}\n", version.number, counted(version.chunks, "chunk"), makerOf(version));
    return text;
}

std::string toJson(const region::StoreInfo& info) {
    const Json whole{{"chunks", info.chunks},
                     {"editedChunks", info.editedChunks},
                     {"bytes", info.fileBytes},
                     {"dimensions", describe(info.dimensions)},
                     {"exports", describe(info.layers)},
                     {"versions", describe(info.versions)},
                     {"settings", describe(info.settings)},
                     {"playerSpawns", info.playerSpawns},
                     {"damage", describe(info.damage)}};
    // Paths and imported names need not be UTF-8.
    return whole.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace woglac::cli
