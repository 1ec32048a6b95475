#include "runtime/world/area.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace woglac {

Area::Area(Int3 corner, Int3 oppositeCorner, Shard shard) {
    double chunks = 1;
    u64 regions = 1;
    for (int axis = 0; axis < 3; ++axis) {
        chunks_.first[axis] = std::min(corner[axis], oppositeCorner[axis]) >> 4;
        chunks_.last[axis] = std::max(corner[axis], oppositeCorner[axis]) >> 4;
        regions_.first[axis] = chunks_.first[axis] >> 4;
        regions_.last[axis] = chunks_.last[axis] >> 4;
        chunks *= static_cast<double>(chunks_.extent(axis));
        regions *= regions_.extent(axis);
    }
    if (chunks > std::exp2(kMostChunksLog2))
        throw std::length_error(fmt::format("the area has more than the limit of 2^{} chunks", kMostChunksLog2));
    // This is regions * index / count, without the overflow.
    const auto startOf = [&](u64 index) {
        return regions / shard.count * index + regions % shard.count * index / shard.count;
    };
    firstRegion_ = startOf(shard.index);
    endRegion_ = startOf(u64{shard.index} + 1);
}

Area::Box Area::partOfWhole(u64 region) const {
    Box part{};
    for (int axis = 2; axis >= 0; --axis) {
        const i32 start = (regions_.first[axis] + static_cast<i32>(region % regions_.extent(axis))) * kRegionSide;
        part.first[axis] = std::max(start, chunks_.first[axis]);
        part.last[axis] = std::min(start + kRegionSide - 1, chunks_.last[axis]);
        region /= regions_.extent(axis);
    }
    return part;
}

u64 Area::chunksBefore(u64 region) const {
    const u64 height = chunks_.extent(2), slice = chunks_.extent(1) * height;
    if (region == regions_.extent(0) * regions_.extent(1) * regions_.extent(2))
        return chunks_.extent(0) * slice;
    const Box part = partOfWhole(region);
    const auto before = [&](int axis) -> u64 { return part.first[axis] - chunks_.first[axis]; };
    return before(0) * slice + part.extent(0) * (before(1) * height + part.extent(1) * before(2));
}

} // namespace woglac
