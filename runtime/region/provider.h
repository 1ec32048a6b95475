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
enum class Regenerate : u8 {
    None,
    /// Those that another program made. Imported chunks are spared.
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
    /// Told of each failed background save, which has no caller to throw to.
    std::function<void(const StoreError&)> onBackgroundError;

    /// Above this, `store` waits for a save. The background saver starts on its own at a sixteenth of it.
    std::size_t maxUnsavedBytes = 64 << 20;
    /// Regions kept open besides the dirty ones. Each takes a file descriptor and 64 KiB.
    std::size_t maxOpenRegions = 64;
    /// Null for the real one.
    FileSystem* files = nullptr;
};

struct LoadedChunk {
    /// 1, 256 or 4096, as it was stored.
    std::size_t count = 0;
    u32 version = 0;
    /// Set by `loadUnlessUniform` alone.
    std::optional<u16> onlyBlock;
};

struct ChunkVersion {
    u32 version = 0;
    bool imported = false;
    /// Made by a program other than the one in use.
    bool stale = false;
};

/// An open store. Every method is thread-safe, and unsaved changes are visible at once. A change is durable once a
/// `save` or `close` that began after it has succeeded. Whatever fails throws a `StoreError`: ReadOnly for a mutator in
/// read-only mode, and Io for a lack of memory too. docs/storage.md describes the files and the guarantees.
class Provider {
public:
    static std::unique_ptr<Provider> open(const std::string& path, OpenOptions options = {});
    /// Closes the store, and cannot tell if that fails.
    ~Provider();

    /// Finds or adds the version that later stores get, and sets the mapping that loads translate to.
    /// Loads also translate to `loadOnly`, which is no part of the version.
    u32 useProgram(const Sha256& fingerprint, i64 seed, const BlockMapping& mapping, const BlockMapping& loadOnly = {});
    /// Checks the name and creates nothing.
    LayerHandle layer(const LayerName& name);

    /// Decodes a chunk to the start of `values`, with its block IDs translated. Empty if the chunk is absent.
    /// After an error, the content of `values` is unspecified.
    std::optional<LoadedChunk> load(LayerHandle layer, ChunkPos pos, std::span<std::byte> values);
    /// Encodes 1, 256 or 4096 values on the calling thread, with the version of the program in use.
    /// If too much is unsaved and saving fails, throws that error and does not take the chunk.
    void store(LayerHandle layer, ChunkPos pos, std::span<const std::byte> values);
    /// `load` and `store` for the commonest chunk, 4096 equal blocks, without writing or reading them all.
    std::optional<LoadedChunk> loadUnlessUniform(LayerHandle layer, ChunkPos pos, std::span<std::byte> values);
    void storeUniform(LayerHandle layer, ChunkPos pos, u16 block);
    /// Returns whether there was such a chunk.
    bool remove(LayerHandle layer, ChunkPos pos);
    /// Empty if the chunk is absent. This and `needsGenerating` look at the index only.
    std::optional<ChunkVersion> versionOf(LayerHandle layer, ChunkPos pos);
    /// Whether the chunk is absent, or `OpenOptions::regenerate` wants it replaced.
    bool needsGenerating(LayerHandle layer, ChunkPos pos);

    /// For tools that move chunks about: block IDs are those of the chunk's own version, whatever the program.
    u32 addVersion(const WorldVersion& version);
    std::optional<LoadedChunk> loadUntranslated(LayerHandle layer, ChunkPos pos, std::span<std::byte> values);
    void storeWithVersion(LayerHandle layer, ChunkPos pos, std::span<const std::byte> values, u32 version);

    /// All lists are sorted. A dimension exists if it has a region, user data or extras; a layer if it has a region.
    std::vector<std::string> dimensions();
    std::vector<LayerName> layers();
    std::vector<RegionPos> regions(LayerHandle layer);
    RegionListing listRegion(LayerHandle layer, RegionPos pos);
    /// These three read every index that they concern, and fail if one is damaged.
    std::vector<ChunkPos> list(LayerHandle layer);
    u64 chunkCount();
    u64 dimensionChunkCount(const std::string& dimension);

    /// A failed save keeps its changes for the next try.
    void save();
    /// Stops the saver, saves and unlocks. Other calls then throw Closed. If the save fails, the changes and the
    /// lock are kept so that `close` can be tried again.
    void close();
    /// Saves, and replaces every region, recompressed at the current level. Damaged data is left as it is; a damaged
    /// index is reported after the other regions are done.
    void compact();

    void setCompressionLevel(CompressionLevel level);
    void setStreamingSaves(bool streaming);
    /// With an interval, the saver also runs that long after each of its saves.
    void enableBackgroundSaves(std::optional<std::chrono::milliseconds> interval = std::nullopt);
    void disableBackgroundSaves();
    /// Returns at once, and does nothing without the saver.
    void saveAsync();

    bool isDirty() const;
    bool isReadOnly() const;
    /// Empty if the latest save succeeded.
    std::optional<StoreError> lastSaveError() const;

    /// A copy of the version table, the settings, all player spawns and all user data.
    Manifest manifest();
    Settings settings();
    void saveSettings(const Settings& settings);
    std::optional<Int3> loadPlayerSpawn(const PlayerId& player);
    /// An empty position forgets the player.
    void savePlayerSpawn(const PlayerId& player, std::optional<Int3> spawn);
    Bytes userData(const std::string& dimension);
    void setUserData(const std::string& dimension, ByteView data);
    /// The bytes of the dimension's `extras.pile`, which pile/extras.h interprets.
    std::optional<Bytes> extras(const std::string& dimension);
    void setExtras(const std::string& dimension, Bytes file);

private:
    struct State;
    explicit Provider(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace woglac::region
