#pragma once

#include "runtime/region/open_region.h"
#include "runtime/region/striped_mutex.h"

namespace woglac::region {

/// A layer whose name has been checked and turned into a path, once.
struct Layer {
    LayerName name;
    std::string path;
};

using RegionKey = std::pair<const Layer*, RegionPos>;

/// The open regions. Past its capacity it drops the least recently used ones, but none that is dirty or in use, so
/// there are never two objects for one file. Its lock covers the look-up only, and no I/O. Thread-safe.
class RegionCache {
public:
    RegionCache(StoreDirectory& storeDirectory, size_t maxRegions) : directory(storeDirectory), capacity(maxRegions) {}

    /// Throws a Failure if the region cannot be opened.
    std::shared_ptr<OpenRegion> get(const Layer& layer, RegionPos pos);

    std::vector<std::pair<RegionKey, std::shared_ptr<OpenRegion>>> dirtyRegions() const;
    void clear();

    Backlog backlog;

private:
    struct Entry {
        std::shared_ptr<OpenRegion> region;
        std::atomic<uint64_t> lastUse = 0;
    };

    std::shared_ptr<OpenRegion> lookUp(const RegionKey& key);
    std::shared_ptr<OpenRegion> insert(const RegionKey& key);

    StoreDirectory& directory;
    const size_t capacity;
    mutable StripedMutex mutex;
    std::map<RegionKey, Entry> entries;
    /// Advances with each miss only, so that hits can share the lock.
    uint64_t clock = 0;
};

} // namespace woglac::region
