#pragma once

#include "compiler/support/geometry.h"

#include <span>
#include <vector>

namespace woglac::structures {

struct PlacedArea {
    Box box;
    u32 name;
};

/// The areas that a structure has recorded. Those recorded one after another lie close together, so a box around
/// each run of them makes a spatial index that costs nothing to roll back.
class AreaIndex {
public:
    std::size_t size() const { return areas_.size(); }
    std::span<const PlacedArea> all() const { return areas_; }

    void add(u32 name, const Box& box) {
        if (areas_.size() % kRun == 0)
            runs_.push_back(box);
        runs_.back() = runs_.back().joined(box);
        areas_.push_back({box, name});
    }

    /// The last run's box stays as large as it was, which is merely cautious.
    void truncate(std::size_t count) {
        areas_.resize(count);
        runs_.resize((count + kRun - 1) / kRun);
    }

    bool meets(u32 name, const Box& box) const {
        // The newest areas are the likeliest to be in the way.
        for (std::size_t run = runs_.size(); run-- > 0;) {
            if (!runs_[run].meets(box))
                continue;
            for (std::size_t i = run * kRun; i < std::min((run + 1) * kRun, areas_.size()); ++i)
                if (areas_[i].name == name && areas_[i].box.meets(box))
                    return true;
        }
        return false;
    }

private:
    static constexpr std::size_t kRun = 16;

    std::vector<PlacedArea> areas_;
    std::vector<Box> runs_;
};

} // namespace woglac::structures
