#include "compiler/support/hash.h"
#include "stdlib/families.h"

#include <fmt/format.h>

namespace woglac::stdlib {
namespace {

F32 octave(Call& call, int axes, F32 scale, I32 seed) {
    const F32 frequency = 1.0f / (scale * 16.0f);
    const Value p = toFloats(call.environment().place().position, axes);
    if (axes == 2)
        return ir::lanewise(RoutineId::simplex2D, {p[0] * frequency, p[1] * frequency, seed});
    return ir::lanewise(RoutineId::simplex3D, {p[0] * frequency, p[1] * frequency, p[2] * frequency, seed});
}

I32 firstSeed(Call& call) { return seedBits(call[1]) ^ call.environment().worldSeed(); }

F32 fractal(Call& call, int axes) {
    const auto octaves = static_cast<u32>(call[2].number().known().value());
    F32 sum = octave(call, axes, call[0].number(), firstSeed(call));
    float weight = 1, total = 1;
    for (u32 i = 1; i < octaves; ++i) {
        weight /= 2;
        total += weight;
        sum = sum + octave(call, axes, call[0].number() * weight, hash::step(i, firstSeed(call))) * weight;
    }
    return sum / total;
}

} // namespace

void defineSimplex(Library& library) {
    const Parameter anyScale{Type::Float, "scale", Role::Once};
    for (int axes : {2, 3}) {
        const DimRule dim = axes == 2 ? DimRule::Flat : DimRule::Solid;
        library
            .function(fmt::format("osimplex{}D", axes),
                      fmt::format("Simplex noise from -1 to 1, with features about `scale` chunks wide. Any scale is "
                                  "allowed. It shows its grid less than Perlin noise does, and costs more. {}D.",
                                  axes))
            .overload(positional(Type::Float, dim, {anyScale, seedParameter()}),
                      [axes](Call& call) { return octave(call, axes, call[0].number(), firstSeed(call)); });
        library
            .function(
                fmt::format("fbm{}D", axes),
                fmt::format("Fractal noise from -1 to 1: a weighted mean of `octaves` layers of `osimplex{0}D`, each "
                            "with half the scale and half the weight of the one before. Any scale is allowed; "
                            "`octaves` is a constant whole number from 1 to 16. {0}D.",
                            axes))
            .overload(
                positional(Type::Float, dim, {anyScale, seedParameter(), {Type::Float, "octaves", Role::Octaves}}),
                [axes](Call& call) { return fractal(call, axes); });
    }
}

} // namespace woglac::stdlib
