#include "runtime/region/provider.h"

#include "runtime/region/background_saver.h"
#include "runtime/region/catalog.h"
#include "runtime/region/region_cache.h"

#include <algorithm>
#include <bitset>

namespace woglac::region {
namespace {

using Clock = std::chrono::steady_clock;

/// A dirty region cannot be evicted, and holds a file descriptor however small its changes are.
constexpr size_t kMaxDirtyRegions = 256;
/// After a failed save, only explicit saves try again before this has passed, so that a full disk does not slow
/// serving.
constexpr auto kRetryDelay = std::chrono::seconds(1);

enum class Loading : uint8_t { Pinned, Translated, UnlessUniform };

/// Keeps the first error of a job that goes on after one.
void keepFirstError(Status& first, Status next) {
    if (first.ok())
        first = std::move(next);
}

} // namespace

struct Provider::State {
    State(const std::string& path, OpenOptions openOptions)
        : options(std::move(openOptions)),
          directory(*options.files, path, options.readOnly ? Access::Read : Access::Write),
          catalog(directory, options.onWarning), cache(directory, options.maxOpenRegions), level(options.level),
          saver([this] { saveInBackground(); }) {}

    /// Runs a public call. `close` waits for the calls under way, so none can act on a store that is unlocked.
    template <typename Body>
    auto call(const Body& body) {
        return guarded([&] {
            const std::shared_lock lock(gate);
            if (closed)
                fail(ErrorCode::Closed, "{}: the store is closed", directory.root);
            return body();
        });
    }

    template <typename Body>
    auto mutate(const Body& body) {
        return call([&] {
            if (options.readOnly)
                fail(ErrorCode::ReadOnly, "{}: the store is open read-only", directory.root);
            return body();
        });
    }

    const Layer& layer(const LayerName& name) {
        const std::string path = directory.layerPath(name);
        const std::lock_guard lock(layerMutex);
        return layersByPath.try_emplace(path, Layer{name, path}).first->second;
    }

    std::optional<uint32_t> versionOf(const Layer& layer, ChunkPos pos) {
        return cache.get(layer, regionOf(pos))->find(slotOf(pos), nullptr);
    }

    std::optional<LoadedChunk> load(const Layer& layer, ChunkPos pos, std::span<std::byte> values, Loading how) {
        static const PaletteFilter kUntranslated;
        thread_local Bytes record;
        const bool translate = how != Loading::Pinned;
        const std::shared_ptr<OpenRegion> region = cache.get(layer, regionOf(pos));
        try {
            const std::optional<uint32_t> version = region->find(slotOf(pos), &record);
            if (!version)
                return std::nullopt;
            if (!catalog.hasVersion(*version))
                fail(ErrorCode::Malformed, "version {} is not in the manifest", *version);
            if (translate && options.regenerate == Regenerate::None && catalog.isStale(*version))
                catalog.warnOfSeams();
            const ValueType type = layer.name.type;
            const auto filter = translate && type == ValueType::Block ? catalog.translationFrom(*version) : nullptr;
            if (how == Loading::UnlessUniform && type == ValueType::Block) {
                if (std::optional<uint16_t> block = decodeUniformRecord(record, {pos, *version})) {
                    if (filter)
                        (*filter)({&*block, 1});
                    return LoadedChunk{kChunkValues, *version, block};
                }
            }
            return LoadedChunk{
                decodeRecord(record, {pos, *version}, type, values, filter ? *filter : kUntranslated).value(),
                *version};
        } catch (const Failure& failure) {
            const std::string path = StoreDirectory::regionPath(layer.path, regionOf(pos));
            throw Failure(failure.error.at(fmt::format("{}: chunk ({}, {}, {})", path, pos.x, pos.y, pos.z)));
        }
    }

    uint32_t programVersion() const {
        const uint32_t version = catalog.currentVersion();
        if (version == 0)
            fail(ErrorCode::InvalidArgument, "a chunk cannot be stored before a program is in use");
        return version;
    }

    void store(const Layer& layer, ChunkPos pos, std::span<const std::byte> values, uint32_t version) {
        const CompressionLevel encodedAt = level;
        Bytes record = encodeRecord({pos, version}, layer.name.type, values, encodedAt).value();
        store(layer, pos, {slotOf(pos), encodedAt, version, std::move(record)});
    }

    void store(const Layer& layer, ChunkPos pos, Change change) {
        put(layer, regionOf(pos), std::move(change));
        if (options.regenerate == Regenerate::All) {
            const std::lock_guard lock(regeneratedMutex);
            regenerated[{&layer, regionOf(pos)}].set(slotOf(pos));
        }
    }

