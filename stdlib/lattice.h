#pragma once

#include "stdlib/call.h"

/// The lattice of cells, a whole number of chunks wide, that value, Perlin and Voronoi noise share.
/// A chunk never straddles two cells, so all that concerns the cell is worked out once a chunk, in native code.
namespace woglac::stdlib {

constexpr u32 kLatticeBias = 0x7fffffff;

/// Where a chunk lies along one axis. A block `l` into it is at `start + l * step` in the cell, from 0 to 1.
struct LatticeAxis {
    u32 cell;
    float start;
    float step;

    LatticeAxis() = default;
    LatticeAxis(u32 origin, u32 chunksPerCell) {
        const u32 chunk = static_cast<u32>(static_cast<i32>(origin) >> 4) + kLatticeBias;
        cell = chunk / chunksPerCell;
        start = static_cast<float>(chunk % chunksPerCell) / static_cast<float>(chunksPerCell);
        step = 1 / static_cast<float>(16 * chunksPerCell);
    }

    float at(int local) const { return start + static_cast<float>(local) * step; }
};

/// `LatticeAxis::at` in a kernel, for an axis that stands `offset` bytes into a prepared buffer.
inline F32 positionInCell(ir::Ptr buffer, std::size_t offset, I32 local) {
    return ir::load<F32>(buffer, offset + offsetof(LatticeAxis, start)) +
           toFloat(local) * ir::load<F32>(buffer, offset + offsetof(LatticeAxis, step));
}

inline I32 chunksPerCell(const Value& scale) { return ir::select(scale.number() < 1.0f, 1, toInt(scale.number())); }

/// A routine that fills a `Result` from words.
template <class Result, Result (*kFunction)(const u32*)>
constexpr ir::Routine preparing(std::string_view name) {
    return {name, nullptr, [](const u32* args, void* out) { new (out) Result(kFunction(args)); }, ir::kWordsIn<Result>};
}

} // namespace woglac::stdlib
