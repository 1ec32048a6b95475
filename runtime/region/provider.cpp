#include "runtime/region/provider.h"

#include "compiler/support/per_thread.h"
#include "runtime/region/dimension.h"
#include "runtime/region/write_back.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace woglac::region {
namespace {

enum class Loading : u8 { Untranslated, Translated, UnlessUniform };

} // namespace

struct Provider::State {
    State(const std::string& path, OpenOptions openOptions)
        : options(std::move(openOptions)),
          directory(*options.files, path, options.readOnly ? Access::Read : Access::Write), catalog(directory),
          cache(directory, std::min(options.maxOpenRegions, options.files->mostOpenFiles() / 8)),
          writeBack(options, directory, catalog, cache) {}

    bool isForked() const { return platform::processId() != process; }

    /// Runs a public call. `close` waits for the calls under way, so none can act on a store that is unlocked.
    template <class Body>
    auto call(const Body& body) {
        return withOutOfMemoryAsIo([&] {
            if (isForked() && !options.readOnly)
                fail(ErrorCode::Closed, "{}: the store belongs to the process that opened it, and this is its child",
                     directory.root);
            const std::shared_lock lock(gate);
            if (closed)
                fail(ErrorCode::Closed, "{}: the store is closed", directory.root);
            return body();
        });
    }

    template <class Body>
    auto mutate(const Body& body) {
        return call([&] {
            if (options.readOnly)
                fail(ErrorCode::ReadOnly, "{}: the store is open read-only", directory.root);
            return body();
        });
    }

    Dimension& dimension(const std::string& name) {
        checkDimensionName(name);
        const std::lock_guard lock(namesMutex);
        return dimensionsByName.try_emplace(name, catalog, directory.root).first->second;
    }

    const Layer& layer(const LayerName& name) {
        const Layer made{name, directory.layerPath(name), dimension(name.dimension)};
        const std::lock_guard lock(namesMutex);
        if (options.files->ignoresCase() && !layersByPath.contains(made.path))
            refuseTwin(made);
        return layersByPath.try_emplace(made.path, made).first->second;
    }

    /// Two exports would share one directory, and each would get the other's chunks.
    void refuseTwin(const Layer& made) {
        std::vector<LayerName> others = directory.layers();
        for (const auto& [path, known] : layersByPath)
            others.push_back(known.name);
        for (const LayerName& other : others)
            if (const std::string path = directory.layerPath(other);
                path != made.path && boost::iequals(path, made.path))
                fail(ErrorCode::InvalidArgument,
                     "{}: the exports '{}' and '{}' differ only in their capitals, which this system ignores; rename "
                     "one",
                     directory.root, other.exportName, made.name.exportName);
    }

    std::optional<u32> versionOf(const Layer& layer, ChunkPos pos) {
        return cache.get(layer, regionOf(pos))->find(slotOf(pos), nullptr);
    }

    std::optional<LoadedChunk> load(const Layer& layer, ChunkPos pos, std::span<std::byte> values, Loading how) {
        static const PaletteFilter kUntranslated;
        Bytes& record = perThread<Bytes>();
        const std::shared_ptr<OpenRegion> region = cache.get(layer, regionOf(pos));
        try {
            const std::optional<u32> version = region->find(slotOf(pos), &record);
            if (!version)
                return std::nullopt;
            if (!catalog.hasVersion(*version))
                fail(ErrorCode::Malformed, "version {} is not in the manifest", *version);
            const ValueType type = layer.name.type;
            const auto filter = how == Loading::Untranslated
                                    ? nullptr
                                    : layer.dimension.translationFrom(*version, type == ValueType::Block);
            if (how == Loading::UnlessUniform && type == ValueType::Block) {
                if (std::optional<u16> block = decodeUniformRecord(record, {pos, *version})) {
                    if (filter)
                        (*filter)({&*block, 1});
                    return LoadedChunk{kChunkValues, *version, block};
                }
            }
            return LoadedChunk{decodeRecord(record, {pos, *version}, type, values, filter ? *filter : kUntranslated),
                               *version};
        } catch (const StoreError& error) {
            const std::string path = StoreDirectory::regionPath(layer.path, regionOf(pos));
            throw error.at(fmt::format("{}: chunk ({}, {}, {})", path, pos.x, pos.y, pos.z));
        }
    }

