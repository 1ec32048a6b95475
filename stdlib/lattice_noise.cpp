#include "compiler/support/hash.h"
#include "stdlib/families.h"
#include "stdlib/lattice.h"

namespace woglac::stdlib {
namespace {

/// Noises with different seeds shift their lattices apart, so that their cell borders do not line up.
std::array<InCell, 2> inShiftedCell(Environment& environment, I32 seed, I32 scale) {
    const ir::Place& place = environment.place();
    const I32 east = (seed & 0xffff) * 16, north = (seed >> 16) * 16;
    if (!place.isInOneColumn())
        return {inCell(place.position[0] + east, scale), inCell(place.position[1] + north, scale)};
    const ir::Ptr cell =
        prepare(environment.graph(), RoutineId::valueCell, {place.origin[0] + east, place.origin[1] + north, scale});
    return {inCell(cell, 0, place.local[0]), inCell(cell, sizeof(LatticeAxis), place.local[1])};
}

Value valueNoise(Call& call) {
    Environment& environment = call.environment();
    const I32 scale = chunksPerCell(call[0]);
    const auto [x, y] = inShiftedCell(environment, seedBits(call[1]) ^ environment.worldSeed(), scale);

    // ac-worldgen reads the corners where they lie after the shift.
    const auto corner = [&](I32 cell, int side) { return ((cell + side) * scale - kLatticeBias) * 16; };
    std::array<F32, 4> corners;
    for (int i = 0; i < 4; ++i)
        corners[i] = environment.sample(2, {corner(x.cell, i % 2), corner(y.cell, i / 2), 0}).number();
    return lerp(lerp(corners[0], corners[1], x.fraction), lerp(corners[2], corners[3], x.fraction), y.fraction);
}

template <int kAxes>
Value perlin(Call& call, const std::optional<Value>& at) {
    const I32 seed = hash::step(seedBits(call[1]), call.environment().worldSeed());
    if (at && kAxes == 2)
        return ir::lanewise(RoutineId::perlin2DAt, {(*at)[0], (*at)[1], seed, chunksPerCell(call[0])});
    if (at)
        return ir::lanewise(RoutineId::perlin3DAt, {(*at)[0], (*at)[1], (*at)[2], seed, chunksPerCell(call[0])});
    const auto& [x, y, z] = call.environment().place().position;
    if constexpr (kAxes == 2)
        return ir::lanewise(RoutineId::perlin2D, {x, y, seed, chunksPerCell(call[0])});
    return ir::lanewise(RoutineId::perlin3D, {x, y, z, seed, chunksPerCell(call[0])});
}

} // namespace

void defineLatticeNoise(Library& library) {
    library.section("Noise");
    const std::vector<Parameter> parameters{scaleParameter(), seedParameter()};
    library.function("perlin2D",
                     "Smooth gradient noise from -0.71 to 0.71, mostly within 0.4 of 0. Its features are "
                     "`scale` chunks wide, a whole number from 1 up. It keeps its detail all over the world. " +
                         noteOnAt(2));
    overloadNoise(library, 2, parameters, perlin<2>);
    library.function("perlin3D", "Smooth gradient noise from -1.04 to 1.04, mostly within 0.5 of 0. Its features are "
                                 "`scale` chunks wide, a whole number from 1 up. It is the cheapest smooth 3D noise, "
                                 "and keeps its detail all over the world. " +
                                     noteOnAt(3));
    overloadNoise(library, 3, parameters, perlin<3>);

    const std::vector<Parameter> withCorners{scaleParameter(), seedParameter(), {Type::Float, "v", Role::SampledLow}};
    library
        .function("valueNoise2D",
                  "Reads `v` at the corners of a grid of `scale` chunks, shifted by the seed, and "
                  "blends linearly between them. `v` is usually `randPC`. It keeps its detail all over the world. 2D.")
        .overload(positional(Type::Float, DimRule::Flat, withCorners), valueNoise);
    library.function("valueNoisePC", "`valueNoise2D` at the corner of each chunk column. PC.")
        .overload(positional(Type::Float, DimRule::PerChunk, withCorners), valueNoise);
}

} // namespace woglac::stdlib
