#include "runtime/region/maintenance.h"

#include "runtime/region/pile/extras.h"

#include <algorithm>

namespace woglac::region {
namespace {

using RegionVisitor = std::function<void(const LayerName&, LayerHandle, const RegionListing&)>;

/// Visits the regions that open, layer by layer, and adds the others to `damage`.
void forEachRegion(Provider& store, std::vector<Damage>& damage, const RegionVisitor& visit) {
    for (const LayerName& name : store.layers().value()) {
        const LayerHandle layer = store.layer(name).value();
        for (const RegionPos pos : store.regions(layer).value()) {
            const Result<RegionListing> listing = store.listRegion(layer, pos);
            if (listing.ok())
                visit(name, layer, listing.value());
            else
                damage.push_back({listing.error(), name});
        }
    }
}

Result<pile::Extras> extrasOf(Provider& store, const std::string& dimension) {
    return guarded([&] { return pile::Extras(store.extras(dimension).value(), dimension); });
}

void addChunk(LayerInfo& layer, ChunkPos pos) {
    if (layer.chunks++ == 0)
        layer.lowest = layer.highest = pos;
    for (const auto axis : {&ChunkPos::x, &ChunkPos::y, &ChunkPos::z}) {
        layer.lowest.*axis = std::min(layer.lowest.*axis, pos.*axis);
        layer.highest.*axis = std::max(layer.highest.*axis, pos.*axis);
    }
}

/// The merge of one input.
class Merger {
public:
    Merger(Provider& into, Provider& from, std::string_view fromPath, MergeReport& mergeReport)
        : target(into), source(from), path(fromPath), report(mergeReport), manifest(source.manifest().value()) {}

    void run() {
        for (const WorldVersion& version : manifest.versions)
            versions.push_back(target.addVersion(version).value());
        mergeSettings();
        mergeSpawns();
        for (const std::string& dimension : source.dimensions().value()) {
            mergeUserData(dimension);
            mergeExtras(dimension);
        }
        forEachRegion(source, report.damage, [&](const LayerName& name, LayerHandle from, const RegionListing& region) {
            const LayerHandle to = target.layer(name).value();
            for (const ChunkListing& chunk : region.chunks)
                mergeChunk(name, from, to, chunk.pos);
            target.save().check();
        });
    }

private:
    void conflict(std::string_view what) {
        report.conflicts.push_back(fmt::format("{}: not taken, because it differs from earlier data: {}", path, what));
    }

    void mergeSettings() {
        const Settings kept = target.settings().value();
        if (manifest.settings == kept || manifest.settings == Settings())
            return;
        if (kept == Settings())
            target.saveSettings(manifest.settings).check();
        else
            conflict("the settings");
    }

    void mergeSpawns() {
        size_t differing = 0;
        for (const auto& [player, spawn] : manifest.playerSpawns) {
            if (const std::optional<BlockPos> kept = target.loadPlayerSpawn(player).value())
                differing += *kept != spawn;
            else
                target.savePlayerSpawn(player, spawn).check();
        }
        if (differing > 0)
            conflict(fmt::format("{} of the player spawns", differing));
    }

    void mergeUserData(const std::string& dimension) {
        const auto data = manifest.userData.find(dimension);
        if (data == manifest.userData.end())
            return;
        const Bytes kept = target.userData(dimension).value();
        if (kept.empty())
            target.setUserData(dimension, data->second).check();
        else if (kept != data->second)
            conflict(fmt::format("the user data of '{}'", dimension));
    }

    void mergeExtras(const std::string& dimension) {
        const Result<pile::Extras> extras = extrasOf(source, dimension);
        if (!extras.ok())
            return report.damage.push_back({extras.error().at(path)});
        if (!extras.value().range())
            return;
        pile::Extras kept = extrasOf(target, dimension).value();
        if (const size_t differing = kept.absorb(extras.value()))
            conflict(fmt::format("{} of the columns in the Pile extras of '{}'", differing, dimension));
        target.setExtras(dimension, kept.encode()).check();
    }

