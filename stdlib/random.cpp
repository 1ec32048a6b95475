#include "compiler/support/hash.h"
#include "stdlib/families.h"

#include <fmt/format.h>

namespace woglac::stdlib {
namespace {

Value whiteNoise(Call& call, const std::optional<Value>& at) {
    const ir::Place place = at ? ir::Place::at(blockAt(*at)) : call.environment().place();
    const I32 seed = hash::step(seedBits(call[0]), hash::scramble(call.environment().worldSeed()));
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
    const I32 seed = hash::step(seedBits(call[0]), environment.worldSeed());
    const F32 radius = environment.valueIn(1, ir::Place::own(environment.graph()).projected(Dim::Flat)).number();
    return environment.discs(seed, radius);
}

I32 floorRest(I32 dividend, I32 divisor) { return ir::lanewise<I32>(RoutineId::floorRest, {dividend, divisor}); }

Value site(Call& call) {
    Environment& environment = call.environment();
    const I32 spacing = max(toInt(call[0].number()), I32(1));
    const I32 margin = min(max(toInt(ceil(call[1].number())), I32(0)), (spacing - 1) >> 1);
    // Squares of whole chunks have one site for a whole column.
    const bool isAligned = spacing.isConstant() && spacing.bits() % kChunkSide == 0;
    const ir::Position& here = isAligned ? environment.place().origin : environment.place().position;
    const std::array corner{here[0] - floorRest(here[0], spacing), here[1] - floorRest(here[1], spacing)};
    return Value::build(2, [&](int axis) {
        const I32 random = hash::of(I32(0), environment.worldSeed(), seedBits(call[2]), corner[0], corner[1], axis);
        return toFloat(corner[axis] + margin + floorRest(random >> 1, spacing - margin - margin));
    });
}

std::string objectToWideMargin(std::span<const std::optional<float>> args) {
    const float spacing = args[0].value_or(NAN), margin = args[1].value_or(NAN);
    return 2 * margin > spacing
               ? fmt::format("has no room for a site; keep its margin under half its spacing, {}", spacing / 2)
               : "";
}

} // namespace

I32 seedBits(const Value& seed) { return ir::lanewise<I32>(RoutineId::seedBits, {seed.number()}); }

F32 unit(I32 hash) { return toFloat(hash & 0xffff) / 65535.0f; }

void defineRandom(Library& library) {
    library.section("Random values");
    constexpr std::array kScopes{"the whole world", "each chunk column", "each column of blocks", "each block"};
    for (Dim dim : {Dim::Constant, Dim::PerChunk, Dim::Flat, Dim::Solid}) {
        const int axes = static_cast<int>(dim);
        library.function(
            fmt::format("rand{}", nameOf(dim)),
            fmt::format("A random number from 0 to 1, both included: one for {}. {}", kScopes[axes],
                        dim < Dim::Flat ? fmt::format("{}.", nameOf(dim)) : noteOnAt(axes) + " That is rounded down."));
        if (dim < Dim::Flat)
            library.overload(positional(Type::Float, ir::always(dim), {seedParameter()}),
                             [](Call& call) { return whiteNoise(call, std::nullopt); });
        else
            overloadNoise(library, axes, {seedParameter()}, whiteNoise);
    }

    library.function("poissonDisc2DBool",
                     "True at the centres of randomly placed discs, which spreads things out evenly. `radius` may vary "
                     "from place to place, and is kept from 1 to 64. No two discs overlap. In edition 1 it is kept to "
                     "16, and discs crowd at the edges of chunks and may overlap across their corners. 2D.");
    const std::array radii{
        ir::StatedValues{.lowest = 1,
                         .highest = 16,
                         .otherwise = "a radius is kept from 1 to 16, or to 64 with 'pragma edition = 2;'"},
        ir::StatedValues{.lowest = 1, .highest = 64, .otherwise = "a radius is kept from 1 to 64"}};
    for (u32 edition : {1, 2})
        library.overload(
            inEdition(edition,
                      positional(Type::Bool, DimRule::Flat,
                                 {seedParameter(), {Type::Float, "radius", Role::SampledLow, radii[edition - 1]}})),
            poissonDiscs);

    const ir::Demand notNegative{"number from 0 up", [](float margin) { return margin >= 0; }};
    Signature sparse = positional(Type::Float2, DimRule::Flat,
                                  {{Type::Float, "spacing", Role::Once, std::nullopt, wholeBetween<1, 1 << 30>()},
                                   {Type::Float, "margin", Role::Once, std::nullopt, notNegative},
                                   seedParameter()});
    sparse.objection = objectToWideMargin;
    library
        .function("site2D",
                  "The one site in this column's square of a grid of `spacing` blocks: a random block at least "
                  "`margin` from the square's edges. `worldPos2D() == site2D(2048, 400, #1)` is where a rare "
                  "landmark stands. Like all positions, it is exact to 2^24 blocks from the origin. 2D.")
        .overload(sparse, site);
}

} // namespace woglac::stdlib
