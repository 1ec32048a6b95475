#pragma once

#include "runtime/region/chunk.h"
#include "runtime/region/compression.h"
#include "runtime/region/manifest.h"
#include "runtime/region/program.h"

#include <chrono>
#include <memory>
#include <optional>

namespace woglac::region {

class FileSystem;
struct Layer;

/// Stands for a LayerName in calls that run once a chunk. Valid for the life of the provider that gave it.
using LayerHandle = const Layer*;

struct OpenOptions {
    CompressionLevel level = CompressionLevel::Default;
    bool readOnly = false;
    /// Refuses a missing directory, instead of creating it or seeing it as empty.
    bool mustExist = false;

    /// Told of each failed background save, which has no caller to throw to. It must not call the provider.
    std::function<void(const StoreError&)> onBackgroundError;

    /// Above this, `store` waits for a save. The background saver starts on its own at a sixteenth of it.
    std::size_t maxUnsavedBytes = 64 << 20;
    /// Regions kept open besides the dirty ones. Each takes a file descriptor and 64 KiB. All regions together
    /// take at most three eighths of the descriptors that the process may have.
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

struct ChunkCounts {
    u64 all = 0, edited = 0;
};

/// An open store. Every method is thread-safe, and unsaved changes are visible at once. A change is durable once a
/// `save` or `close` that began after it has succeeded. Whatever fails throws a `StoreError`: ReadOnly for a mutator in
/// read-only mode, and Io for a lack of memory too. In the child of a fork, a writer throws Closed. docs/storage.md
/// describes the files and the guarantees.
class Provider {
public:
    static std::unique_ptr<Provider> open(const std::string& path, OpenOptions options = {});
    /// Closes the store, and cannot tell if that fails.
    ~Provider();

    /// Finds or adds the version that a dimension's later stores get, and sets the mapping that its loads translate to.
    u32 useProgram(const std::string& dimension, Program program);
    void leaveProgram(const std::string& dimension);
    /// The block's ID in a dimension's loads and edits, which is the lowest free one if it had none.
    u16 mapBlock(const std::string& dimension, const std::string& uid);
    /// Checks the name and creates nothing.
    LayerHandle layer(const LayerName& name);

    /// Decodes a chunk to the start of `values`, with its block IDs translated. Empty if the chunk is absent.
    /// After an error, the content of `values` is unspecified.
    std::optional<LoadedChunk> load(LayerHandle layer, ChunkPos pos, std::span<std::byte> values);
    /// Encodes 1, 256 or 4096 values on the calling thread, with the version of the program in use. An
    /// edited chunk stays as it is.
    /// If too much is unsaved and saving fails, throws that error and does not take the chunk.
    void store(LayerHandle layer, ChunkPos pos, std::span<const std::byte> values);
    /// `load` and `store` for the commonest chunk, 4096 equal blocks, without writing or reading them all.
    std::optional<LoadedChunk> loadUnlessUniform(LayerHandle layer, ChunkPos pos, std::span<std::byte> values);
    void storeUniform(LayerHandle layer, ChunkPos pos, u16 block);
    /// As `store`, for a chunk that no program made, and that only another edit or a removal can replace.
    void edit(LayerHandle layer, ChunkPos pos, std::span<const std::byte> values);
    /// Returns whether there was such a chunk.
    bool remove(LayerHandle layer, ChunkPos pos);
    /// Empty if the chunk is absent. This and `needsGenerating` look at the index only.
    std::optional<Provenance> provenanceOf(LayerHandle layer, ChunkPos pos);
    /// Whether the chunk is absent, or `Program::regenerate` wants it replaced.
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
    /// Both read every index that they concern, and fail if one is damaged.
    std::vector<ChunkPos> list(LayerHandle layer);
    /// Of one dimension, or of all.
    ChunkCounts countChunks(const std::optional<std::string>& dimension = std::nullopt);

    /// Also makes durable what was only loaded. A failed save keeps its changes for the next try.
    void save();
    /// The same, but writes each changed region anew without gaps, and deletes it if it is empty.
    void saveAndShrink();
    /// Stops the saver, saves and unlocks. Other calls then throw Closed. If the save fails, the changes and the
    /// lock are kept so that `close` can be tried again. In the child of a fork it only lets go of the lock's copy.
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
