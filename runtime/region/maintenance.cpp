#include "runtime/region/maintenance.h"

#include "runtime/region/pile/extras.h"

#include <algorithm>

namespace woglac::region {
namespace {

pile::Extras extrasOf(Provider& store, const std::string& dimension) { return {store.extras(dimension), dimension}; }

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
    Merger(Provider& target, Provider& source, std::string_view path, MergeReport& report)
        : target_(target), source_(source), path_(path), report_(report), manifest_(source.manifest()) {}

    void run() {
        for (const WorldVersion& version : manifest_.versions)
            versions_.push_back(target_.addVersion(version));
        mergeSettings();
        mergeSpawns();
        for (const std::string& dimension : source_.dimensions()) {
            mergeUserData(dimension);
            mergeExtras(dimension);
        }
        forEachRegion(source_, report_.damage,
                      [&](const LayerName& name, LayerHandle from, const RegionListing& region) {
                          const LayerHandle to = target_.layer(name);
                          for (const ChunkListing& chunk : region.chunks)
                              mergeChunk(name, from, to, chunk.pos);
                          target_.save();
                      });
    }

private:
    void conflict(std::string_view what) {
        report_.conflicts.push_back(
            fmt::format("{}: not taken, because it differs from earlier data: {}", path_, what));
    }

    void mergeSettings() {
        const Settings kept = target_.settings();
        if (manifest_.settings == kept || manifest_.settings == Settings())
            return;
        if (kept == Settings())
            target_.saveSettings(manifest_.settings);
        else
            conflict("the settings");
    }

    void mergeSpawns() {
        std::size_t differing = 0;
        for (const auto& [player, spawn] : manifest_.playerSpawns) {
            if (const std::optional<Int3> kept = target_.loadPlayerSpawn(player))
                differing += *kept != spawn;
            else
                target_.savePlayerSpawn(player, spawn);
        }
        if (differing > 0)
            conflict(fmt::format("{} of the player spawns", differing));
    }

    void mergeUserData(const std::string& dimension) {
        const auto data = manifest_.userData.find(dimension);
        if (data == manifest_.userData.end())
            return;
        const Bytes kept = target_.userData(dimension);
        if (kept.empty())
            target_.setUserData(dimension, data->second);
        else if (kept != data->second)
            conflict(fmt::format("the user data of '{}'", dimension));
    }

    void mergeExtras(const std::string& dimension) {
        pile::Extras extras;
        try {
            extras = extrasOf(source_, dimension);
        } catch (const StoreError& error) {
            report_.damage.push_back({error.at(path_)});
            return;
        }
        if (!extras.range())
            return;
        pile::Extras kept = extrasOf(target_, dimension);
        if (const std::size_t differing = kept.absorb(extras))
            conflict(fmt::format("{} of the columns in the Pile extras of '{}'", differing, dimension));
        target_.setExtras(dimension, kept.encode());
    }

    /// The target's chunk, unless it is absent or damaged.
    std::optional<LoadedChunk> loadKept(LayerHandle layer, ChunkPos pos) {
        try {
            return target_.loadUntranslated(layer, pos, keptValues_);
        } catch (const StoreError& error) {
            if (error.code == ErrorCode::Io)
                throw;
            return std::nullopt;
        }
    }

    void mergeChunk(const LayerName& name, LayerHandle from, LayerHandle to, ChunkPos pos) {
        LoadedChunk chunk;
        try {
            chunk = source_.loadUntranslated(from, pos, values_).value();
        } catch (const StoreError& error) {
            report_.damage.push_back({error, name, pos});
            return;
        }
        const auto bytes = std::span(values_).first(chunk.count * valueSize(name.type));
        const u32 version = versions_[chunk.version - 1];

        const bool isEdit = manifest_.makerOf(chunk.version) == Maker::Editor;
        const std::optional<Provenance> there = target_.provenanceOf(to, pos);
        if (there && isEdit != (there == Provenance::Edited)) {
            ++report_.overruledChunks;
            if (!isEdit)
                return;
        } else if (const std::optional<LoadedChunk> kept = loadKept(to, pos)) {
            const bool identical = kept->version == version && kept->count == chunk.count &&
                                   std::memcmp(bytes.data(), keptValues_.data(), bytes.size()) == 0;
            ++(identical ? report_.identicalChunks : report_.conflictingChunks);
            return;
        }
        target_.storeWithVersion(to, pos, bytes, version);
        ++report_.copiedChunks;
    }

