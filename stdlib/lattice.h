#pragma once

#include "stdlib/call.h"
#include "stdlib/native/lattice.h"

/// What the definitions of value, Perlin and Voronoi noise share.
namespace woglac::stdlib {

using native::kLatticeBias;
using native::LatticeAxis;

/// Where a block lies along one axis of the lattice.
struct InCell {
    I32 cell;
    F32 fraction;
};

/// By a `LatticeAxis` that has been prepared for the chunk, and stands `offset` bytes into a buffer.
inline InCell inCell(ir::Ptr buffer, std::size_t offset, I32 local) {
    return {ir::load<I32>(buffer, offset + offsetof(LatticeAxis, cell)),
            ir::load<F32>(buffer, offset + offsetof(LatticeAxis, start)) +
                toFloat(local) * ir::load<F32>(buffer, offset + offsetof(LatticeAxis, step))};
}

/// For cells that do not share a chunk.
inline InCell inCell(I32 position, I32 scale) {
    return {ir::lanewise<I32>(RoutineId::latticeCell, {position, scale}),
            ir::lanewise(RoutineId::latticeFraction, {position, scale})};
}

inline I32 chunksPerCell(const Value& scale) { return ir::select(scale.number() < 1.0f, 1, toInt(scale.number())); }

} // namespace woglac::stdlib
