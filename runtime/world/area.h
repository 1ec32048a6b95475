#pragma once

#include "compiler/support/types.h"

namespace woglac {

/// In chunks.
constexpr i32 kRegionSide = 16;

/// One of `count` shares of an area, numbered from 0.
struct Shard {
    u32 index = 0, count = 1;
};

/// The chunks that touch a box of blocks, or a shard of them. Regions are numbered column by column, and a shard is a
/// run of those numbers, so that shards share no file and hardly any 2D work.
class Area {
public:
    static constexpr int kMostChunksLog2 = 40;

    /// The corners are both included, and may come in any order. Throws `std::length_error` past the limit.
    Area(Int3 corner, Int3 oppositeCorner, Shard shard = {});

    /// In chunk coordinates, with both ends included.
    struct Box {
        Int3 first, last;
        u64 extent(int axis) const { return last[axis] - first[axis] + 1; }
    };

    u64 chunkCount() const { return chunksBefore(endRegion_) - chunksBefore(firstRegion_); }
    u64 regionCount() const { return endRegion_ - firstRegion_; }
    /// The area's part of one of its regions.
    Box partIn(u64 region) const { return partOfWhole(firstRegion_ + region); }

private:
    Box partOfWhole(u64 region) const;
    u64 chunksBefore(u64 region) const;

    Box chunks_{}, regions_{};
    u64 firstRegion_ = 0, endRegion_ = 0;
};

} // namespace woglac
