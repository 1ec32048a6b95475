#include "runtime/world/disc.h"

namespace woglac {
namespace {

constexpr i32 kRegionBlocks = kRegionSide * kChunkSide;
/// A tile is at least this many of its own sides from the centre, unless it is one column.
constexpr double kSidesAway = 4;

i32 saturated(i64 number) { return static_cast<i32>(std::clamp<i64>(number, INT32_MIN, INT32_MAX)); }

} // namespace

double Disc::distanceTo(const Box& box) const {
    const double dx = static_cast<double>(x) - std::clamp(x, box.low[0], box.high[0]);
    const double dy = static_cast<double>(y) - std::clamp(y, box.low[1], box.high[1]);
    return dx * dx + dy * dy;
}

Box Disc::bounds(i32 lowest, i32 highest) const {
    return {{saturated(i64{x} - radius), saturated(i64{y} - radius), lowest},
            {saturated(i64{x} + radius), saturated(i64{y} + radius), highest}};
}

ChunkDisc::ChunkDisc(const Disc& disc, const Box& box, Shard shard) : disc_(disc), box_(box) {
    const Box around = disc.bounds(box.low[2], box.high[2]);
    if (!around.meets(box))
        return;
    box_ = around.clippedTo(box);
    ChunkSet::requireCount(box_);
    u64 region = 0;
    for (i64 y = box_.low[1] & -kRegionBlocks; y <= box_.high[1]; y += kRegionBlocks) {
        for (i64 x = box_.low[0] & -kRegionBlocks; x <= box_.high[0]; x += kRegionBlocks) {
            const Int3 corner{static_cast<i32>(x), static_cast<i32>(y), 0};
            if (disc.meets({corner, corner + Int3{kRegionBlocks - 1, kRegionBlocks - 1, 0}}) &&
                region++ % shard.count == shard.index)
                addTiles(corner, kRegionBlocks);
        }
    }
    std::ranges::sort(tiles_, {}, [&](const Box& tile) { return std::pair(disc.distanceTo(tile), tile.low); });
}

void ChunkDisc::addTiles(Int3 corner, i32 side) {
    const Box square{{corner[0], corner[1], box_.low[2]},
                     {corner[0] + (side - 1), corner[1] + (side - 1), box_.high[2]}};
    if (!square.meets(box_) || !disc_.meets(square))
        return;
    if (side > kChunkSide && disc_.distanceTo(square) < (kSidesAway * side) * (kSidesAway * side)) {
        for (const Int3 quarter : {Int3{0, 0, 0}, Int3{1, 0, 0}, Int3{0, 1, 0}, Int3{1, 1, 0}})
            addTiles(corner + quarter * (side / 2), side / 2);
        return;
    }
    const ChunkGrid grid(tiles_.emplace_back(square.clippedTo(box_)));
    for (std::size_t column = 0; column < grid.columnCount(); ++column)
        chunkCount_ += hasColumn(grid.origin(column, 0)) ? grid.counts[2] : 0;
}

} // namespace woglac
