#include "runtime/engine/cache.h"

#include <tsl/robin_map.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <stdexcept>
#include <utility>
#include <vector>

namespace woglac::engine {
namespace {

/// The buckets of a map that is a quarter full, the place in the queue, and the reference count.
constexpr std::size_t kEntryOverhead = 320;

/// Fresh memory costs page faults and misses in the CPU's caches, and a client that moves steadily on needs little.
/// So the cache starts with this much, and grows towards its budget only when it turns out to have evicted too soon.
constexpr std::size_t kFirstBytes = std::size_t{32} << 20;
constexpr std::size_t kGrowthPerRegret = 16;

} // namespace

struct alignas(64) Cache::Shard {
    struct Entry {
        Cached cached; ///< Empty while it is being computed.
        const void* computer = nullptr;
        bool wasUsed = false;
    };

    /// Evicts the oldest entries, but gives each that was used since its last turn another.
    void makeRoom(std::size_t budget) {
        while (bytes > std::min(allowance, budget) && !byAge.empty()) {
            const auto oldest = entries.find(byAge.front());
            byAge.pop_front();
            if (std::exchange(oldest.value().wasUsed, false)) {
                byAge.push_back(oldest.key());
            } else {
                bytes -= oldest->second.cached.bytes + kEntryOverhead;
                evictionSlot(oldest.key()) = tagOf(oldest.key());
                entries.erase(oldest);
            }
        }
    }

    static u32 tagOf(const CacheKey& key) { return static_cast<u32>(key.hash() >> 32); }

    u32& evictionSlot(const CacheKey& key) {
        evicted.resize(kEvictionSlots);
        return evicted[key.hash() % kEvictionSlots];
    }

    static constexpr std::size_t kEvictionSlots = 8192;

    std::mutex mutex;
    std::condition_variable computed;
    tsl::robin_map<CacheKey, Entry, CacheKey::Hash> entries;
    std::deque<CacheKey> byAge;
    std::vector<u32> evicted; ///< Tags of the keys that went last.
    std::size_t bytes = 0, allowance = kFirstBytes / kShards;
};

Cache::Cache(std::size_t budgetBytes) : budget_(budgetBytes), shards_(std::make_unique<Shard[]>(kShards)) {}

Cache::~Cache() = default;

Cached Cache::get(const CacheKey& key, const void* worker, const std::function<Cached()>& compute) {
    Shard& shard = shards_[(key.hash() >> 56) % kShards];
    std::unique_lock lock(shard.mutex);
    for (auto found = shard.entries.try_emplace(key, Shard::Entry{.computer = worker}); !found.second;
         found = shard.entries.try_emplace(key, Shard::Entry{.computer = worker})) {
        Shard::Entry& entry = found.first.value();
        if (entry.cached.value) {
            entry.wasUsed = true;
            return entry.cached;
        }
        if (entry.computer == worker)
            throw std::logic_error("a tile waits for itself");
        shard.computed.wait(lock);
    }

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
    shard.entries[key].cached = cached;
    shard.bytes += cached.bytes + kEntryOverhead;
    shard.byAge.push_back(key);
    if (!shard.evicted.empty() && shard.evictionSlot(key) == Shard::tagOf(key))
        shard.allowance += kGrowthPerRegret * (cached.bytes + kEntryOverhead);
    shard.makeRoom(budget_ / kShards);
    shard.computed.notify_all();
    return cached;
}

} // namespace woglac::engine