    Change changeOf(const Layer& layer, ChunkPos pos, std::span<const std::byte> values, u32 version) const {
        const CompressionLevel encodedAt = writeBack.level();
        return {slotOf(pos), encodedAt, version, encodeRecord({pos, version}, layer.name.type, values, encodedAt)};
    }

    /// An edit may have come while the chunk was being generated.
    void putGenerated(const Layer& layer, ChunkPos pos, Change change) {
        writeBack.put(layer, regionOf(pos), std::move(change),
                      [this](u32 version) { return catalog.makerOf(version) == Maker::Editor; });
        layer.dimension.noteGenerated(layer, pos);
    }

    // Unsaved regions are looked at before the disk, so that a save in between cannot hide one.

    std::vector<RegionPos> regions(const Layer& layer) {
        std::set<RegionPos> found;
        for (const auto& [key, region] : cache.dirtyRegions())
            if (key.first == &layer)
                found.insert(key.second);
        for (const RegionPos pos : directory.regions(layer.path))
            found.insert(pos);
        return {found.begin(), found.end()};
    }

    std::vector<const Layer*> layers() {
        std::set<const Layer*> found;
        for (const auto& [key, region] : cache.dirtyRegions())
            found.insert(key.first);
        for (const LayerName& name : directory.layers())
            if (const Layer& each = layer(name); !directory.regions(each.path).empty())
                found.insert(&each);
        std::vector<const Layer*> sorted(found.begin(), found.end());
        std::ranges::sort(sorted, {}, [](const Layer* each) { return std::tie(each->name.dimension, each->path); });
        return sorted;
    }

    const OpenOptions options;
    const u64 process = platform::processId();
    StoreDirectory directory;
    Catalog catalog;
    RegionCache cache;

    StripedMutex gate;
    std::atomic<bool> closed = false;

    std::mutex namesMutex;
    std::map<std::string, Dimension> dimensionsByName;
    std::map<std::string, Layer> layersByPath;

    /// Last, since its thread uses all the rest.
    WriteBack writeBack;
};

Provider::Provider(std::unique_ptr<State> state) : state_(std::move(state)) {}

Provider::~Provider() {
    try {
        close();
    } catch (const StoreError&) { // NOLINT(bugprone-empty-catch): whoever wants to know calls `close` first.
    }
    // The saver's thread is not there to be joined.
    if (state_->isForked())
        std::ignore = state_.release();
}

std::unique_ptr<Provider> Provider::open(const std::string& path, OpenOptions options) {
    return withOutOfMemoryAsIo([&] {
        if (!options.files)
            options.files = &hostFileSystem();
        if (options.mustExist && !options.files->exists(path))
            fail(ErrorCode::Io, "{}: there is no such store", path);
        return std::unique_ptr<Provider>(new Provider(std::make_unique<State>(path, std::move(options))));
    });
}

u32 Provider::useProgram(const std::string& dimension, Program program) {
    return state_->call([&] {
        const bool hasChunks =
            std::ranges::count(state_->layers(), dimension, [](const Layer* each) { return each->name.dimension; }) > 0;
        return state_->dimension(dimension).use(std::move(program), hasChunks);
    });
}

void Provider::leaveProgram(const std::string& dimension) {
    state_->call([&] { state_->dimension(dimension).leave(); });
}

u16 Provider::mapBlock(const std::string& dimension, const std::string& uid) {
    return state_->call([&] { return state_->dimension(dimension).mapBlock(uid); });
}

LayerHandle Provider::layer(const LayerName& name) {
    return state_->call([&] { return &state_->layer(name); });
}

std::optional<LoadedChunk> Provider::load(LayerHandle layer, ChunkPos pos, std::span<std::byte> values) {
    return state_->call([&] { return state_->load(*layer, pos, values, Loading::Translated); });
}

void Provider::store(LayerHandle layer, ChunkPos pos, std::span<const std::byte> values) {
    state_->mutate([&] {
        state_->putGenerated(*layer, pos, state_->changeOf(*layer, pos, values, layer->dimension.programVersion()));
    });
}

std::optional<LoadedChunk> Provider::loadUnlessUniform(LayerHandle layer, ChunkPos pos, std::span<std::byte> values) {
    return state_->call([&] { return state_->load(*layer, pos, values, Loading::UnlessUniform); });
}

