#pragma once

#include "runtime/world/chunk_set.h"

namespace woglac {

/// The blocks within a radius of a point, at any height.
struct Disc {
    static constexpr i32 kLargestRadius = 100'000;

    /// The square of the distance from the centre to the nearest block of a box.
    double distanceTo(const Box& box) const;
    bool meets(const Box& box) const { return distanceTo(box) <= static_cast<double>(radius) * radius; }
    Box bounds(i32 lowest, i32 highest) const;

    i32 x = 0, y = 0, radius = 0;
};

/// The chunks that touch both a disc and a box, or a shard of them, in tiles that are sorted by distance. Tiles grow
/// from one column at the centre to whole regions, so the order is nearly exact, and yet few files are in use at once.
class ChunkDisc {
public:
    ChunkDisc(const Disc& disc, const Box& box, Shard shard = {});

    u64 chunkCount() const { return chunkCount_; }
    u64 tileCount() const { return tiles_.size(); }
    ChunkGrid tile(u64 index) const { return ChunkGrid(tiles_[index]); }
    /// A tile at the rim has columns that are not wanted.
    bool hasColumn(Int3 origin) const { return disc_.meets(chunkBox(origin)); }

private:
    void addTiles(Int3 corner, i32 side);

    Disc disc_;
    Box box_;
    std::vector<Box> tiles_;
    u64 chunkCount_ = 0;
};

} // namespace woglac
