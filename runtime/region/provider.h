#pragma once

#include "runtime/region/chunk.h"
#include "runtime/region/compression.h"
#include "runtime/region/manifest.h"

#include <chrono>
#include <memory>
#include <optional>

namespace woglac::region {

class FileSystem;
struct Layer;

/// Stands for a LayerName in calls that run once a chunk. Valid for the life of the provider that gave it.
using LayerHandle = const Layer*;

/// Which stored chunks `needsGenerating` wants made again.
enum class Regenerate : uint8_t {
    None,
    /// Those pinned to another program's version. Imported chunks are spared.
    Stale,
    /// Every one, until this provider has stored it.
    All,
};

struct OpenOptions {
    CompressionLevel level = CompressionLevel::Default;
    bool readOnly = false;
    /// Refuses a missing directory, instead of creating it or seeing it as empty.
    bool mustExist = false;
    Regenerate regenerate = Regenerate::None;

    /// Told once of possible seams and once of each block that is no longer mapped.
    /// Both callbacks can run on any thread, and must not call the provider.
    std::function<void(const std::string&)> onWarning;
    /// Told of each failed background save, which has no caller to return an error to.
    std::function<void(const Error&)> onBackgroundError;

    /// Above this, `store` waits for a save. The background saver starts on its own at a sixteenth of it.
    size_t maxUnsavedBytes = 64 << 20;
    /// Regions kept open besides the dirty ones. Each takes a file descriptor and 64 KiB.
    size_t maxOpenRegions = 64;
    /// Null for the real one.
    FileSystem* files = nullptr;
};

struct LoadedChunk {
    /// 1, 256 or 4096, as it was stored.
    size_t count = 0;
    uint32_t version = 0;
    /// Set by `loadUnlessUniform` alone.
    std::optional<uint16_t> onlyBlock;
};

struct ChunkVersion {
    uint32_t version = 0;
    bool imported = false;
    /// Made by a program other than the one in use.
    bool stale = false;
};

/// An open store. Every method is thread-safe, and unsaved changes are visible at once. A change is durable once a
/// `save` or `close` that began after it has succeeded. In read-only mode, mutators return ReadOnly.
/// docs/storage.md describes the files and the guarantees.
class Provider {
public:
    static Result<std::unique_ptr<Provider>> open(const std::string& path, OpenOptions options = {});
    /// Closes the store, and cannot tell if that fails.
    ~Provider();

    /// Finds or adds the version that pins later stores, and sets the mapping that loads translate to.
    /// Loads also translate to `loadOnly`, which is no part of the version.
    Result<uint32_t> useProgram(const Fingerprint& fingerprint, int64_t seed, const BlockMapping& mapping,
                                const BlockMapping& loadOnly = {});
    /// Checks the name and creates nothing.
    Result<LayerHandle> layer(const LayerName& name);

    /// Decodes a chunk to the start of `values`, with its block IDs translated. Empty if the chunk is absent.
    /// After an error, the content of `values` is unspecified.
    Result<std::optional<LoadedChunk>> load(LayerHandle layer, ChunkPos pos, std::span<std::byte> values);
    /// Encodes 1, 256 or 4096 values on the calling thread, pinned to the program in use.
    /// If too much is unsaved and saving fails, returns that error and does not take the chunk.
    Status store(LayerHandle layer, ChunkPos pos, std::span<const std::byte> values);
    /// `load` and `store` for the commonest chunk, 4096 equal blocks, without writing or reading them all.
    Result<std::optional<LoadedChunk>> loadUnlessUniform(LayerHandle layer, ChunkPos pos, std::span<std::byte> values);
    Status storeUniform(LayerHandle layer, ChunkPos pos, uint16_t block);
    /// Returns whether there was such a chunk.
    Result<bool> remove(LayerHandle layer, ChunkPos pos);
    /// Empty if the chunk is absent. This and `needsGenerating` look at the index only.
    Result<std::optional<ChunkVersion>> versionOf(LayerHandle layer, ChunkPos pos);
    /// Whether the chunk is absent, or `OpenOptions::regenerate` wants it replaced.
    Result<bool> needsGenerating(LayerHandle layer, ChunkPos pos);

    /// For tools that move chunks about: block IDs are those of the chunk's own version, whatever the program.
    Result<uint32_t> addVersion(const WorldVersion& version);
    Result<std::optional<LoadedChunk>> loadPinned(LayerHandle layer, ChunkPos pos, std::span<std::byte> values);
    Status storePinned(LayerHandle layer, ChunkPos pos, std::span<const std::byte> values, uint32_t version);

    /// All lists are sorted. A dimension exists if it has a region, user data or extras; a layer if it has a region.
    Result<std::vector<std::string>> dimensions();
    Result<std::vector<LayerName>> layers();
    Result<std::vector<RegionPos>> regions(LayerHandle layer);
    Result<RegionListing> listRegion(LayerHandle layer, RegionPos pos);
    /// These three read every index that they concern, and fail if one is damaged.
    Result<std::vector<ChunkPos>> list(LayerHandle layer);
    Result<uint64_t> chunkCount();
    Result<uint64_t> dimensionChunkCount(const std::string& dimension);

    /// A failed save keeps its changes for the next try.
    Status save();
    /// Stops the saver, saves and unlocks. Other calls then return Closed. If the save fails, the changes and the
    /// lock are kept so that `close` can be tried again.
    Status close();
    /// Saves, and replaces every region, recompressed at the current level. Damaged data is left as it is; a damaged
    /// index is reported after the other regions are done.
    Status compact();

    Status setCompressionLevel(CompressionLevel level);
    Status setStreamingSaves(bool streaming);
    /// With an interval, the saver also runs that long after each of its saves.
    Status enableBackgroundSaves(std::optional<std::chrono::milliseconds> interval = std::nullopt);
    Status disableBackgroundSaves();
    /// Returns at once, and does nothing without the saver.
    Status saveAsync();

    bool isDirty() const;
    bool isReadOnly() const;
    /// Empty if the latest save succeeded.
    std::optional<Error> lastSaveError() const;

    /// A copy of the version table, the settings, all player spawns and all user data.
    Result<Manifest> manifest();
    Result<Settings> settings();
    Status saveSettings(const Settings& settings);
    Result<std::optional<BlockPos>> loadPlayerSpawn(const PlayerId& player);
    /// An empty position forgets the player.
    Status savePlayerSpawn(const PlayerId& player, std::optional<BlockPos> spawn);
    Result<Bytes> userData(const std::string& dimension);
    Status setUserData(const std::string& dimension, ByteView data);
    /// The bytes of the dimension's `extras.pile`, which pile/extras.h interprets.
    Result<std::optional<Bytes>> extras(const std::string& dimension);
    Status setExtras(const std::string& dimension, Bytes file);

private:
    struct State;
    explicit Provider(std::unique_ptr<State> opened);

    std::unique_ptr<State> state;
};

} // namespace woglac::region
