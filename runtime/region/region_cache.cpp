#include "runtime/region/region_cache.h"

#include <algorithm>

namespace woglac::region {

std::shared_ptr<OpenRegion> RegionCache::get(const Layer& layer, RegionPos pos) {
    std::shared_ptr<OpenRegion> region = lookUp({&layer, pos});
    if (!region)
        region = insert({&layer, pos});
    region->open();
    return region;
}

std::shared_ptr<OpenRegion> RegionCache::lookUp(const RegionKey& key) {
    const std::shared_lock lock(mutex);
    const auto found = entries.find(key);
    if (found == entries.end())
        return nullptr;
    Entry& entry = found->second;
    if (entry.lastUse.load(std::memory_order_relaxed) != clock)
        entry.lastUse.store(clock, std::memory_order_relaxed);
    return entry.region;
}

std::shared_ptr<OpenRegion> RegionCache::insert(const RegionKey& key) {
    const auto& [layer, pos] = key;
    auto region = std::make_shared<OpenRegion>(directory, StoreDirectory::regionPath(layer->path, pos), pos, backlog);
    // Evicted files are closed after the lock is released.
    std::vector<std::shared_ptr<OpenRegion>> evicted;
    const std::unique_lock lock(mutex);
    Entry& entry = entries[key];
    if (entry.region)
        return entry.region;
    entry.region = region;
    // Later hits count as more recent than this miss.
    entry.lastUse = clock + 1;
    clock += 2;

    const size_t allowed = capacity + backlog.regions;
    if (entries.size() <= allowed)
        return region;
    // References are only handed out under the lock, so a region that has no other now cannot get one.
    std::vector<decltype(entries)::iterator> idle;
    for (auto each = entries.begin(); each != entries.end(); ++each)
        if (each->second.region.use_count() == 1 && !each->second.region->isDirty())
            idle.push_back(each);
    std::ranges::sort(idle, {}, [](auto each) { return each->second.lastUse.load(); });
    idle.resize(std::min(idle.size(), entries.size() - allowed));
    for (const auto victim : idle) {
        evicted.push_back(std::move(victim->second.region));
        entries.erase(victim);
    }
    return region;
}

std::vector<std::pair<RegionKey, std::shared_ptr<OpenRegion>>> RegionCache::dirtyRegions() const {
    std::vector<std::pair<RegionKey, std::shared_ptr<OpenRegion>>> regions;
    {
        const std::shared_lock lock(mutex);
        for (const auto& [key, entry] : entries)
            regions.emplace_back(key, entry.region);
    }
    std::erase_if(regions, [](const auto& each) { return !each.second->isDirty(); });
    return regions;
}

void RegionCache::clear() {
    const std::unique_lock lock(mutex);
    entries.clear();
}

} // namespace woglac::region
