#pragma once

#include "runtime/region/chunk.h"
#include "runtime/region/compression.h"

namespace woglac::region {

/// An unsaved chunk, or the removal of one if the record is empty.
struct Change {
    Slot slot = 0;
    CompressionLevel level = CompressionLevel::None;
    u32 version = 0;
    Bytes record;
};

/// The latest change to each slot of a region, in order of first arrival. It takes no memory while it is empty.
class Changes {
public:
    bool empty() const { return changes_.empty(); }
    auto begin() const { return changes_.begin(); }
    auto end() const { return changes_.end(); }

    /// Roughly what the changes take, with the allocator's overhead.
    std::size_t memory() const { return recordBytes_ + changes_.size() * (sizeof(Change) + 32); }

    const Change* find(Slot slot) const {
        return empty() || places_[slot] == 0 ? nullptr : &changes_[places_[slot] - 1];
    }

    void put(Change change) {
        places_.resize(kRegionSlots);
        u16& place = places_[change.slot];
        if (place == 0) {
            changes_.emplace_back();
            place = static_cast<u16>(changes_.size());
        }
        recordBytes_ += change.record.size() - changes_[place - 1].record.size();
        changes_[place - 1] = std::move(change);
    }

    /// Lays later changes over these.
    void absorb(Changes later) {
        if (empty())
            std::swap(*this, later);
        for (Change& change : later.changes_)
            put(std::move(change));
    }

private:
    std::vector<Change> changes_;
    /// By slot: the change's index plus one, or 0.
    std::vector<u16> places_;
    std::size_t recordBytes_ = 0;
};

} // namespace woglac::region
