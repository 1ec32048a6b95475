#include "compiler/support/hash.h"
#include "stdlib/families.h"

#include <fmt/format.h>

namespace woglac::stdlib {
namespace {

Value whiteNoise(Call& call) {
    const ir::Place& place = call.environment().place();
    const I32 seed = hash::step(seedBits(call[0]), I32(hash::scramble(call.environment().worldSeed())));
    const I32 ofChunk = hash::finish(hash::of(seed, place.origin[0], place.origin[1], place.origin[2]));
    const I32 cell = place.cell(ir::Shape::Solid);
    if (!cell.is(ir::Op::Cell))
        return unit(hash::step(place.local[0] + (place.local[1] << 4) + (place.local[2] << 8), ofChunk));
    // For a whole chunk, one load takes the place of three multiplications and two rotations.
    const I32 ofCell =
        ir::load<I32>(constants(call.environment().graph(), RoutineId::cellHashes), 0, cell, ir::Storage::Half);
    return unit(hash::finishStep(ofCell ^ rotl(ofChunk, 13)));
}

Value poissonDiscs(Call& call) {
    Environment& environment = call.environment();
    const I32 seed = hash::step(seedBits(call[0]), I32(environment.worldSeed()));
    const F32 radius = environment.valueIn(1, ir::Place::own(environment.graph()).projected(Dim::Flat)).number();
    return environment.discs(seed, radius);
}

} // namespace

I32 seedBits(const Value& seed) { return ir::lanewise<I32>(RoutineId::seedBits, {seed.number()}); }

F32 unit(I32 hash) { return toFloat(hash & 0xffff) / 65535.0f; }

void defineRandom(Library& library) {
    library.section("Random values");
    constexpr std::array kScopes{"the whole world", "each chunk column", "each column of blocks", "each block"};
    for (Dim dim : {Dim::Constant, Dim::PerChunk, Dim::Flat, Dim::Solid})
        library
            .function(fmt::format("rand{}", nameOf(dim)),
                      fmt::format("A random number from 0 to 1, both included: one for {}. {}.",
                                  kScopes[static_cast<int>(dim)], nameOf(dim)))
            .overload(positional(Type::Float, ir::always(dim), {seedParameter()}), whiteNoise);

    const Parameter radius{Type::Float, "radius", Role::SampledLow,
                           ir::StatedValues{.lowest = 1, .highest = 16, .otherwise = "a radius is kept from 1 to 16"}};
    library
        .function("poissonDisc2DBool",
                  "True at the centres of randomly placed discs that do not overlap, which spreads things out evenly. "
                  "`radius` is kept from 1 to 16, and may vary from place to place. 2D.")
        .overload(positional(Type::Bool, DimRule::Flat, {seedParameter(), radius}), poissonDiscs);
}

} // namespace woglac::stdlib
