#pragma once

#include "runtime/region/provider.h"

/// Jobs over a whole store. Each goes a region at a time, so its memory does not grow with the world.
namespace woglac::region {

/// A chunk, a region's index or a dimension's extras that cannot be read.
struct Damage {
    /// Its message names the file, and the chunk if there is one.
    StoreError error;
    std::optional<LayerName> layer;
    std::optional<ChunkPos> chunk;
};

using RegionVisitor = std::function<void(const LayerName&, LayerHandle, const RegionListing&)>;

/// Visits the regions that open, layer by layer, of one dimension or of all. It adds the others to `damage`.
void forEachRegion(Provider& store, std::vector<Damage>& damage, const RegionVisitor& visit,
                   const std::optional<std::string>& dimension = std::nullopt);

struct LayerInfo {
    LayerName name;
    u64 regions = 0;
    u64 chunks = 0, editedChunks = 0;
    u64 fileBytes = 0;
    /// The corners of the smallest box around the chunks, if there are any.
    ChunkPos lowest, highest;
};

struct DimensionInfo {
    std::string name;
    u64 chunks = 0, editedChunks = 0;
    u64 userDataBytes = 0;
    u64 extrasBytes = 0;
};

struct VersionInfo {
    u32 number = 0;
    Sha256 fingerprint{};
    i64 seed = 0;
    Maker maker = Maker::Program;
    u64 mappedBlocks = 0;
    u64 chunks = 0;
};

struct StoreInfo {
    u64 chunks = 0, editedChunks = 0;
    /// The size of all region files.
    u64 fileBytes = 0;
    std::vector<DimensionInfo> dimensions;
    std::vector<LayerInfo> layers;
    std::vector<VersionInfo> versions;
    Settings settings;
    u64 playerSpawns = 0;
    /// Regions whose index cannot be read. Their chunks are not counted.
    std::vector<Damage> damage;
};

/// Reads the indexes, and no chunk.
StoreInfo describeStore(Provider& store);

struct VerifyReport {
    u64 regions = 0;
    /// Damaged ones included.
    u64 chunks = 0;
    std::vector<Damage> damage;
};

/// Decodes every chunk and all extras.
VerifyReport verifyStore(Provider& store);

struct MergeReport {
    u64 copiedChunks = 0;
    /// Chunks that the target already had, with the same version and values.
    u64 identicalChunks = 0;
    /// Chunks that the target already had, with another version or other values.
    u64 conflictingChunks = 0;
    /// Chunks that gave way to an edited one, be it the target's or an input's.
    u64 overruledChunks = 0;
    /// One line for each input's settings, spawns, user data or extras that lost to different ones.
    std::vector<std::string> conflicts;
    /// What could not be read from the inputs, and was left out.
    std::vector<Damage> damage;
};

/// Copies the input stores into `target` and saves it. Equal versions become one, and every chunk keeps its own. In a
/// conflict an edit wins, and otherwise the first to arrive: the target's own data, then the inputs' in order. Default
/// settings and damaged chunks give way. Nothing is changed unless every input opens.
MergeReport mergeStores(Provider& target, std::span<const std::string> inputPaths, FileSystem* files = nullptr);

} // namespace woglac::region
