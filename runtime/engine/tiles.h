#pragma once

#include "runtime/engine/biome_map.h"
#include "runtime/engine/local_cache.h"
#include "runtime/engine/spawner.h"

namespace woglac::engine {

using structures::Frame;

/// Finds or makes one worker's tiles. What it gives lasts until anything else is asked of the worker, unless it is
/// held.
class Tiles {
public:
    using Entry = LocalCache::Entry;

    explicit Tiles(Worker& worker);

    /// A field's tile that starts anywhere. Only a whole one may start off a chunk's corner.
    Entry& at(ir::FieldId field, Int3 start, const Frame* frame) {
        Entry* last = last_[field];
        const bool isSame = last != nullptr && last->key == CacheKey{field, start};
        return isSame ? *last : find(field, start, frame);
    }

    /// The tile's memory, in which at least these bricks have been computed.
    const std::byte* cells(Entry& tile, Bricks bricks = kAllBricks) {
        if ((bricks & ~tile.filled) != 0)
            fill(tile, bricks & ~tile.filled);
        return static_cast<const std::byte*>(tile.value.value.get());
    }

    /// Points to one channel's `ir::Summary`.
    const std::byte* summary(Entry& tile, u32 channel, bool refines);

    /// Some bricks of a tile that starts off a chunk's corner, in memory of its own.
    Cached window(ir::FieldId field, Int3 start, Bricks bricks, const Frame* frame);

    /// Computes a tile's channels into memory that the caller owns. If bounds prove one value for all of a 3D tile,
    /// gives that and writes nothing.
    std::optional<u32> compute(ir::FieldId field, Int3 origin, const Frame* frame, std::byte* channels);

    /// A 3D tile of one channel that has one value all over.
    const Cached& uniform(ir::FieldId field, u32 word);

    /// Anything else that workers share.
    const Cached& shared(const CacheKey& key, const std::function<Cached()>& make);

    /// Lets go of what was held for the last chunk's sake.
    void startChunk();

private:
    Entry& find(ir::FieldId field, Int3 start, const Frame* frame);
    Entry& add(const CacheKey& key, const Frame* frame);
    void resolveParam(ir::FieldId& field, const Frame*& frame) const;
    Cached make(ir::FieldId field, Int3 origin, const Frame* frame);
    Cached makeComputed(ir::FieldId field, Int3 origin, const Frame* frame);
    Cached makeExtreme(const ir::Field& field, Int3 origin, const Frame* frame);
    void bound(const ir::Computed& field, Int3 origin, const void* last, std::byte* verdicts);
    void fill(Entry& tile, Bricks bricks);

    Worker& worker_;
    const ir::Plan& plan_;
    LocalCache cache_;
    IdVector<ir::FieldId, Entry*> last_;
    std::map<std::pair<ir::FieldId, u32>, Cached> uniform_;

    /// Samples of samples reach one tile by exponentially many paths, so it must not be evicted between them.
    /// What is fetched deep inside other fetches is therefore held until the next chunk is asked for.
    std::vector<LocalCache::Hold> deep_;
    std::size_t deepBytes_ = 0, depth_ = 0;

    BiomeMapper biomes_;
    Spawner spawner_;
};

} // namespace woglac::engine
