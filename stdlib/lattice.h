#pragma once

#include "stdlib/call.h"
#include "stdlib/native/lattice.h"

/// What the definitions of value, Perlin and Voronoi noise share.
namespace woglac::stdlib {

using native::kLatticeBias;
using native::LatticeAxis;

/// `LatticeAxis::at` in a kernel, for an axis that stands `offset` bytes into a prepared buffer.
inline F32 positionInCell(ir::Ptr buffer, std::size_t offset, I32 local) {
    return ir::load<F32>(buffer, offset + offsetof(LatticeAxis, start)) +
           toFloat(local) * ir::load<F32>(buffer, offset + offsetof(LatticeAxis, step));
}

inline I32 chunksPerCell(const Value& scale) { return ir::select(scale.number() < 1.0f, 1, toInt(scale.number())); }

} // namespace woglac::stdlib
