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
constexpr std::size_t kFirstBytes = std::size_t{2} << 20;
constexpr double kGrowthPerDearRegret = 16, kGrowthPerRegret = 1.0 / 3;

} // namespace

struct alignas(64) Cache::Shard {
    struct Entry {
        Cached cached; ///< Empty while it is being computed.
        const void* computer = nullptr;
        bool wasUsed = false;
        bool wasMissed = false; ///< It had been evicted not long before.
    };

    void grow(const Entry& entry, std::size_t more, std::size_t budget) {
        bytes += more;
        const double growth = entry.cached.isDear ? kGrowthPerDearRegret : kGrowthPerRegret;
        allowance += entry.wasMissed ? static_cast<std::size_t>(growth * static_cast<double>(more)) : 0;
        makeRoom(budget);
    }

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

    static constexpr std::size_t kEvictionSlots = 2048;

    std::mutex mutex;
    std::condition_variable computed;
    tsl::robin_map<CacheKey, Entry, CacheKey::Hash> entries;
    std::deque<CacheKey> byAge;
    std::vector<u32> evicted; ///< Tags of the keys that went last.
    std::size_t bytes = 0, allowance = kFirstBytes / kShards;
};

Cache::Cache(std::size_t budgetBytes) : budget_(budgetBytes), shards_(std::make_unique<Shard[]>(kShards)) {}

Cache::~Cache() = default;

Cache::Shard& Cache::shardOf(const CacheKey& key) const { return shards_[(key.hash() >> 56) % kShards]; }

Cached Cache::get(const CacheKey& key, const void* worker, const std::function<Cached()>& compute, bool waits) {
    Shard& shard = shardOf(key);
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
        if (!waits)
            return {};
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
    Shard::Entry& entry = shard.entries[key];
    entry.cached = cached;
    entry.wasMissed = !shard.evicted.empty() && shard.evictionSlot(key) == Shard::tagOf(key);
    shard.byAge.push_back(key);
    shard.grow(entry, cached.bytes + kEntryOverhead, shardBudget());
    shard.computed.notify_all();
    return cached;
}

void Cache::charge(const CacheKey& key, const void* value, std::size_t bytes) {
    Shard& shard = shardOf(key);
    const std::lock_guard lock(shard.mutex);
    const auto found = shard.entries.find(key);
    if (found == shard.entries.end() || found->second.cached.value.get() != value)
        return;
    found.value().cached.bytes += bytes;
    shard.grow(found->second, bytes, shardBudget());
}

} // namespace woglac::engine
