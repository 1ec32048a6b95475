#include "runtime/engine/surface.h"

#include <numeric>

namespace woglac::engine {
namespace {

static_assert(kAir == 0 && kUndefinedBlock == 1);

bool areEmpty(std::span<const u16> blocks) {
    return std::reduce(blocks.begin(), blocks.end(), u16{0}, std::bit_or<u16>()) <= kUndefinedBlock;
}

class Descent {
public:
    Descent(Int3 low, i32 highest, Surface& surface) : lowest_(low[2]), highest_(highest), surface_(surface) {
        surface.heights.fill(wrappingAdd(lowest_, -1));
        surface.blocks.fill(kAir);
        openLanes_.fill(0xffff);
    }

    /// Those with a column whose surface has not been found, as bits.
    u32 openPatches() const { return openPatches_; }

    void passLayer(u32 patch, i32 z, const u16* blocks) {
        if (z < lowest_ || z > highest_)
            return;
        for (u32 left = openLanes_[patch]; left != 0; left &= left - 1) {
            const i32 lane = std::countr_zero(left);
            if (blocks[lane] <= kUndefinedBlock)
                continue;
            const u32 column = cellOf(cornerOf(patch) + Int3{lane % 4, lane / 4, 0});
            surface_.heights[column] = z;
            surface_.blocks[column] = blocks[lane];
            openLanes_[patch] &= ~(1u << lane);
        }
        openPatches_ &= openLanes_[patch] == 0 ? ~(1u << patch) : ~0u;
    }

    void passSlab(i32 bottom, const u16* slab) {
        for (u32 left = openPatches_; left != 0; left &= left - 1) {
            const u32 patch = std::countr_zero(left);
            const u16* brick = slab + patch * kBrickCells;
            for (i32 layer = areEmpty({brick, kBrickCells}) ? -1 : 3; layer >= 0; --layer)
                passLayer(patch, bottom + layer, brick + layer * kPatchCells);
        }
    }

private:
    i32 lowest_, highest_;
    Surface& surface_;
    std::array<u32, kPatches> openLanes_;
    u32 openPatches_ = 0xffff;
};

} // namespace

void descend(Tiles& tiles, ir::FieldId id, const ir::Field& field, Int3 low, i32 highest, Surface& surface) {
    Descent descent(low, highest, surface);
    const auto blocksIn = [&](const std::byte* tile) {
        return reinterpret_cast<const u16*>(tile + field.channels[0].offset);
    };
    for (i64 floor = highest & ~15; floor + 15 >= low[2] && descent.openPatches() != 0; floor -= kChunkSide) {
        tiles.columns().beginErrand();
        const Columns::Scope scope(tiles.columns());
        const Int3 origin{low[0], low[1], static_cast<i32>(floor)};
        if (field.shape != ir::Shape::Solid) {
            const u16* blocks = blocksIn(tiles.cells(id, origin, nullptr));
            for (u32 patch = 0; patch < kPatches; ++patch)
                descent.passLayer(patch, highest, blocks + patch * kPatchCells);
            return;
        }
        if (const auto [tile, filled] = tiles.cellsSoFar(id, origin, nullptr, 0);
            filled == kAllBricks && areEmpty({blocksIn(tile), kChunkCells}))
            continue;
        for (i32 slab = 3; slab >= 0; --slab) {
            const i32 bottom = origin[2] + 4 * slab;
            if (bottom > highest || bottom + 3 < low[2])
                continue;
            const Bricks bricks = Bricks{descent.openPatches()} << slab * kPatches;
            descent.passSlab(bottom,
                             blocksIn(tiles.cells(id, origin, nullptr, bricks)) + slab * kPatches * kBrickCells);
        }
    }
}

} // namespace woglac::engine
