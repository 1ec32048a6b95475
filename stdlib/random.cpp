#include "compiler/support/hash.h"
#include "stdlib/families.h"

#include <fmt/format.h>

namespace woglac::stdlib {
namespace {

constexpr ir::Routine kSeedBits{"seedBits", [](const u32* seeds, const u32*, u32* out, u32 count) {
                                    for (u32 i = 0; i < count; ++i) {
                                        const float seed = ir::asFloat(seeds[i]);
                                        out[i] =
                                            std::abs(seed) < 0x1p63f ? static_cast<u32>(static_cast<i64>(seed)) : 0;
                                    }
                                }};

/// The part of `hash::step` that depends on the cell alone. Only the low half can reach `unit`.
constexpr auto kCellHashes = [] {
    std::array<u16, kChunkCells> hashes{};
    for (u32 cell = 0; cell < hashes.size(); ++cell)
        hashes[cell] = static_cast<u16>(std::rotl(hash::scramble(cell), 13));
    return hashes;
}();
constexpr ir::Routine kCellHashTable{.name = "cellHashes", .data = &kCellHashes};

Value whiteNoise(Call& call) {
    const ir::Place& place = call.scene().place();
    const I32 seed = hash::step(seedBits(call[0]), I32(hash::scramble(call.scene().worldSeed())));
    const I32 ofChunk = hash::finish(hash::of(seed, place.origin[0], place.origin[1], place.origin[2]));
    const I32 cell = place.solidCell();
    if (!cell.is(ir::Op::Cell) || cell.node().index != 3)
        return unit(hash::step(cell, ofChunk));
    // For a whole chunk, one load takes the place of three multiplications and two rotations.
    const I32 ofCell = ir::load<I32>(constants(call.scene().graph(), kCellHashTable), 0, cell, ir::Storage::Half);
    return unit(hash::finishStep(ofCell ^ rotl(ofChunk, 13)));
}

Value poissonDiscs(Call& call) {
    Scene& scene = call.scene();
    const I32 seed = hash::step(seedBits(call[0]), I32(scene.worldSeed()));
    const F32 radius = scene.valueIn(1, ir::Place::own(scene.graph()).projected(Dim::Flat)).number();
    if ((radius.variance() & ~ir::varies::kFrame) == 0)
        return scene.provided(ir::FieldKind::Poisson, {seed, radius}, {});
    return scene.provided(ir::FieldKind::Poisson, {seed}, {scene.store({radius})});
}

} // namespace

I32 seedBits(const Value& seed) { return ir::lanewise<I32>(kSeedBits, seed.number()); }

F32 unit(I32 hash) { return assumeRange(toFloat(hash & 0xffff) / 65535.0f, 0.0f, 1.0f); }

void defineRandom(Library& library) {
    library.section("Random values");
    constexpr std::array kScopes{"the whole world", "each chunk column", "each column of blocks", "each block"};
    for (Dim dim : {Dim::Constant, Dim::PerChunk, Dim::Flat, Dim::Solid})
        library
            .function(fmt::format("rand{}", nameOf(dim)),
                      fmt::format("A random number from 0 to 1, both included: one for {}. {}.",
                                  kScopes[static_cast<int>(dim)], nameOf(dim)))
            .overload(field(Type::Float, ir::always(dim), {seedParameter()}), whiteNoise);

    const Parameter radius{Type::Float, "radius", Role::SampledLow,
                           ir::StatedValues{.lowest = 1, .highest = 16, .otherwise = "a radius is kept from 1 to 16"}};
    library
        .function("poissonDisc2DBool",
                  "True at the centres of randomly placed discs that do not overlap, which spreads things out evenly. "
                  "`radius` is kept from 1 to 16, and may vary from place to place. 2D.")
        .overload(field(Type::Bool, DimRule::Flat, {seedParameter(), radius}), poissonDiscs);
}

} // namespace woglac::stdlib
