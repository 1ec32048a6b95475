#include "runtime/engine/local_cache.h"

#include <tsl/robin_map.h>

namespace woglac::engine {
namespace {

/// The entry, and its buckets in the index.
constexpr std::size_t kEntryOverhead = 256;

std::size_t bytesOf(const LocalCache::Entry& entry) {
    return kEntryOverhead + entry.value.bytes + entry.verdicts.bytes;
}

} // namespace

struct LocalCache::Index : tsl::robin_map<CacheKey, Entry*, CacheKey::Hash> {};

LocalCache::LocalCache(std::size_t budgetBytes) : budget_(budgetBytes), index_(std::make_unique<Index>()) {}

LocalCache::~LocalCache() = default;

LocalCache::Entry* LocalCache::find(const CacheKey& key) {
    const auto found = index_->find(key);
    if (found == index_->end())
        return nullptr;
    found->second->wasUsed = true;
    return found->second;
}

LocalCache::Entry& LocalCache::add(const CacheKey& key, Cached value, Cached verdicts) {
    // Held entries may keep it over budget, so each call looks at a few only.
    constexpr int kMostSpared = 32;
    for (int spared = 0; bytes_ > budget_ && spared < kMostSpared;) {
        Entry& oldest = byAge_.front();
        if (oldest.holds == 0 && !oldest.wasUsed) {
            evict(oldest);
        } else {
            spared += oldest.holds > 0 ? 1 : 0;
            oldest.wasUsed = false;
            byAge_.splice(byAge_.end(), byAge_, byAge_.begin());
        }
    }

    if (spare_.empty())
        spare_.emplace_back();
    const auto place = spare_.begin();
    index_->emplace(key, &*place);
    byAge_.splice(byAge_.end(), spare_, place);
    const Bricks filled = value.value ? kAllBricks : 0;
    *place = {.key = key, .value = std::move(value), .filled = filled, .verdicts = std::move(verdicts), .place = place};
    bytes_ += bytesOf(*place);
    return *place;
}

void LocalCache::setValue(Entry& entry, Cached value) {
    bytes_ += value.bytes;
    entry.value = std::move(value);
}

void LocalCache::evict(Entry& entry) {
    bytes_ -= bytesOf(entry);
    index_->erase(entry.key);
    spare_.splice(spare_.begin(), byAge_, entry.place);
    entry = {};
}

} // namespace woglac::engine
