#pragma once

#include "runtime/engine/cache.h"
#include "runtime/engine/tile.h"
#include "runtime/structures/grove.h"

#include <unordered_map>

namespace woglac::engine {

class Worker;

struct SpawnSite {
    u32 rule;
    Int3 origin;
};

structures::Spawning spawningOf(Worker& worker, const ir::Field& spawn);
/// Where a spawn's structures start in one chunk column, in painting order.
std::vector<SpawnSite> sitesIn(Worker& worker, const ir::Field& spawn, Int3 column);

/// Computes one worker's tiles of spawns: finds or grows the structures near a chunk, and paints or measures them.
class Spawner {
public:
    explicit Spawner(Worker& worker);

    /// The tile without blocks, if the chunk is known to be one.
    const std::byte* blankAt(ir::FieldId field, Int3 origin) const;
    const std::byte* paint(ir::FieldId field, Int3 origin, const Allocator& allocate);
    /// A tile of `ir::Areas`.
    const std::byte* measure(const ir::Field& field, Int3 origin, const Allocator& allocate);

private:
    /// The strokes that meet one chunk column, in painting order. Its chunks are usually wanted one after another.
    struct Shaft {
        std::optional<Int3> origin;
        std::vector<std::shared_ptr<const void>> groves;
        std::vector<const structures::Stroke*> strokes;
        i32 lowest = 0, highest = 0;
        /// Its groves are too large to hold all at once, so there is no list, and each chunk goes through them again.
        bool isStreamed = false;

        bool holds(Int3 chunk) const { return origin && (*origin)[0] == chunk[0] && (*origin)[1] == chunk[1]; }
        bool misses(Int3 chunk) const { return chunk[2] + 15 < lowest || chunk[2] > highest; }
    };

    /// A structure's expressions may read another spawn but never its own, so each has its own state.
    struct Source {
        Source(Worker& worker, const ir::Field& field);

        structures::Spawning spawning;
        /// A bit for each column that is known to start nothing, by its y and its x / 64. Most of a large radius is
        /// such.
        std::unordered_map<u64, u64> emptyColumns;
        const std::byte* blank = nullptr;
        Shaft shaft;
        structures::Search search;
    };

    Source& sourceOf(ir::FieldId field);
    /// Calls `visit` with the grove of each column in reach of this one that has any structure, in painting order.
    /// Without `waits`, it passes over those that another worker is growing.
    void forEachGrove(ir::FieldId field, Source& source, Int3 column, bool waits,
                      const std::function<void(const Cached&)>& visit);
    /// Calls `visit(grove, stroke)` for each stroke that meets a box within one chunk column, in painting order.
    template <class Visit>
    void forEachStroke(ir::FieldId field, Source& source, const Box& box, Visit visit);
    void collect(ir::FieldId field, Source& source, Int3 column);
    Cached grow(ir::FieldId field, Source& source, Int3 column);

    Worker& worker_;
    IdVector<ir::FieldId, std::unique_ptr<Source>> sources_;
};

} // namespace woglac::engine
