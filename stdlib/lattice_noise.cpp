#include "compiler/support/hash.h"
#include "stdlib/families.h"
#include "stdlib/lattice.h"
#include "stdlib/native/perlin.h"

namespace woglac::stdlib {
namespace {

using namespace native;

/// Noises with different seeds shift their lattices apart, so that their cell borders do not line up.
ir::Position shiftedOrigin(Call& call, I32 by) {
    const auto& [x, y, z] = call.environment().place().origin;
    return {x + (by & 0xffff) * 16, y + (by >> 16) * 16, z};
}

Value valueNoise(Call& call) {
    Environment& environment = call.environment();
    const I32 scale = chunksPerCell(call[0]);
    const ir::Position origin = shiftedOrigin(call, seedBits(call[1]) ^ environment.worldSeed());
    const ir::Ptr cell = prepare(environment.graph(), RoutineId::valueCell, {origin[0], origin[1], scale});

    // ac-worldgen reads the corners where they lie after the shift.
    const auto corner = [&](int axis, int side) {
        return ((ir::load<I32>(cell, axis * sizeof(LatticeAxis)) + side) * scale - kLatticeBias) * 16;
    };
    std::array<F32, 4> corners;
    for (int i = 0; i < 4; ++i)
        corners[i] = environment.sample(2, {corner(0, i % 2), corner(1, i / 2), 0}).number();
    return blendCorners(corners, [&](F32 a, F32 b, int axis) {
        return lerp(a, b, positionInCell(cell, axis * sizeof(LatticeAxis), environment.place().local[axis]));
    });
}

template <int kAxes>
Value perlin(Call& call) {
    using Rows = PerlinRows<kAxes>;
    Environment& environment = call.environment();
    const I32 seed = hash::step(seedBits(call[1]), I32(environment.worldSeed()));
    const ir::Position origin = shiftedOrigin(call, seed);
    const ir::Ptr rows = prepare(environment.graph(), kAxes == 2 ? RoutineId::perlin2D : RoutineId::perlin3D,
                                 {seed, chunksPerCell(call[0]), origin[0], origin[1], origin[2]});
    const auto along = [&](int axis, std::size_t firstRow) {
        return ir::load<F32>(rows, firstRow + axis * sizeof(Row), environment.place().local[axis]);
    };

    std::array<F32, 1 << kAxes> corners;
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        const std::size_t terms = offsetof(Rows, terms) + corner * kAxes * sizeof(Row);
        corners[corner] = along(0, terms);
        for (int axis = 1; axis < kAxes; ++axis)
            corners[corner] = corners[corner] + along(axis, terms);
    }
    const F32 noise =
        blendCorners(corners, [&](F32 a, F32 b, int axis) { return lerp(a, b, along(axis, offsetof(Rows, fades))); });

    // In a wider cell the step wraps around, and positions leave the cell.
    const F32 witness = finiteIf(call[0].number() < 0x1p28f);
    if constexpr (kAxes == 2) {
        return assumeRange(noise, -kPerlin2DBound, kPerlin2DBound, witness);
    } else {
        const F32 bounded = assumeRange(noise, -kPerlin3DBound, kPerlin3DBound, witness);
        // A chunk that is a whole cell has no tighter bounds of its own.
        if (chunksPerCell(call[0]).sameAs(I32(1)))
            return bounded;
        return assumeRange(bounded, ir::load<F32>(rows, offsetof(Rows, lowest)),
                           ir::load<F32>(rows, offsetof(Rows, highest)), witness);
    }
}

} // namespace

void defineLatticeNoise(Library& library) {
    library.section("Noise");
    const std::vector<Parameter> parameters{scaleParameter(), seedParameter()};
    library
        .function("perlin2D", "Smooth gradient noise from -0.71 to 0.71, mostly within 0.4 of 0. Its features are "
                              "`scale` chunks wide, a whole number from 1 up. 2D.")
        .overload(field(Type::Float, DimRule::Flat, parameters), perlin<2>);
    library
        .function("perlin3D", "Smooth gradient noise from -1.04 to 1.04, mostly within 0.5 of 0. Its features are "
                              "`scale` chunks wide, a whole number from 1 up. The cheapest smooth 3D noise.")
        .overload(field(Type::Float, DimRule::Solid, parameters), perlin<3>);

    const std::vector<Parameter> withCorners{scaleParameter(), seedParameter(), {Type::Float, "v", Role::SampledLow}};
    library
        .function("valueNoise2D", "Reads `v` at the corners of a grid of `scale` chunks, shifted by the seed, and "
                                  "blends linearly between them. `v` is usually `randPC`. 2D.")
        .overload(field(Type::Float, DimRule::Flat, withCorners), valueNoise);
    library.function("valueNoisePC", "`valueNoise2D` at the corner of each chunk column. PC.")
        .overload(field(Type::Float, DimRule::PerChunk, withCorners), valueNoise);
}

} // namespace woglac::stdlib