    bool wasRegenerated(const Layer& layer, ChunkPos pos) {
        const std::lock_guard lock(regeneratedMutex);
        const auto slots = regenerated.find({&layer, regionOf(pos)});
        return slots != regenerated.end() && slots->second.test(slotOf(pos));
    }

    void put(const Layer& layer, RegionPos pos, Change change) {
        const Backlog& backlog = cache.backlog;
        const auto isFull = [&] {
            return backlog.bytes > options.maxUnsavedBytes || backlog.regions > kMaxDirtyRegions;
        };
        if (isFull()) {
            const std::lock_guard lock(saveMutex);
            if (isFull() && failedRecently())
                throw Failure(*lastError());
            // One region that cannot be saved need not stop chunks once the others have made room.
            if (const Status saved = isFull() ? saveLocked() : Status(); isFull())
                saved.check();
        }
        cache.get(layer, pos)->put(std::move(change));
        // Saving early keeps memory flat, and the disk busy while chunks are still being generated.
        const bool isFilling = backlog.bytes > options.maxUnsavedBytes / 16 || backlog.regions > kMaxDirtyRegions / 2;
        if (isFilling && !savingInBackground && !failedRecently())
            saver.request();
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

    uint64_t countChunks(const std::string* dimension) {
        uint64_t count = 0;
        for (const Layer* each : layers())
            if (!dimension || each->name.dimension == *dimension)
                for (const RegionPos pos : regions(*each))
                    count += cache.get(*each, pos)->list().chunks.size();
        return count;
    }

    Status save() {
        const std::lock_guard lock(saveMutex);
        return saveLocked();
    }

    Status saveLocked() {
        if (options.readOnly)
            return {};
        Status status = guarded([&] {
            // Chunks are set aside first and written last, so that the manifest on disk knows all their versions.
            auto dirty = cache.dirtyRegions();
            for (const auto& each : dirty)
                each.second->snapshot();
            catalog.save();
            Status first;
            for (auto& each : dirty) {
                keepFirstError(first, guarded([&] { each.second->save({level, streaming}); }));
                each.second.reset();
            }
            first.check();
        });
        const std::lock_guard lock(errorMutex);
        saveError = status.ok() ? std::nullopt : std::optional(status.error());
        retryTime = status.ok() ? Clock::time_point() : Clock::now() + kRetryDelay;
        return status;
    }

    void saveInBackground() {
        savingInBackground = true;
        const Status status = save();
        savingInBackground = false;
        if (!status.ok() && options.onBackgroundError)
            options.onBackgroundError(status.error());
    }

    bool failedRecently() const {
        const Clock::time_point time = retryTime;
        return time != Clock::time_point() && Clock::now() < time;
    }

    std::optional<Error> lastError() const {
        const std::lock_guard lock(errorMutex);
        return saveError;
    }

    const OpenOptions options;
    StoreDirectory directory;
    Catalog catalog;
    RegionCache cache;
    std::atomic<CompressionLevel> level;
    std::atomic<bool> streaming = false;

    StripedMutex gate;
    std::atomic<bool> closed = false;

    std::mutex layerMutex;
    std::map<std::string, Layer> layersByPath;

    /// The chunks that this provider stored, kept for Regenerate::All only.
    std::mutex regeneratedMutex;
    std::map<RegionKey, std::bitset<kRegionSlots>> regenerated;

    /// Held for a whole save. Loads never take it, and stores only when too much is unsaved.
    std::mutex saveMutex;
    mutable std::mutex errorMutex;
    std::optional<Error> saveError;
    std::atomic<Clock::time_point> retryTime{};
    std::atomic<bool> savingInBackground = false;
    BackgroundSaver saver;
};

Provider::Provider(std::unique_ptr<State> opened) : state(std::move(opened)) {}

Provider::~Provider() { (void)close(); }

Result<std::unique_ptr<Provider>> Provider::open(const std::string& path, OpenOptions options) {
    return guarded([&] {
        if (!options.files)
            options.files = &posixFileSystem();
        if (options.mustExist && !options.files->exists(path))
            fail(ErrorCode::Io, "{}: there is no such store", path);
        return std::unique_ptr<Provider>(new Provider(std::make_unique<State>(path, std::move(options))));
    });
}

Result<uint32_t> Provider::useProgram(const Fingerprint& fingerprint, int64_t seed, const BlockMapping& mapping,
                                      const BlockMapping& loadOnly) {
    return state->call([&] {
        WorldVersion version{fingerprint, seed};
        for (const auto& [uid, id] : mapping)
            version.blocks.push_back({id, uid});
        return state->catalog.useProgram(version, loadOnly, state->options.regenerate == Regenerate::None);
    });
}

Result<LayerHandle> Provider::layer(const LayerName& name) {
    return state->call([&] { return &state->layer(name); });
}

Result<std::optional<LoadedChunk>> Provider::load(LayerHandle layer, ChunkPos pos, std::span<std::byte> values) {
    return state->call([&] { return state->load(*layer, pos, values, Loading::Translated); });
}

Status Provider::store(LayerHandle layer, ChunkPos pos, std::span<const std::byte> values) {
    return state->mutate([&] { state->store(*layer, pos, values, state->programVersion()); });
}

Result<std::optional<LoadedChunk>> Provider::loadUnlessUniform(LayerHandle layer, ChunkPos pos,
                                                               std::span<std::byte> values) {
    return state->call([&] { return state->load(*layer, pos, values, Loading::UnlessUniform); });
}

Status Provider::storeUniform(LayerHandle layer, ChunkPos pos, uint16_t block) {
    return state->mutate([&] {
        if (layer->name.type != ValueType::Block)
            fail(ErrorCode::InvalidArgument, "a layer of {} cannot hold blocks", typeName(layer->name.type));
        const uint32_t version = state->programVersion();
        state->store(*layer, pos, {slotOf(pos), state->level, version, encodeUniformRecord({pos, version}, block)});
    });
}

Result<bool> Provider::remove(LayerHandle layer, ChunkPos pos) {
    return state->mutate([&] {
        const bool exists = state->versionOf(*layer, pos).has_value();
        if (exists)
            state->put(*layer, regionOf(pos), {slotOf(pos)});
        return exists;
    });
}

Result<std::optional<ChunkVersion>> Provider::versionOf(LayerHandle layer, ChunkPos pos) {
    return state->call([&]() -> std::optional<ChunkVersion> {
        const std::optional<uint32_t> version = state->versionOf(*layer, pos);
        if (!version)
            return std::nullopt;
        return ChunkVersion{*version, state->catalog.isImported(*version), state->catalog.isStale(*version)};
    });
}

Result<bool> Provider::needsGenerating(LayerHandle layer, ChunkPos pos) {
    return state->call([&] {
        const std::optional<uint32_t> version = state->versionOf(*layer, pos);
        if (!version)
            return true;
        if (state->options.regenerate == Regenerate::All)
            return !state->wasRegenerated(*layer, pos);
        if (!state->catalog.isStale(*version))
            return false;
        if (state->options.regenerate == Regenerate::Stale)
            return true;
        state->catalog.warnOfSeams();
        return false;
    });
}

Result<uint32_t> Provider::addVersion(const WorldVersion& version) {
    return state->mutate([&] { return state->catalog.addVersion(version); });
}

Result<std::optional<LoadedChunk>> Provider::loadPinned(LayerHandle layer, ChunkPos pos, std::span<std::byte> values) {
    return state->call([&] { return state->load(*layer, pos, values, Loading::Pinned); });
}

Status Provider::storePinned(LayerHandle layer, ChunkPos pos, std::span<const std::byte> values, uint32_t version) {
    return state->mutate([&] {
        if (!state->catalog.hasVersion(version))
            fail(ErrorCode::InvalidArgument, "version {} is not in the version table", version);
        state->store(*layer, pos, values, version);
    });
}

Result<std::vector<std::string>> Provider::dimensions() {
    return state->call([&] {
        std::set<std::string> names = state->catalog.dimensions();
        for (const Layer* each : state->layers())
            names.insert(each->name.dimension);
        return std::vector(names.begin(), names.end());
    });
}

Result<std::vector<LayerName>> Provider::layers() {
    return state->call([&] {
        std::vector<LayerName> names;
        for (const Layer* each : state->layers())
            names.push_back(each->name);
        return names;
    });
}

Result<std::vector<RegionPos>> Provider::regions(LayerHandle layer) {
    return state->call([&] { return state->regions(*layer); });
}

Result<RegionListing> Provider::listRegion(LayerHandle layer, RegionPos pos) {
    return state->call([&] { return state->cache.get(*layer, pos)->list(); });
}

Result<std::vector<ChunkPos>> Provider::list(LayerHandle layer) {
    return state->call([&] {
        std::vector<ChunkPos> positions;
        for (const RegionPos pos : state->regions(*layer))
            for (const ChunkListing& chunk : state->cache.get(*layer, pos)->list().chunks)
                positions.push_back(chunk.pos);
        std::ranges::sort(positions);
        return positions;
    });
}

Result<uint64_t> Provider::chunkCount() {
    return state->call([&] { return state->countChunks(nullptr); });
}

Result<uint64_t> Provider::dimensionChunkCount(const std::string& dimension) {
    return state->call([&] { return state->countChunks(&dimension); });
}

Status Provider::save() {
    return state->call([&] { state->save().check(); });
}

Status Provider::close() {
    state->closed = true;
    const std::unique_lock lock(state->gate);
    state->saver.stop();
    Status status = state->save();
    if (status.ok()) {
        state->cache.clear();
        state->directory.unlock();
    }
    return status;
}

Status Provider::compact() {
    return state->mutate([&] {
        state->save().check();
        Status first;
        for (const Layer* each : state->layers()) {
            for (const RegionPos pos : state->regions(*each)) {
                const std::lock_guard lock(state->saveMutex);
                const WriteOptions options{state->level, state->streaming, true};
                keepFirstError(first, guarded([&] { state->cache.get(*each, pos)->save(options); }));
            }
        }
        first.check();
    });
}

Status Provider::setCompressionLevel(CompressionLevel level) {
    return state->call([&] { state->level = level; });
}

Status Provider::setStreamingSaves(bool streaming) {
    return state->call([&] { state->streaming = streaming; });
}

Status Provider::enableBackgroundSaves(std::optional<std::chrono::milliseconds> interval) {
    return state->call([&] {
        if (!state->options.readOnly)
            state->saver.start(interval);
    });
}

Status Provider::disableBackgroundSaves() {
    return state->call([&] { state->saver.stop(); });
}

Status Provider::saveAsync() {
    return state->call([&] { state->saver.request(); });
}

bool Provider::isDirty() const {
    return !isReadOnly() && (state->cache.backlog.regions > 0 || state->catalog.isDirty());
}

bool Provider::isReadOnly() const { return state->options.readOnly; }

std::optional<Error> Provider::lastSaveError() const { return state->lastError(); }

Result<Manifest> Provider::manifest() {
    return state->call([&] { return state->catalog.read(std::identity()); });
}

Result<Settings> Provider::settings() {
    return state->call([&] { return state->catalog.read(std::mem_fn(&Manifest::settings)); });
}

Status Provider::saveSettings(const Settings& settings) {
    return state->mutate([&] {
        if (!settings.inRange())
            fail(ErrorCode::InvalidArgument, "the game mode and the difficulty must be from 0 to 3");
        state->catalog.edit([&](Manifest& manifest) { manifest.settings = settings; });
    });
}

Result<std::optional<BlockPos>> Provider::loadPlayerSpawn(const PlayerId& player) {
    return state->call([&] {
        return state->catalog.read([&](const Manifest& manifest) {
            const auto spawn = manifest.playerSpawns.find(player);
            return spawn == manifest.playerSpawns.end() ? std::nullopt : std::optional(spawn->second);
        });
    });
}

Status Provider::savePlayerSpawn(const PlayerId& player, std::optional<BlockPos> spawn) {
    return state->mutate([&] {
        state->catalog.edit([&](Manifest& manifest) {
            if (spawn)
                manifest.playerSpawns[player] = *spawn;
            else
                manifest.playerSpawns.erase(player);
        });
    });
}

Result<Bytes> Provider::userData(const std::string& dimension) {
    return state->call([&] {
        return state->catalog.read([&](const Manifest& manifest) {
            const auto data = manifest.userData.find(dimension);
            return data == manifest.userData.end() ? Bytes() : data->second;
        });
    });
}

Status Provider::setUserData(const std::string& dimension, ByteView data) {
    return state->mutate([&] {
        checkDimensionName(dimension);
        if (data.size() > kMaxUserData)
            failTooLarge("bytes of user data", data.size(), kMaxUserData);
        state->catalog.edit([&](Manifest& manifest) {
            if (data.empty())
                manifest.userData.erase(dimension);
            else
                manifest.userData[dimension].assign(data.begin(), data.end());
        });
    });
}

Result<std::optional<Bytes>> Provider::extras(const std::string& dimension) {
    return state->call([&] { return state->catalog.extras(dimension); });
}

Status Provider::setExtras(const std::string& dimension, Bytes file) {
    return state->mutate([&] { state->catalog.setExtras(dimension, std::move(file)); });
}

} // namespace woglac::region