void Provider::storeUniform(LayerHandle layer, ChunkPos pos, u16 block) {
    state_->mutate([&] {
        if (layer->name.type != ValueType::Block)
            fail(ErrorCode::InvalidArgument, "a layer of {} cannot hold blocks", typeName(layer->name.type));
        const u32 version = layer->dimension.programVersion();
        state_->putGenerated(
            *layer, pos, {slotOf(pos), state_->writeBack.level(), version, encodeUniformRecord({pos, version}, block)});
    });
}

void Provider::edit(LayerHandle layer, ChunkPos pos, std::span<const std::byte> values) {
    state_->mutate([&] {
        state_->writeBack.put(*layer, regionOf(pos),
                              state_->changeOf(*layer, pos, values, layer->dimension.editVersion()));
    });
}

bool Provider::remove(LayerHandle layer, ChunkPos pos) {
    return state_->mutate([&] {
        const bool exists = state_->versionOf(*layer, pos).has_value();
        if (exists)
            state_->writeBack.put(*layer, regionOf(pos), {slotOf(pos)});
        return exists;
    });
}

std::optional<Provenance> Provider::provenanceOf(LayerHandle layer, ChunkPos pos) {
    return state_->call([&] {
        const std::optional<u32> version = state_->versionOf(*layer, pos);
        return version ? std::optional(layer->dimension.provenanceOf(*version)) : std::nullopt;
    });
}

bool Provider::needsGenerating(LayerHandle layer, ChunkPos pos) {
    return state_->call([&] {
        const std::optional<u32> version = state_->versionOf(*layer, pos);
        return !version || layer->dimension.wantsRegenerated(*layer, pos, *version);
    });
}

u32 Provider::addVersion(const WorldVersion& version) {
    return state_->mutate([&] { return state_->catalog.addVersion(version).first; });
}

std::optional<LoadedChunk> Provider::loadUntranslated(LayerHandle layer, ChunkPos pos, std::span<std::byte> values) {
    return state_->call([&] { return state_->load(*layer, pos, values, Loading::Untranslated); });
}

void Provider::storeWithVersion(LayerHandle layer, ChunkPos pos, std::span<const std::byte> values, u32 version) {
    state_->mutate([&] {
        if (!state_->catalog.hasVersion(version))
            fail(ErrorCode::InvalidArgument, "version {} is not in the version table", version);
        state_->writeBack.put(*layer, regionOf(pos), state_->changeOf(*layer, pos, values, version));
    });
}

std::vector<std::string> Provider::dimensions() {
    return state_->call([&] {
        std::set<std::string> names = state_->catalog.dimensions();
        for (const Layer* each : state_->layers())
            names.insert(each->name.dimension);
        return std::vector(names.begin(), names.end());
    });
}

std::vector<LayerName> Provider::layers() {
    return state_->call([&] {
        std::vector<LayerName> names;
        for (const Layer* each : state_->layers())
            names.push_back(each->name);
        return names;
    });
}

std::vector<RegionPos> Provider::regions(LayerHandle layer) {
    return state_->call([&] { return state_->regions(*layer); });
}

RegionListing Provider::listRegion(LayerHandle layer, RegionPos pos) {
    return state_->call([&] { return state_->cache.get(*layer, pos)->list(); });
}

std::vector<ChunkPos> Provider::list(LayerHandle layer) {
    return state_->call([&] {
        std::vector<ChunkPos> positions;
        for (const RegionPos pos : state_->regions(*layer))
            for (const ChunkListing& chunk : state_->cache.get(*layer, pos)->list().chunks)
                positions.push_back(chunk.pos);
        std::ranges::sort(positions);
        return positions;
    });
}

ChunkCounts Provider::countChunks(const std::optional<std::string>& dimension) {
    return state_->call([&] {
        ChunkCounts counts;
        for (const Layer* each : state_->layers()) {
            for (const RegionPos pos :
                 !dimension || each->name.dimension == dimension ? state_->regions(*each) : std::vector<RegionPos>()) {
                const RegionListing region = state_->cache.get(*each, pos)->list();
                counts.all += region.chunks.size();
                counts.edited +=
                    state_->catalog.read([&](const Manifest& manifest) { return countEdits(region, manifest); });
            }
        }
        return counts;
    });
}

