#include "runtime/engine/cache.h"

#include <tsl/robin_map.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

namespace woglac::engine {
namespace {

/// The buckets of a map that is a quarter full, the place in the queue, and the reference count.
constexpr std::size_t kEntryOverhead = 320;

} // namespace

struct alignas(64) Cache::Shard {
    struct Entry {
        Cached cached; ///< Empty while it is being computed.
        bool wasUsed = false;
    };

    struct Hash {
        std::size_t operator()(const CacheKey& key) const noexcept { return key.hash() / kShards; }
    };

    /// Evicts the oldest entries, but gives each that was used since its last turn another.
    void shrinkTo(std::size_t budget) {
        while (bytes > budget && !byAge.empty()) {
            const auto oldest = entries.find(byAge.front());
            byAge.pop_front();
            if (std::exchange(oldest.value().wasUsed, false)) {
                byAge.push_back(oldest.key());
            } else {
                bytes -= oldest->second.cached.bytes + kEntryOverhead;
                entries.erase(oldest);
            }
        }
    }

    std::mutex mutex;
    std::condition_variable computed;
    tsl::robin_map<CacheKey, Entry, Hash> entries;
    std::deque<CacheKey> byAge;
    std::size_t bytes = 0;
};

Cache::Cache(std::size_t budgetBytes) : budget_(budgetBytes), shards_(std::make_unique<Shard[]>(kShards)) {}

Cache::~Cache() = default;

Cached Cache::get(const CacheKey& key, const std::function<Cached()>& compute) {
    Shard& shard = shards_[key.hash() % kShards];
    std::unique_lock lock(shard.mutex);
    for (auto found = shard.entries.try_emplace(key); !found.second; found = shard.entries.try_emplace(key)) {
        Shard::Entry& entry = found.first.value();
        if (entry.cached.value) {
            entry.wasUsed = true;
            return entry.cached;
        }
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
    shard.shrinkTo(budget_ / kShards);
    shard.computed.notify_all();
    return cached;
}

} // namespace woglac::engine
