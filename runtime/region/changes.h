#pragma once

#include "runtime/region/chunk.h"
#include "runtime/region/compression.h"

namespace woglac::region {

/// An unsaved chunk, or the removal of one if the record is empty.
struct Change {
    Slot slot = 0;
    CompressionLevel level = CompressionLevel::None;
    uint32_t version = 0;
    Bytes record;
};

/// The latest change to each slot of a region, in order of first arrival. It takes no memory while it is empty.
class Changes {
public:
    bool empty() const { return changes.empty(); }
    auto begin() const { return changes.begin(); }
    auto end() const { return changes.end(); }

    /// Roughly what the changes take, with the allocator's overhead.
    size_t memory() const { return recordBytes + changes.size() * (sizeof(Change) + 32); }

    const Change* find(Slot slot) const { return empty() || places[slot] == 0 ? nullptr : &changes[places[slot] - 1]; }

    void put(Change change) {
        places.resize(kRegionSlots);
        uint16_t& place = places[change.slot];
        if (place == 0) {
            changes.emplace_back();
            place = uint16_t(changes.size());
        }
        recordBytes += change.record.size() - changes[place - 1].record.size();
        changes[place - 1] = std::move(change);
    }

    /// Lays later changes over these.
    void absorb(Changes later) {
        if (empty())
            std::swap(*this, later);
        for (Change& change : later.changes)
            put(std::move(change));
    }

private:
    std::vector<Change> changes;
    /// By slot: the change's index plus one, or 0.
    std::vector<uint16_t> places;
    size_t recordBytes = 0;
};

} // namespace woglac::region
