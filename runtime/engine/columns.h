#pragma once

#include "compiler/support/arena.h"
#include "runtime/engine/engine.h"

#include <atomic>
#include <list>
#include <mutex>

/// Tiles are kept, found and evicted by the chunk column. A large world has hundreds for each, and a column's chunks
/// read the same ones again and again, so that spares nearly all of a cache's bookkeeping.
namespace woglac::engine {

/// A column's 2D tiles, which all workers share. Two may compute the same one at once, since waiting is no quicker.
struct SharedTiles {
    explicit SharedTiles(std::size_t fields);

    IdVector<ir::FieldId, std::atomic<const std::byte*>> tiles;
    std::mutex allocating;
    Arena memory;
};

/// A tile that one worker keeps to itself: a 3D one, a window, or one that belongs to a frame.
struct OwnTile {
    CacheKey key;
    const std::byte* cells = nullptr; ///< A partial tile has none until its first brick is wanted.
    Bricks filled = kAllBricks;
    ir::Verdicts* verdicts = nullptr; ///< Of a partial tile.
    bool isRefined = false;           ///< Whether its bounds kernel has had its second run.
    OwnTile* next = nullptr;          ///< In its bucket.
};

/// One worker's view of one chunk column.
class Column {
public:
    Column(u64 key, std::shared_ptr<SharedTiles> shared);

    std::atomic<const std::byte*>& sharedTile(ir::FieldId field) const { return shared_->tiles[field]; }
    OwnTile* find(const CacheKey& key) const {
        OwnTile* tile = buckets_.empty() ? nullptr : bucketOf(key);
        while (tile != nullptr && tile->key != key)
            tile = tile->next;
        return tile;
    }

private:
    friend class Columns;

    OwnTile*& bucketOf(const CacheKey& key) const { return buckets_[key.hash() & (buckets_.size() - 1)]; }
    OwnTile& add(const OwnTile& tile);

    u64 key_;
    std::shared_ptr<SharedTiles> shared_;
    Arena memory_; ///< Its own tiles and their index, so that evicting it frees a few blocks and visits nothing.
    std::span<OwnTile*> buckets_;
    std::size_t tiles_ = 0;
    std::size_t bytes_ = 0; ///< With the shared tiles that it keeps alive, as far as the worker knows of them.
    u64 errand_ = 0;        ///< The last that used it.
    bool isHeld_ = false;
};

/// The columns that one worker has used last.
class Columns {
public:
    explicit Columns(Engine& engine);
    ~Columns();

    /// While it lives, so do the columns that were found and the temporaries that were made since its start.
    class Scope {
    public:
        explicit Scope(Columns& columns)
            : columns_(columns), firstHeld_(columns.held_.size()), mark_(columns.temporaries_.mark()) {}
        ~Scope() {
            for (; columns_.held_.size() > firstHeld_; columns_.held_.pop_back()) {
                columns_.held_.back()->isHeld_ = false;
                columns_.recentAt(columns_.held_.back()->key_) = nullptr;
            }
            columns_.temporaries_.release(mark_);
        }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;

    private:
        Columns& columns_;
        std::size_t firstHeld_;
        Arena::Mark mark_;
    };

    /// The column that a position lies in.
    Column& at(Int3 position) {
        const u64 key = u64{static_cast<u32>(position[0]) & ~15u} << 32 | (static_cast<u32>(position[1]) & ~15u);
        Column* recent = recentAt(key);
        return recent != nullptr && recent->key_ == key ? *recent : find(key);
    }

    OwnTile& add(Column& column, const OwnTile& tile);

    // Memory for a tile, which starts on a cache line.
    std::byte* allocateShared(Column& column, std::size_t bytes);
    std::byte* allocateOwn(Column& column, std::size_t bytes);
    std::byte* allocateTemporary(std::size_t bytes) { return temporaries_.lines(bytes); }

    /// Samples of samples reach one tile by exponentially many paths, so it must not be evicted between them. Nothing
    /// is, that the current *errand* has used: a chunk, or the growing of a grove. The compiler limits what one needs.
    void beginErrand();

private:
    struct Index;

    Column*& recentAt(u64 key) { return recent_[(key >> 34 & 12) | (key >> 4 & 3)]; }
    Column& find(u64 key);
    void evictOldest();
    void count(Column& column, std::size_t bytes);

    Engine& engine_;
    Cache& cache_;
    std::size_t fields_, mostBytes_ = 0;
    std::list<Column> byAge_;
    std::unique_ptr<Index> index_;
    std::size_t bytes_ = 0, heaviest_ = 0;
    u64 errand_ = 1;
    std::size_t errandBytes_ = 0;

    std::array<Column*, 16> recent_{}; ///< Each is held, and the current errand has used it.
    std::vector<Column*> held_;
    Arena temporaries_;
};

} // namespace woglac::engine
