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
    const std::shared_lock lock(mutex_);
    const auto found = entries_.find(key);
    if (found == entries_.end())
        return nullptr;
    Entry& entry = found->second;
    if (entry.lastUse.load(std::memory_order_relaxed) != clock_)
        entry.lastUse.store(clock_, std::memory_order_relaxed);
    return entry.region;
}

std::shared_ptr<OpenRegion> RegionCache::insert(const RegionKey& key) {
    const auto& [layer, pos] = key;
    auto region = std::make_shared<OpenRegion>(directory_, StoreDirectory::regionPath(layer->path, pos), pos, backlog);
    // Evicted files are closed after the lock is released.
    std::vector<std::shared_ptr<OpenRegion>> evicted;
    const std::unique_lock lock(mutex_);
    if (directory_.access == Access::Write)
        opened_.insert(key);
    Entry& entry = entries_[key];
    if (entry.region)
        return entry.region;
    entry.region = region;
    // Later hits count as more recent than this miss.
    entry.lastUse = clock_ + 1;
    clock_ += 2;

    const std::size_t allowed = capacity_ + backlog.regions;
    if (entries_.size() <= allowed)
        return region;
    // References are only handed out under the lock, so a region that has no other now cannot get one.
    std::vector<decltype(entries_)::iterator> idle;
    for (auto each = entries_.begin(); each != entries_.end(); ++each)
        if (each->second.region.use_count() == 1 && !each->second.region->isDirty())
            idle.push_back(each);
    std::ranges::sort(idle, {}, [](auto each) { return each->second.lastUse.load(); });
    idle.resize(std::min(idle.size(), entries_.size() - allowed));
    for (const auto victim : idle) {
        evicted.push_back(std::move(victim->second.region));
        entries_.erase(victim);
    }
    return region;
}

std::vector<std::pair<RegionKey, std::shared_ptr<OpenRegion>>> RegionCache::dirtyRegions() const {
    std::vector<std::pair<RegionKey, std::shared_ptr<OpenRegion>>> regions;
    {
        const std::shared_lock lock(mutex_);
        for (const auto& [key, entry] : entries_)
            regions.emplace_back(key, entry.region);
    }
    std::erase_if(regions, [](const auto& each) { return !each.second->isDirty(); });
    return regions;
}

std::set<RegionKey> RegionCache::takeOpened() {
    const std::unique_lock lock(mutex_);
    return std::exchange(opened_, {});
}

void RegionCache::clear() {
    const std::unique_lock lock(mutex_);
    entries_.clear();
}

} // namespace woglac::region
