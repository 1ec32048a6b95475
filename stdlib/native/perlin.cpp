// Perlin noise for a whole chunk.
#include "stdlib/native/perlin.h"

#include "compiler/support/hash.h"
#include "stdlib/native/portable_math.h"
#include "stdlib/native/routines.h"

#include <atomic>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stdlib/native/perlin.cpp"
#include "stdlib/native/perlin_vectors.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::native::HWY_NAMESPACE {
namespace {

constexpr std::array<float, kPatchCells> kLaneX{0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
constexpr std::array<float, kPatchCells> kLaneY{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
constexpr std::array<float, kChunkSide> kCounting{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

HWY_INLINE std::array<Floats, 2> cellsOf(u32 patch, u32 firstLane) {
    const Int3 corner = cornerOf(patch);
    return {load(&kLaneX[firstLane]) + static_cast<float>(corner[0]),
            load(&kLaneY[firstLane]) + static_cast<float>(corner[1])};
}

void fillTile2D(const u32* args, void* out) {
    const PerlinChunk<2> chunk(args);
    for (u32 cell = 0; cell < kColumnCells; cell += kWidth)
        store(static_cast<float*>(out) + cell, chunk.at(cellsOf(cell / kPatchCells, cell % kPatchCells)));
}

/// `PerlinChunk::at`, with all that varies along z alone in tables, and all that does not outside the loop over z.
void fillTile3D(const u32* args, void* out) {
    const Bricks wanted = wantedBricks(args);
    if (wanted == 0)
        return;
    const PerlinChunk<3> chunk(args);
    std::array<std::array<float, kChunkSide>, 8> terms;
    std::array<float, kChunkSide> fades, rests;
    for (u32 z = 0; z < kChunkSide; z += kWidth) {
        for (u32 corner = 0; corner < 8; ++corner)
            store(&terms[corner][z], chunk.term(2, corner, load(&kCounting[z])));
        store(&fades[z], chunk.fade(2, load(&kCounting[z])));
        store(&rests[z], 1 - load(&fades[z]));
    }

    for (u32 cell = 0; cell < kColumnCells; cell += kWidth) {
        Bricks bricks = wanted & bricksOn(cell / kPatchCells);
        if (bricks == 0)
            continue;
        const auto [x, y] = cellsOf(cell / kPatchCells, cell % kPatchCells);
        const Floats fadeX = chunk.fade(0, x), restX = 1 - fadeX, fadeY = chunk.fade(1, y), restY = 1 - fadeY;
        std::array<Floats, 8> flat;
        for (u32 corner = 0; corner < 8; ++corner)
            flat[corner] = chunk.term(0, corner, x) + chunk.term(1, corner, y);
        for (; bricks != 0; bricks &= bricks - 1) {
            const u32 brick = std::countr_zero(bricks);
            for (u32 layer = 0; layer < 4; ++layer) {
                const u32 z = brick / kPatches * 4 + layer;
                std::array<Floats, 4> edges;
                for (u32 i = 0; i < 4; ++i)
                    edges[i] =
                        (flat[2 * i] + terms[2 * i][z]) * restX + (flat[2 * i + 1] + terms[2 * i + 1][z]) * fadeX;
                const Floats below = edges[0] * restY + edges[1] * fadeY, above = edges[2] * restY + edges[3] * fadeY;
                store(static_cast<float*>(out) + brick * kBrickCells + layer * kPatchCells + cell % kPatchCells,
                      below * rests[z] + above * fades[z]);
            }
        }
    }
}

/// Bounds each brick from the bounds of each corner's value. A corner's term is linear along its axis and each fade
/// rises, so both have their extremes at the brick's ends; and a blend rises with both values and is linear in the
/// fade.
void boundBricks(const u32* args, void* out) {
    const Bricks wanted = wantedBricks(args);
    if (wanted == 0)
        return;
    const PerlinChunk<3> chunk(args);
    auto& bounds = *static_cast<PerlinBounds*>(out);
    // All that varies along z alone, with a lane for each slab.
    using Slabs = float __attribute__((vector_size(4 * sizeof(float))));
    constexpr Slabs kBottoms{0, 4, 8, 12};
    std::array<Interval<Slabs>, 8> terms;
    for (u32 corner = 0; corner < 8; ++corner)
        terms[corner] = between(chunk.term(2, corner, kBottoms), chunk.term(2, corner, kBottoms + 3));
    const Interval<Slabs> fades{chunk.fade(2, kBottoms), chunk.fade(2, kBottoms + 3)};

    for (u32 patch = 0; patch < kPatches; patch += kWidth) {
        const Bricks inVector = bricksOn(patch) * ((1u << kWidth) - 1);
        if ((wanted & inVector) == 0)
            continue;
        const Floats x = load(&kLaneX[patch]) * 4, y = load(&kLaneY[patch]) * 4;
        const Interval<Floats> fadeX{chunk.fade(0, x), chunk.fade(0, x + 3)};
        const Interval<Floats> fadeY{chunk.fade(1, y), chunk.fade(1, y + 3)};
        std::array<Interval<Floats>, 8> flat;
        for (u32 corner = 0; corner < 8; ++corner)
            flat[corner] = between(chunk.term(0, corner, x), chunk.term(0, corner, x + 3)) +
                           between(chunk.term(1, corner, y), chunk.term(1, corner, y + 3));
        for (u32 slab = 0; slab < 4; ++slab) {
            if ((wanted & inVector & Bricks{0xffff} << slab * kPatches) == 0)
                continue;
            const auto here = [&](const Interval<Slabs>& slabs) HWY_ATTR {
                return Interval<Floats>{slabs.low[slab] - Floats{}, slabs.high[slab] - Floats{}};
            };
            const auto edge = [&](u32 i) HWY_ATTR {
                return blend(flat[2 * i] + here(terms[2 * i]), flat[2 * i + 1] + here(terms[2 * i + 1]), fadeX);
            };
            const auto [low, high] = blend(blend(edge(0), edge(1), fadeY), blend(edge(2), edge(3), fadeY), here(fades));
            store(&bounds.lowest[slab * kPatches + patch], low - kBoundsMargin);
            store(&bounds.highest[slab * kPatches + patch], high + kBoundsMargin);
        }
    }
}

} // namespace
} // namespace woglac::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace woglac::native {

std::array<float, 2> perlinGradient(u16 hash) {
    // Filled on demand, since most worlds touch few entries before their first reply. No gradient is (0, 0).
    static std::array<std::atomic<u64>, 65536> known;
    u64 bits = known[hash].load(std::memory_order_relaxed);
    if (bits == 0) {
        const auto angle = static_cast<float>(static_cast<double>(hash::unit(hash)) * std::numbers::pi * 2);
        bits = std::bit_cast<u64>(std::array{portableSin(angle), portableCos(angle)});
        known[hash].store(bits, std::memory_order_relaxed);
    }
    return std::bit_cast<std::array<float, 2>>(bits);
}

Prepare* find::perlin2DTile() { return WOGLAC_SIMD(fillTile2D); }
Prepare* find::perlin3DTile() { return WOGLAC_SIMD(fillTile3D); }
Prepare* find::perlin3DBounds() { return WOGLAC_SIMD(boundBricks); }

/// Takes the shifted origin and the scale.
Prepare* find::valueCell() {
    return [](const u32* args, void* out) {
        new (out) ValueCell{LatticeAxis(args[0], args[2]), LatticeAxis(args[1], args[2])};
    };
}

} // namespace woglac::native
#endif
