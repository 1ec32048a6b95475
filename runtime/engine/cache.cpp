#include "runtime/engine/cache.h"

namespace woglac::engine {
namespace {

/// The map's node and bucket, the place in the queue, the reference count and the allocator's headers.
constexpr std::size_t kEntryOverhead = 160;

} // namespace

Cached Cache::get(const CacheKey& key, const std::function<Cached()>& compute) {
    Shard& shard = shards_[key.hash() % kShards];
    std::unique_lock lock(shard.mutex);
    auto found = shard.entries.try_emplace(key);
    for (; !found.second; found = shard.entries.try_emplace(key)) {
        Entry& entry = found.first->second;
        if (entry.cached.value) {
            entry.wasUsed = true;
            return entry.cached;
        }
        shard.computed.wait(lock);
    }

    auto* node = &*found.first;
    lock.unlock();
    Cached cached;
    try {
        cached = compute();
    } catch (...) {
        lock.lock();
        shard.entries.erase(key);
        shard.computed.notify_all();
        throw;
    }
    lock.lock();
    node->second.cached = cached;
    shard.bytes += cached.bytes + kEntryOverhead;
    makeRoom(shard);
    shard.byAge.push_back(node);
    shard.computed.notify_all();
    return cached;
}

/// Evicts the oldest entries, but gives each that was used since its last turn another.
void Cache::makeRoom(Shard& shard) const {
    while (shard.bytes > shardBudget_ && !shard.byAge.empty()) {
        auto* oldest = shard.byAge.front();
        shard.byAge.pop_front();
        if (std::exchange(oldest->second.wasUsed, false)) {
            shard.byAge.push_back(oldest);
        } else {
            shard.bytes -= oldest->second.cached.bytes + kEntryOverhead;
            shard.entries.erase(CacheKey(oldest->first));
        }
    }
}

} // namespace woglac::engine