void Provider::save() {
    state_->call([&] { state_->writeBack.save(); });
}

void Provider::saveAndShrink() {
    state_->call([&] { state_->writeBack.save(Rewrite::Always); });
}

void Provider::close() {
    if (state_->isForked())
        return state_->directory.unlock();
    state_->closed = true;
    const std::unique_lock lock(state_->gate);
    state_->writeBack.background().stop();
    if (state_->directory.isLocked())
        state_->writeBack.save();
    state_->cache.clear();
    state_->directory.unlock();
}

void Provider::compact() {
    state_->mutate([&] {
        state_->writeBack.save();
        FirstError first;
        for (const Layer* each : state_->layers()) {
            for (const RegionPos pos : state_->regions(*each))
                first.attempt([&] { state_->writeBack.recompress(*each, pos); });
        }
        first.rethrow();
    });
}

void Provider::setCompressionLevel(CompressionLevel level) {
    state_->call([&] { state_->writeBack.setLevel(level); });
}

void Provider::setStreamingSaves(bool streaming) {
    state_->call([&] { state_->writeBack.setStreaming(streaming); });
}

void Provider::enableBackgroundSaves(std::optional<std::chrono::milliseconds> interval) {
    state_->call([&] {
        if (!state_->options.readOnly)
            state_->writeBack.background().start(interval);
    });
}

void Provider::disableBackgroundSaves() {
    state_->call([&] { state_->writeBack.background().stop(); });
}

void Provider::saveAsync() {
    state_->call([&] { state_->writeBack.background().request(); });
}

bool Provider::isDirty() const {
    return !isReadOnly() &&
           (state_->cache.backlog.regions > 0 || state_->catalog.isDirty() || state_->writeBack.lastError());
}

bool Provider::isReadOnly() const { return state_->options.readOnly; }

std::optional<StoreError> Provider::lastSaveError() const { return state_->writeBack.lastError(); }

Manifest Provider::manifest() {
    return state_->call([&] { return state_->catalog.read(std::identity()); });
}

Settings Provider::settings() {
    return state_->call([&] { return state_->catalog.read(std::mem_fn(&Manifest::settings)); });
}

void Provider::saveSettings(const Settings& settings) {
    state_->mutate([&] {
        if (!settings.inRange())
            fail(ErrorCode::InvalidArgument, "the game mode and the difficulty must be from 0 to 3");
        state_->catalog.edit([&](Manifest& manifest) { manifest.settings = settings; });
    });
}

std::optional<Int3> Provider::loadPlayerSpawn(const PlayerId& player) {
    return state_->call([&] {
        return state_->catalog.read([&](const Manifest& manifest) {
            const auto spawn = manifest.playerSpawns.find(player);
            return spawn == manifest.playerSpawns.end() ? std::nullopt : std::optional(spawn->second);
        });
    });
}

void Provider::savePlayerSpawn(const PlayerId& player, std::optional<Int3> spawn) {
    state_->mutate([&] {
        state_->catalog.edit([&](Manifest& manifest) {
            if (spawn)
                manifest.playerSpawns[player] = *spawn;
            else
                manifest.playerSpawns.erase(player);
        });
    });
}

Bytes Provider::userData(const std::string& dimension) {
    return state_->call([&] {
        return state_->catalog.read([&](const Manifest& manifest) {
            const auto data = manifest.userData.find(dimension);
            return data == manifest.userData.end() ? Bytes() : data->second;
        });
    });
}

void Provider::setUserData(const std::string& dimension, ByteView data) {
    state_->mutate([&] {
        checkDimensionName(dimension);
        if (data.size() > kMaxUserData)
            failTooLarge("bytes of user data", data.size(), kMaxUserData);
        state_->catalog.edit([&](Manifest& manifest) {
            if (data.empty())
                manifest.userData.erase(dimension);
            else
                manifest.userData[dimension].assign(data.begin(), data.end());
        });
    });
}

std::optional<Bytes> Provider::extras(const std::string& dimension) {
    return state_->call([&] { return state_->catalog.extras(dimension); });
}

void Provider::setExtras(const std::string& dimension, Bytes file) {
    state_->mutate([&] { state_->catalog.setExtras(dimension, std::move(file)); });
}

} // namespace woglac::region
