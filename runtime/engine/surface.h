#pragma once

#include "runtime/engine/tiles.h"

namespace woglac::engine {

/// The highest block that is neither air nor undefined in each of 16 × 16 columns, along x first.
/// A column without one has air, just below the heights that were searched.
struct Surface {
    std::array<i32, kColumnCells> heights;
    std::array<u16, kColumnCells> blocks;
};

/// Finds the surface of a field of blocks, and computes no slab of a patch below the one that completes it.
void descend(Tiles& tiles, ir::FieldId id, const ir::Field& field, Int3 low, i32 highest, Surface& surface);

} // namespace woglac::engine
