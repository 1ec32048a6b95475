#include "stdlib/simplex.h"

#include "compiler/support/hash.h"
#include "compiler/support/limits.h"
#include "stdlib/families.h"

#include <fmt/format.h>

namespace woglac::stdlib {
namespace {

/// In edition 2, each layer starts up to this many cells from a corner of its lattice, where it is always 0.
constexpr float kFarthestStart = 4;

F32 layerOf(Call& call, const Value& position, u32 octave, F32 scale) {
    Environment& environment = call.environment();
    return simplexLayer(environment.program().edition, environment.worldSeed(), seedBits(call[1]), octave,
                        inCells(position, scale));
}

Value simplex(Call& call, const Value& position) { return layerOf(call, position, 0, call[0].number()); }

Value fractal(Call& call, const Value& position) {
    const auto octaves = static_cast<u32>(call[2].number().known().value());
    F32 sum = layerOf(call, position, 0, call[0].number());
    float weight = 1, total = 1;
    for (u32 i = 1; i < octaves; ++i) {
        weight /= 2;
        total += weight;
        sum = sum + layerOf(call, position, i, call[0].number() * weight) * weight;
    }
    return sum / total;
}

void overloadAnywhere(Library& library, int axes, const std::vector<Parameter>& parameters,
                      Value (*meaning)(Call&, const Value& position)) {
    overloadNoise(library, axes, parameters, [=](Call& call, const std::optional<Value>& at) {
        // Adding 0 turns a -0 into the 0 that the short form has.
        return meaning(call, at ? Value::build(axes, [&](int axis) { return (*at)[axis] + 0.0f; })
                                : toFloats(call.environment().place().position, axes));
    });
}

} // namespace

Value inCells(const Value& position, F32 scale) {
    const F32 frequency = 1.0f / (scale * 16.0f);
    return Value::build(position.size, [&](int axis) { return position[axis] * frequency; });
}

F32 simplexLayer(u32 edition, I32 worldSeed, I32 seed, u32 octave, const Value& q) {
    if (edition == 1) {
        const I32 key = octave == 0 ? seed ^ worldSeed : hash::step(octave, seed ^ worldSeed);
        return q.size == 2 ? ir::lanewise(RoutineId::simplex2D, {q[0], q[1], key})
                           : ir::lanewise(RoutineId::simplex3D, {q[0], q[1], q[2], key});
    }
    const I32 key = hash::of(I32(0), worldSeed, seed, octave);
    const auto along = [&](int axis) { return q[axis] + unit(hash::of(key, axis)) * kFarthestStart; };
    return q.size == 2 ? ir::lanewise(RoutineId::salted2D, {along(0), along(1), key})
                       : ir::lanewise(RoutineId::salted3D, {along(0), along(1), along(2), key});
}

void defineSimplex(Library& library) {
    const Parameter anyScale{Type::Float, "scale", Role::Once};
    const Parameter octaves = constantParameter("octaves", wholeBetween<1, kMaxOctaves>());
    for (int axes : {2, 3}) {
        library.function(
            fmt::format("osimplex{}D", axes),
            fmt::format("Simplex noise from -1 to 1, with features about `scale` chunks wide. Any scale is allowed. It "
                        "shows its grid less than Perlin noise does, and costs more. It keeps its detail to about 2^22 "
                        "blocks from the origin, moves in steps beyond 2^24, and may be 0 near 2^31. In edition 1 it "
                        "is 0 at the origin, and noises of one scale with near seeds are related; in edition 2 neither "
                        "is so. {}",
                        noteOnAt(axes)));
        overloadAnywhere(library, axes, {anyScale, seedParameter()}, simplex);
        library.function(
            fmt::format("fbm{}D", axes),
            fmt::format("Fractal noise from -1 to 1: a weighted mean of `octaves` layers of `osimplex{}D`, each with "
                        "half the scale and half the weight of the one before. Any scale is allowed; `octaves` is a "
                        "constant whole number from 1 to 16. It has the same reach as that noise, and in edition 1 the "
                        "same oddities. {}",
                        axes, noteOnAt(axes)));
        overloadAnywhere(library, axes, {anyScale, seedParameter(), octaves}, fractal);
    }
}

} // namespace woglac::stdlib