    Provider& target_;
    Provider& source_;
    std::string_view path_;
    MergeReport& report_;
    const Manifest manifest_;
    /// The target's number for each row of the source's version table.
    std::vector<u32> versions_;
    std::vector<std::byte> values_ = std::vector<std::byte>(kMaxChunkBytes);
    std::vector<std::byte> keptValues_ = values_;
};

} // namespace

void forEachRegion(Provider& store, std::vector<Damage>& damage, const RegionVisitor& visit,
                   const std::optional<std::string>& dimension) {
    for (const LayerName& name : store.layers()) {
        if (dimension && name.dimension != *dimension)
            continue;
        const LayerHandle layer = store.layer(name);
        for (const RegionPos pos : store.regions(layer)) {
            RegionListing listing;
            try {
                listing = store.listRegion(layer, pos);
            } catch (const StoreError& error) {
                damage.push_back({error, name});
                continue;
            }
            visit(name, layer, listing);
        }
    }
}

StoreInfo describeStore(Provider& store) {
    StoreInfo info;
    Manifest manifest = store.manifest();
    std::map<std::string, ChunkCounts> byDimension;
    std::map<u32, u64> chunksByVersion;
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
        const u64 edits = countEdits(region, manifest);
        layer.editedChunks += edits;
        byDimension[name.dimension].all += region.chunks.size();
        byDimension[name.dimension].edited += edits;
        info.editedChunks += edits;
        info.chunks += region.chunks.size();
        info.fileBytes += region.fileSize;
    });

    for (const std::string& name : store.dimensions())
        info.dimensions.push_back({name, byDimension[name].all, byDimension[name].edited,
                                   manifest.userData[name].size(), store.extras(name).value_or(Bytes()).size()});
    for (const WorldVersion& row : manifest.versions) {
        const auto number = static_cast<u32>(info.versions.size() + 1);
        info.versions.push_back(
            {number, row.fingerprint, row.seed, row.maker, row.blocks.size(), chunksByVersion[number]});
    }
    info.settings = manifest.settings;
    info.playerSpawns = manifest.playerSpawns.size();
    return info;
}

VerifyReport verifyStore(Provider& store) {
    VerifyReport report;
    std::vector<std::byte> values(kMaxChunkBytes);
    forEachRegion(store, report.damage, [&](const LayerName& name, LayerHandle layer, const RegionListing& region) {
        ++report.regions;
        report.chunks += region.chunks.size();
        for (const ChunkListing& chunk : region.chunks) {
            try {
                store.loadUntranslated(layer, chunk.pos, values);
            } catch (const StoreError& error) {
                report.damage.push_back({error, name, chunk.pos});
            }
        }
    });
    for (const std::string& dimension : store.dimensions()) {
        try {
            extrasOf(store, dimension);
        } catch (const StoreError& error) {
            report.damage.push_back({error});
        }
    }
    return report;
}

MergeReport mergeStores(Provider& target, std::span<const std::string> inputPaths, FileSystem* files) {
    // Inputs are open one at a time, as there may be more shards than file descriptors.
    const OpenOptions options{.readOnly = true, .mustExist = true, .files = files};
    for (const std::string& path : inputPaths)
        Provider::open(path, options);
    MergeReport report;
    for (const std::string& path : inputPaths)
        Merger(target, *Provider::open(path, options), path, report).run();
    target.save();
    return report;
}

} // namespace woglac::region
