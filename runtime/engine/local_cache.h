#pragma once

#include "runtime/engine/cache.h"

#include <list>

namespace woglac::engine {

/// One worker's tiles and groves. It stands in front of the shared cache, so that a column meets that cache's locks and
/// reference counts once for each tile; and it alone has the tiles that are not shared.
class LocalCache {
public:
    /// An entry's memory is never freed, so a stale pointer to one can be told by its key.
    struct Entry {
        CacheKey key;
        Cached value; ///< A partial tile has none until its first brick is wanted.
        Bricks filled = kAllBricks;
        Cached verdicts;        ///< Of a partial tile.
        bool isRefined = false; ///< Whether its bounds kernel has had its second run.
        bool wasUsed = false;
        u32 holds = 0;
        std::list<Entry>::iterator place;
    };

    /// Keeps an entry from being evicted.
    class Hold {
    public:
        explicit Hold(Entry& entry) : entry_(&entry) { ++entry.holds; }
        Hold(Hold&& other) noexcept : entry_(std::exchange(other.entry_, nullptr)) {}
        ~Hold() {
            if (entry_ != nullptr)
                --entry_->holds;
        }

    private:
        Entry* entry_;
    };

    explicit LocalCache(std::size_t budgetBytes);
    ~LocalCache();

    Entry* find(const CacheKey& key);
    /// Makes room first, by evicting the oldest entries that are neither held nor used since their last turn.
    Entry& add(const CacheKey& key, Cached value, Cached verdicts = {});
    /// Gives a partial tile its cells.
    void setValue(Entry& entry, Cached value);
    void evict(Entry& entry);

private:
    struct Index;

    std::size_t budget_, bytes_ = 0;
    std::unique_ptr<Index> index_;
    std::list<Entry> byAge_, spare_;
};

} // namespace woglac::engine
