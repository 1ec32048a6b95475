#include "runtime/world/chunk_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace woglac {
namespace {

u64 extentOf(const Box& box, int axis) { return sideOf(box, axis); }

} // namespace

void ChunkSet::requireCount(const Box& box) {
    if (Box{{}, ChunkGrid(box).counts - Int3{1, 1, 1}}.volume() > std::exp2(kMostChunksLog2))
        throw std::length_error(fmt::format("the area has more than the limit of 2^{} chunks", kMostChunksLog2));
}

ChunkSet::ChunkSet(Int3 corner, Int3 oppositeCorner, Shard shard) {
    requireCount(Box::spanning(corner, oppositeCorner));
    u64 regions = 1;
    for (int axis = 0; axis < 3; ++axis) {
        chunks_.low[axis] = std::min(corner[axis], oppositeCorner[axis]) >> 4;
        chunks_.high[axis] = std::max(corner[axis], oppositeCorner[axis]) >> 4;
        regions_.low[axis] = chunks_.low[axis] >> 4;
        regions_.high[axis] = chunks_.high[axis] >> 4;
        regions *= extentOf(regions_, axis);
    }
    // This is regions * index / count, without the overflow.
    const auto startOf = [&](u64 index) {
        return regions / shard.count * index + regions % shard.count * index / shard.count;
    };
    firstRegion_ = startOf(shard.index);
    endRegion_ = startOf(u64{shard.index} + 1);
}

ChunkGrid ChunkSet::partIn(u64 region) const {
    const Box part = partOfWhole(firstRegion_ + region);
    return ChunkGrid({part.low * kChunkSide, part.high * kChunkSide});
}

Box ChunkSet::partOfWhole(u64 region) const {
    Box part{};
    for (int axis = 2; axis >= 0; --axis) {
        const i32 start = (regions_.low[axis] + static_cast<i32>(region % extentOf(regions_, axis))) * kRegionSide;
        part.low[axis] = std::max(start, chunks_.low[axis]);
        part.high[axis] = std::min(start + kRegionSide - 1, chunks_.high[axis]);
        region /= extentOf(regions_, axis);
    }
    return part;
}

u64 ChunkSet::chunksBefore(u64 region) const {
    const u64 height = extentOf(chunks_, 2), slice = extentOf(chunks_, 1) * height;
    if (region == extentOf(regions_, 0) * extentOf(regions_, 1) * extentOf(regions_, 2))
        return extentOf(chunks_, 0) * slice;
    const Box part = partOfWhole(region);
    const auto before = [&](int axis) -> u64 { return part.low[axis] - chunks_.low[axis]; };
    return before(0) * slice + extentOf(part, 0) * (before(1) * height + extentOf(part, 1) * before(2));
}

} // namespace woglac
