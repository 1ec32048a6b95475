#pragma once

#include "compiler/plan/plan.h"

namespace woglac::engine {

/// Pieces together a tile that starts off a chunk's corner, from the up to eight that it overlaps. Bit `a` of a
/// source's index tells that it is the further one along axis `a`.
class Shift {
public:
    explicit Shift(Int3 by) : by_(by) {}

    /// All bricks of each source that the window overlaps.
    std::array<Bricks, 8> wholeSources() const {
        const u32 unmoved = (by_[0] == 0 ? 1 : 0) | (by_[1] == 0 ? 2 : 0) | (by_[2] == 0 ? 4 : 0);
        std::array<Bricks, 8> sources;
        for (u32 source = 0; source < sources.size(); ++source)
            sources[source] = (source & unmoved) == 0 ? kAllBricks : 0;
        return sources;
    }

    /// The bricks of each source that some bricks of the window take cells from.
    std::array<Bricks, 8> sourcesOf(Bricks bricks) const;

    /// Only the sources that `sourcesOf` names must be set.
    void copy(const ir::Field& field, const std::array<const std::byte*, 8>& sources, Bricks bricks,
              std::byte* window) const;

    /// Gives each brick of a window of floats the bounds of all the bricks that it overlaps or, unless `isClose`, of
    /// all the sources. The bounds of the whole are left out.
    void bound(const std::array<const ir::BrickSummary*, 8>& sources, bool isClose, ir::BrickSummary& window) const;

private:
    Int3 by_;
};

} // namespace woglac::engine
