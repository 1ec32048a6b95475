#pragma once

#include "runtime/world/sampling.h"

namespace woglac {

/// In chunks.
constexpr i32 kRegionSide = 16;

/// One of `count` shares of a box, numbered from 0.
struct Shard {
    u32 index = 0, count = 1;
};

/// The chunks that touch a box of blocks, or a shard of them. Regions are numbered column by column, and a shard is a
/// run of those numbers, so that shards share no file and hardly any 2D work.
class ChunkSet {
public:
    static constexpr int kMostChunksLog2 = 40;
    /// Throws `std::length_error` if a box of blocks touches more.
    static void requireCount(const Box& box);

    /// The corners are both included, and may come in any order. Throws `std::length_error` past the limit.
    ChunkSet(Int3 corner, Int3 oppositeCorner, Shard shard = {});

    u64 chunkCount() const { return chunksBefore(endRegion_) - chunksBefore(firstRegion_); }
    u64 regionCount() const { return endRegion_ - firstRegion_; }
    /// The set's part of one of its regions.
    ChunkGrid partIn(u64 region) const;

private:
    Box partOfWhole(u64 region) const;
    u64 chunksBefore(u64 region) const;

    Box chunks_{}, regions_{}; ///< Each in its own units, as is what `partOfWhole` gives.
    u64 firstRegion_ = 0, endRegion_ = 0;
};

} // namespace woglac
