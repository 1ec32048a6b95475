#pragma once

#include "runtime/engine/biome_map.h"
#include "runtime/engine/columns.h"
#include "runtime/engine/scattered_biomes.h"
#include "runtime/engine/seamless_discs.h"
#include "runtime/engine/spawner.h"

namespace woglac::engine {

using structures::Frame;

/// Finds or makes one worker's tiles. It must be asked within a `Columns::Scope`, and what it gives lasts as long.
class Tiles {
public:
    explicit Tiles(Worker& worker);

    Columns& columns() { return columns_; }
    ScatteredBiomes& scatteredBiomes() { return scatteredBiomes_; }

    /// That of all coarse tiles from now on.
    void setStep(Int3 step);
    Int3 step() const { return step_; }

    /// Whether the caller is to read few of a chunk's bricks. Then no 3D tile is completed for an exact summary.
    void setReadsLittle(bool readsLittle) { readsLittle_ = readsLittle; }

    /// A field's tile that starts anywhere, in which at least these bricks have been computed.
    const std::byte* cells(ir::FieldId field, Int3 start, const Frame* frame, Bricks bricks = kAllBricks) {
        const std::byte* shared = findShared(field, start);
        return shared != nullptr ? shared : fetch(field, start, frame, bricks);
    }

    /// The same for a tile at a chunk's corner, with all the bricks that have been computed in it so far.
    std::pair<const std::byte*, Bricks> cellsSoFar(ir::FieldId field, Int3 origin, const Frame* frame, Bricks bricks);

    /// Points to the `ir::Summary` of one channel of such a tile.
    const std::byte* summary(ir::FieldId field, Int3 start, u32 channel, bool refines);

    /// Computes a tile into memory from `allocate`. If bounds prove one value for all of a 3D tile, it gives that
    /// instead, and allocates nothing.
    std::variant<std::byte*, u32> compute(ir::FieldId field, Int3 origin, const Frame* frame,
                                          const Allocator& allocate);

    /// A 3D tile of one channel that has one value all over. A field's first few are kept for all chunks.
    const std::byte* uniform(ir::FieldId field, u32 word, const Allocator& allocate);

private:
    /// What is asked of a field for every fetch, in less memory than the plan has it.
    struct Brief {
        bool isShared, isPartial, growsByBricks, isCoarse;
        std::vector<std::pair<u32, const std::byte*>> uniformTiles;
    };

    static bool isAligned(Int3 start) { return ((start[0] | start[1] | start[2]) & 15) == 0; }

    /// How far a tile starts past the one that is computed. A coarse tile is computed wherever it starts, unless it has
    /// every height, and so can be pieced together along z.
    Int3 slipOf(ir::FieldId field, Int3 start) const {
        return briefs_[field].isCoarse ? Int3{0, 0, step_[2] == 1 ? start[2] & 15 : 0} : start - chunkOrigin(start);
    }
    CacheKey keyOf(ir::FieldId field, Int3 start, const Frame* frame) const;

    const std::byte* findShared(ir::FieldId field, Int3 start) {
        if (!briefs_[field].isShared || !isAligned(start))
            return nullptr;
        return columns_.at(start).sharedTile(field).load(std::memory_order_acquire);
    }

    const std::byte* fetch(ir::FieldId field, Int3 start, const Frame* frame, Bricks bricks);
    void resolveParam(ir::FieldId& field, const Frame*& frame) const;
    const std::byte* make(ir::FieldId field, Int3 origin, const Frame* frame, const Allocator& allocate);
    const std::byte* makeComputed(ir::FieldId field, Int3 origin, const Frame* frame, const Allocator& allocate);
    const std::byte* makeDiscs(ir::FieldId field, Int3 origin, const Frame* frame, const Allocator& allocate);
    const std::byte* makeExtreme(const ir::Field& field, Int3 origin, const Frame* frame, const Allocator& allocate);
    const std::byte* window(ir::FieldId field, Int3 start, const Frame* frame, Bricks bricks);
    void bound(const ir::Computed& field, Int3 origin, const void* last, void* verdicts);

    /// Runs a bounds kernel, twice if that helps.
    void boundClosely(const ir::Computed& field, Int3 origin, ir::Verdicts& verdicts);

    OwnTile& growingTile(ir::FieldId field, Int3 origin) {
        Column& column = columns_.at(origin);
        const CacheKey key{field, origin, briefs_[field].isCoarse ? stepKey_ : 0};
        OwnTile* known = column.find(key);
        return known != nullptr ? *known : startTile(column, key);
    }
    OwnTile& startTile(Column& column, const CacheKey& key);
    const OwnTile& grownTile(ir::FieldId field, Int3 origin, Bricks bricks);
    const ir::BrickSummary& partialSummary(ir::FieldId field, Int3 origin, bool refines);

    Worker& worker_;
    const ir::Plan& plan_;
    Columns columns_;
    IdVector<ir::FieldId, Brief> briefs_;
    Arena uniformMemory_;
    Int3 step_{};
    u64 stepKey_ = 0;
    bool readsLittle_ = false;

    BiomeMapper biomes_;
    ScatteredBiomes scatteredBiomes_;
    std::map<ir::FieldId, SeamlessDiscs> discs_;
    Spawner spawner_;
};

} // namespace woglac::engine