    void mergeChunk(const LayerName& name, LayerHandle from, LayerHandle to, ChunkPos pos) {
        const auto loaded = source.loadPinned(from, pos, values);
        if (!loaded.ok())
            return report.damage.push_back({loaded.error(), name, pos});
        const LoadedChunk chunk = loaded.value().value();
        const auto bytes = std::span(values).first(chunk.count * valueSize(name.type));
        const uint32_t version = versions[chunk.version - 1];

        const auto kept = target.loadPinned(to, pos, keptValues);
        if (!kept.ok() && kept.error().code == ErrorCode::Io)
            kept.check();
        if (kept.ok() && kept.value()) {
            const bool identical = kept.value()->version == version && kept.value()->count == chunk.count &&
                                   std::memcmp(bytes.data(), keptValues.data(), bytes.size()) == 0;
            ++(identical ? report.identicalChunks : report.conflictingChunks);
            return;
        }
        target.storePinned(to, pos, bytes, version).check();
        ++report.copiedChunks;
    }

    Provider& target;
    Provider& source;
    std::string_view path;
    MergeReport& report;
    const Manifest manifest;
    /// The target's number for each row of the source's version table.
    std::vector<uint32_t> versions;
    std::vector<std::byte> values = std::vector<std::byte>(kMaxChunkBytes);
    std::vector<std::byte> keptValues = values;
};

} // namespace

Result<StoreInfo> describeStore(Provider& store) {
    return guarded([&] {
        StoreInfo info;
        std::map<std::string, uint64_t> chunksByDimension;
        std::map<uint32_t, uint64_t> chunksByVersion;
        forEachRegion(store, info.damage, [&](const LayerName& name, LayerHandle, const RegionListing& region) {
            if (info.layers.empty() || info.layers.back().name != name)
                info.layers.push_back({name});
            LayerInfo& layer = info.layers.back();
            ++layer.regions;
            layer.fileBytes += region.fileSize;
            for (const ChunkListing& chunk : region.chunks) {
                addChunk(layer, chunk.pos);
                ++chunksByVersion[chunk.version];
            }
            chunksByDimension[name.dimension] += region.chunks.size();
            info.chunks += region.chunks.size();
            info.fileBytes += region.fileSize;
        });

        Manifest manifest = store.manifest().value();
        for (const std::string& name : store.dimensions().value())
            info.dimensions.push_back({name, chunksByDimension[name], manifest.userData[name].size(),
                                       store.extras(name).value().value_or(Bytes()).size()});
        for (const WorldVersion& row : manifest.versions) {
            const auto number = uint32_t(info.versions.size() + 1);
            info.versions.push_back(
                {number, row.fingerprint, row.seed, row.imported, row.blocks.size(), chunksByVersion[number]});
        }
        info.settings = manifest.settings;
        info.playerSpawns = manifest.playerSpawns.size();
        return info;
    });
}

Result<VerifyReport> verifyStore(Provider& store) {
    return guarded([&] {
        VerifyReport report;
        std::vector<std::byte> values(kMaxChunkBytes);
        forEachRegion(store, report.damage, [&](const LayerName& name, LayerHandle layer, const RegionListing& region) {
            ++report.regions;
            report.chunks += region.chunks.size();
            for (const ChunkListing& chunk : region.chunks)
                if (const auto loaded = store.loadPinned(layer, chunk.pos, values); !loaded.ok())
                    report.damage.push_back({loaded.error(), name, chunk.pos});
        });
        for (const std::string& dimension : store.dimensions().value())
            if (const Result<pile::Extras> extras = extrasOf(store, dimension); !extras.ok())
                report.damage.push_back({extras.error()});
        return report;
    });
}

Result<MergeReport> mergeStores(Provider& target, std::span<const std::string> inputPaths, FileSystem* files) {
    return guarded([&] {
        // Inputs are open one at a time, as there may be more shards than file descriptors.
        const OpenOptions options{.readOnly = true, .mustExist = true, .files = files};
        for (const std::string& path : inputPaths)
            Provider::open(path, options).check();
        MergeReport report;
        for (const std::string& path : inputPaths)
            Merger(target, *Provider::open(path, options).value(), path, report).run();
        target.save().check();
        return report;
    });
}

} // namespace woglac::region
