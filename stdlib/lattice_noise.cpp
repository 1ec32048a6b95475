#include "compiler/support/hash.h"
#include "stdlib/families.h"
#include "stdlib/lattice.h"

namespace woglac::stdlib {
namespace {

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
    const F32 alongX = positionInCell(cell, 0, environment.place().local[0]);
    const F32 alongY = positionInCell(cell, sizeof(LatticeAxis), environment.place().local[1]);
    return lerp(lerp(corners[0], corners[1], alongX), lerp(corners[2], corners[3], alongX), alongY);
}

template <int kAxes>
Value perlin(Call& call) {
    const I32 seed = hash::step(seedBits(call[1]), I32(call.environment().worldSeed()));
    const auto& [x, y, z] = call.environment().place().position;
    if constexpr (kAxes == 2)
        return ir::lanewise(RoutineId::perlin2D, {x, y, seed, chunksPerCell(call[0])});
    return ir::lanewise(RoutineId::perlin3D, {x, y, z, seed, chunksPerCell(call[0])});
}

} // namespace

void defineLatticeNoise(Library& library) {
    library.section("Noise");
    const std::vector<Parameter> parameters{scaleParameter(), seedParameter()};
    library
        .function("perlin2D", "Smooth gradient noise from -0.71 to 0.71, mostly within 0.4 of 0. Its features are "
                              "`scale` chunks wide, a whole number from 1 up. 2D.")
        .overload(positional(Type::Float, DimRule::Flat, parameters), perlin<2>);
    library
        .function("perlin3D", "Smooth gradient noise from -1.04 to 1.04, mostly within 0.5 of 0. Its features are "
                              "`scale` chunks wide, a whole number from 1 up. The cheapest smooth 3D noise.")
        .overload(positional(Type::Float, DimRule::Solid, parameters), perlin<3>);

    const std::vector<Parameter> withCorners{scaleParameter(), seedParameter(), {Type::Float, "v", Role::SampledLow}};
    library
        .function("valueNoise2D", "Reads `v` at the corners of a grid of `scale` chunks, shifted by the seed, and "
                                  "blends linearly between them. `v` is usually `randPC`. 2D.")
        .overload(positional(Type::Float, DimRule::Flat, withCorners), valueNoise);
    library.function("valueNoisePC", "`valueNoise2D` at the corner of each chunk column. PC.")
        .overload(positional(Type::Float, DimRule::PerChunk, withCorners), valueNoise);
}

} // namespace woglac::stdlib
