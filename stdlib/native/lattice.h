#pragma once

#include "compiler/support/types.h"

#include <algorithm>

/// The lattice of cells, a whole number of chunks wide, that value, Perlin and Voronoi noise share.
/// A chunk never straddles two cells, so all that concerns the cell is worked out once a chunk, in native code.
namespace woglac::native {

constexpr u32 kLatticeBias = 0x7fffffff;

/// Where a chunk lies along one axis. A block `l` into it is at `start + l * step` in the cell, from 0 to 1.
struct LatticeAxis {
    u32 cell;
    float start;
    float step;

    LatticeAxis() = default;
    [[gnu::always_inline]] LatticeAxis(u32 origin, u32 chunksPerCell) {
        const u32 chunk = static_cast<u32>(static_cast<i32>(origin) >> 4) + kLatticeBias;
        // Doubles divide these exactly enough, and by the vector. A lane that nobody reads may have a scale of 0.
        cell = static_cast<u32>(static_cast<double>(chunk) / std::max(chunksPerCell, 1u));
        start = static_cast<float>(chunk - cell * chunksPerCell) / static_cast<float>(chunksPerCell);
        step = 1 / static_cast<float>(16 * chunksPerCell);
    }

    float at(int local) const { return start + static_cast<float>(local) * step; }
};

/// Where a chunk column lies in the lattice of value noise.
using ValueCell = std::array<LatticeAxis, 2>;

} // namespace woglac::native
