#pragma once

#include "compiler/support/geometry.h"

/// The order of a tile's cells. Cells that are computed together should be close, so that they take the same side of a
/// choice. So one vector holds a *patch* of 4 × 4 cells, and four patches on top of each other make a *brick*.
/// Patches, bricks and the cells within them all count along x first, then y, then z.
namespace woglac {

constexpr u32 kPatchCells = 16, kPatches = 16;
constexpr u32 kBrickCells = 64, kBricks = 64;

/// A set of a chunk's bricks.
using Bricks = u64;
constexpr Bricks kAllBricks = ~Bricks{0};

constexpr u32 patchOf(Int3 position) { return (position[0] >> 2 & 3) + (position[1] & 12); }
constexpr u32 brickOf(Int3 position) { return patchOf(position) + (position[2] & 12) * 4; }
constexpr u32 laneOf(Int3 position) { return (position[0] & 3) + (position[1] & 3) * 4; }

/// Where a position's value lies in a 2D tile, and in a 3D one.
constexpr u32 flatIndexOf(Int3 position) { return patchOf(position) * kPatchCells + laneOf(position); }
constexpr u32 solidIndexOf(Int3 position) {
    return brickOf(position) * kBrickCells + (position[2] & 3) * kPatchCells + laneOf(position);
}

/// A brick's lowest cell, within its chunk. The first 16 bricks stand on the patches.
constexpr Int3 cornerOf(u32 brick) {
    return {static_cast<i32>(brick & 3) * 4, static_cast<i32>(brick & 12), static_cast<i32>(brick >> 4) * 4};
}

/// The bricks that stand on one patch.
constexpr Bricks bricksOn(u32 patch) { return Bricks{0x0001000100010001} << patch; }

/// The bricks that a box within one chunk meets.
constexpr Bricks bricksIn(const Box& cells) {
    const auto along = [&](int axis, Bricks firstLayer, int stride) {
        Bricks layers = 0;
        for (i32 layer = cells.low[axis] / 4; layer <= cells.high[axis] / 4; ++layer)
            layers |= firstLayer << layer * stride;
        return layers;
    };
    return along(0, 0x1111111111111111, 1) & along(1, 0x000f000f000f000f, 4) & along(2, 0xffff, 16);
}

} // namespace woglac
