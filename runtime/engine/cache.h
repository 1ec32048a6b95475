#pragma once

#include "compiler/plan/abi.h"

#include <algorithm>
#include <atomic>
#include <functional>
#include <memory>
#include <utility>

namespace woglac::engine {

struct CacheKey {
    ir::FieldId field{~0u};
    Int3 origin{};
    u64 context = 0; ///< A frame's serial or a coarse tile's step. In the shared cache, the engine's number.

    /// Spelt out, since comparing two arrays calls `memcmp`.
    bool operator==(const CacheKey& other) const {
        return field == other.field && origin[0] == other.origin[0] && origin[1] == other.origin[1] &&
               origin[2] == other.origin[2] && context == other.context;
    }

    u64 hash() const {
        const auto word = [&](int axis) { return u64{static_cast<u32>(origin[axis])}; };
        const u64 sum = (u64{indexOf(field)} << 32 | word(2)) * 0x9e3779b97f4a7c15 +
                        (word(0) << 32 | word(1)) * 0xd6e8feb86659fd93 + context * 0xc2b2ae3d27d4eb4f;
        return sum ^ (sum >> 36);
    }

    struct Hash {
        std::size_t operator()(const CacheKey& key) const noexcept { return key.hash(); }
    };
};

/// A column's shared tiles or a grove, and the memory that it takes.
struct Cached {
    std::shared_ptr<void> value;
    std::size_t bytes = 0;
    bool isDear = true; ///< Making it again costs far more than fresh memory for it would.
};

/// Keeps what all workers share within one budget, and sees that only one of them computes each thing.
/// Whoever still holds a value keeps it alive after eviction, so evicting never changes a result.
class Cache {
public:
    explicit Cache(std::size_t budgetBytes);
    ~Cache();

    std::size_t budget() const { return budget_; }

    /// Workers keep their 3D tiles to themselves, within half the budget. Past four workers, each new one adds.
    std::size_t budgetForWorker() const {
        return budget_ / 2 / std::clamp(workers_.load(std::memory_order_relaxed), 1, 4);
    }
    void addWorker(int count) { workers_ += count; }
    /// Several engines may share a cache. This gives each a number for its keys.
    u64 addEngine() { return engines_++; }

    /// Finds the value, waits for the worker that is computing it, or else computes it, holding no lock.
    /// The compiler has proven that no field needs itself, so no wait is for ever. A worker that would wait for
    /// itself all the same throws a `std::logic_error`.
    /// Without `waits`, it gives no value instead of waiting.
    Cached get(const CacheKey& key, const void* worker, const std::function<Cached()>& compute, bool waits = true);

    /// Tells that a value has grown.
    void charge(const CacheKey& key, const void* value, std::size_t bytes);

private:
    static constexpr std::size_t kShards = 16;
    struct Shard;

    std::size_t shardBudget() const { return budget_ / 2 / kShards; }
    Shard& shardOf(const CacheKey& key) const;

    std::size_t budget_;
    std::atomic<int> workers_ = 0;
    std::atomic<u64> engines_ = 0;
    std::unique_ptr<Shard[]> shards_;
};

} // namespace woglac::engine
