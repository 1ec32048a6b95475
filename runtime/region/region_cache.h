#pragma once

#include "runtime/region/open_region.h"
#include "runtime/region/striped_mutex.h"

namespace woglac::region {

class Dimension;

/// A layer whose name has been checked and turned into a path, once.
struct Layer {
    LayerName name;
    std::string path;
    Dimension& dimension;
};

using RegionKey = std::pair<const Layer*, RegionPos>;

/// The open regions. Past its capacity it drops the least recently used ones, but none that is dirty or in use, so
/// there are never two objects for one file. Its lock covers the look-up only, and no I/O. Thread-safe.
class RegionCache {
public:
    RegionCache(StoreDirectory& directory, std::size_t capacity) : directory_(directory), capacity_(capacity) {}

    /// Throws if the region cannot be opened.
    std::shared_ptr<OpenRegion> get(const Layer& layer, RegionPos pos);

    std::vector<std::pair<RegionKey, std::shared_ptr<OpenRegion>>> dirtyRegions() const;
    /// The regions that a writer has opened since the last call, evicted or not.
    std::set<RegionKey> takeOpened();
    void clear();

    Backlog backlog;

private:
    struct Entry {
        std::shared_ptr<OpenRegion> region;
        std::atomic<u64> lastUse = 0;
    };

    std::shared_ptr<OpenRegion> lookUp(const RegionKey& key);
    std::shared_ptr<OpenRegion> insert(const RegionKey& key);

    StoreDirectory& directory_;
    const std::size_t capacity_;
    mutable StripedMutex mutex_;
    std::map<RegionKey, Entry> entries_;
    std::set<RegionKey> opened_;
    /// Advances with each miss only, so that hits can share the lock.
    u64 clock_ = 0;
};

} // namespace woglac::region
