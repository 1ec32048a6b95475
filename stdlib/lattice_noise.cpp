#include "compiler/support/clones.h"
#include "compiler/support/hash.h"
#include "stdlib/families.h"
#include "stdlib/lattice.h"
#include "stdlib/perlin.h"
#include "stdlib/portable_math.h"

#include <atomic>
#include <cstring>
#include <numbers>

namespace woglac::stdlib {
namespace {

/// Noises with different seeds shift their lattices apart, so that their cell borders do not line up.
ir::Position shiftedOrigin(Call& call, I32 by) {
    const auto& [x, y, z] = call.scene().place().origin;
    return {x + (by & 0xffff) * 16, y + (by >> 16) * 16, z};
}

/// Blends values at a cell's corners along x, then y, then z. Bit `a` of a corner's index is its side on axis `a`.
template <class T, std::size_t kCorners, class Blend>
[[gnu::always_inline]] inline T blendCorners(std::array<T, kCorners> corners, Blend blend) {
    int axis = 0;
    for (std::size_t count = kCorners / 2; count > 0; count /= 2, ++axis)
        for (std::size_t i = 0; i < count; ++i)
            corners[i] = blend(corners[2 * i], corners[2 * i + 1], axis);
    return corners[0];
}

using ValueCell = std::array<LatticeAxis, 2>;

ValueCell findValueCell(const u32* args) { return {LatticeAxis(args[0], args[2]), LatticeAxis(args[1], args[2])}; }

constexpr ir::Routine kValueCell = preparing<ValueCell, findValueCell>("valueCell");

Value valueNoise(Call& call) {
    Scene& scene = call.scene();
    const I32 scale = chunksPerCell(call[0]);
    const ir::Position origin = shiftedOrigin(call, seedBits(call[1]) ^ scene.worldSeed());
    const ir::Ptr cell = prepare(scene.graph(), kValueCell, {origin[0], origin[1], scale});

    // ac-worldgen reads the corners where they lie after the shift.
    const auto corner = [&](int axis, int side) {
        return ((ir::load<I32>(cell, axis * sizeof(LatticeAxis)) + side) * scale - kLatticeBias) * 16;
    };
    std::array<F32, 4> corners;
    for (int i = 0; i < 4; ++i)
        corners[i] = scene.sample(2, {corner(0, i % 2), corner(1, i / 2), 0}).number();
    return blendCorners(corners, [&](F32 a, F32 b, int axis) {
        return lerp(a, b, positionInCell(cell, axis * sizeof(LatticeAxis), scene.place().local[axis]));
    });
}

using Row = std::array<float, kChunkSide>;

/// Half a row. Left to itself, the compiler would rather vectorise across the corners.
using Eight = float __attribute__((vector_size(sizeof(Row) / 2)));

/// `compute` turns each cell's place in the row into its value.
template <class Compute>
[[gnu::always_inline]] inline void fillRow(Row& row, Compute compute) {
    for (int first = 0; first < kChunkSide; first += 8) {
        Eight values = Eight{0, 1, 2, 3, 4, 5, 6, 7} + static_cast<float>(first);
        compute(values);
        std::memcpy(&row[first], &values, sizeof values);
    }
}

/// Perlin noise over one chunk. All but the final blend varies along one axis only, and is tabulated here.
template <int kAxes>
struct PerlinRows {
    std::array<std::array<Row, kAxes>, 1 << kAxes> terms; ///< What each axis adds to each corner's value.
    std::array<Row, kAxes> fades;
    float lowest, highest;
};

/// One component of the gradient along one of a cube's twelve edges.
float edgeGradient(u32 hash, u32 axis) {
    const u32 edge = hash % 12, first = edge / 4, second = first == 2 ? 0 : first + 1;
    const auto sign = [&](u32 bit) { return (edge & bit) != 0 ? 1.0f : -1.0f; };
    return axis == first ? sign(1) : axis == second ? sign(2) : 0;
}

/// Bounds over the chunk, from those of each corner's value. Each fade rises, so its row's ends are its extremes, and
/// a blend rises with both values and is linear in the fade. The margin is a hundred times what rounding can add.
[[gnu::always_inline]] inline void boundChunk(PerlinRows<3>& rows, const std::array<float, 8>& lowest,
                                              const std::array<float, 8>& highest) {
    constexpr float kMargin = 1e-3f;
    const auto bound = [&](const std::array<float, 8>& corners, auto pick) {
        return blendCorners(corners, [&](float a, float b, int axis) {
            return a + pick((b - a) * rows.fades[axis].front(), (b - a) * rows.fades[axis].back());
        });
    };
    rows.lowest = std::max(bound(lowest, [](float a, float b) { return std::min(a, b); }) - kMargin, -kPerlin3DBound);
    rows.highest = std::min(bound(highest, [](float a, float b) { return std::max(a, b); }) + kMargin, kPerlin3DBound);
}

/// Takes the hashed seed, the scale and the shifted origin. The loops that are kept rolled become vector code.
template <int kAxes>
[[gnu::always_inline]] inline void tabulatePerlin(const u32* args, PerlinRows<kAxes>& rows) {
    constexpr u32 kCorners = 1 << kAxes;
    const u32 seed = args[0], scale = args[1];
    std::array<LatticeAxis, kAxes> axes;
    for (u32 axis = 0; axis < kAxes; ++axis)
        axes[axis] = LatticeAxis(args[2 + axis], scale);

    std::array<std::array<float, kCorners>, kAxes> gradients;
#pragma GCC unroll 1
    for (u32 corner = 0; corner < kCorners; ++corner) {
        const u32 x = axes[0].cell + (corner & 1), y = axes[1].cell + (corner >> 1 & 1);
        if constexpr (kAxes == 2) {
            const std::array<float, 2> gradient = perlinGradient(static_cast<u16>(hash::of(seed, x, y)));
            gradients[0][corner] = gradient[0], gradients[1][corner] = gradient[1];
        } else {
            for (u32 axis = 0; axis < kAxes; ++axis)
                gradients[axis][corner] = edgeGradient(hash::of(seed, x, y, axes[2].cell + (corner >> 2)), axis);
        }
    }

    std::array<float, kCorners> lowest{}, highest{};
    for (u32 axis = 0; axis < kAxes; ++axis) {
        const LatticeAxis along = axes[axis];
        std::array<float, kCorners> firsts, steps;
#pragma GCC unroll 1
        for (u32 corner = 0; corner < kCorners; ++corner) {
            firsts[corner] = (along.start - ((corner & 1 << axis) != 0 ? 1.0f : 0.0f)) * gradients[axis][corner];
            steps[corner] = along.step * gradients[axis][corner];
            lowest[corner] += firsts[corner] + std::min(0.0f, 15 * steps[corner]);
            highest[corner] += firsts[corner] + std::max(0.0f, 15 * steps[corner]);
        }
        for (u32 corner = 0; corner < kCorners; ++corner)
            fillRow(rows.terms[corner][axis], [&](Eight& l) { l = firsts[corner] + l * steps[corner]; });
        fillRow(rows.fades[axis], [&](Eight& l) {
            const Eight t = along.start + l * along.step, t2 = t * t, t4 = t2 * t2;
            l = 6 * t4 * t - 15 * t4 + 10 * t2 * t;
        });
    }
    if constexpr (kAxes == 3)
        boundChunk(rows, lowest, highest);
}

WOGLAC_VECTOR_CLONES void tabulatePerlin2D(const u32* args, void* out) {
    tabulatePerlin<2>(args, *new (out) PerlinRows<2>);
}
WOGLAC_VECTOR_CLONES void tabulatePerlin3D(const u32* args, void* out) {
    tabulatePerlin<3>(args, *new (out) PerlinRows<3>);
}

template <int kAxes>
constexpr ir::Routine kPerlinRows{kAxes == 2 ? "perlin2D" : "perlin3D", nullptr,
                                  kAxes == 2 ? tabulatePerlin2D : tabulatePerlin3D, ir::kWordsIn<PerlinRows<kAxes>>};

template <int kAxes>
Value perlin(Call& call) {
    using Rows = PerlinRows<kAxes>;
    Scene& scene = call.scene();
    const I32 seed = hash::step(seedBits(call[1]), I32(scene.worldSeed()));
    const ir::Position origin = shiftedOrigin(call, seed);
    const ir::Ptr rows =
        prepare(scene.graph(), kPerlinRows<kAxes>, {seed, chunksPerCell(call[0]), origin[0], origin[1], origin[2]});
    const auto along = [&](int axis, std::size_t firstRow) {
        return ir::load<F32>(rows, firstRow + axis * sizeof(Row), scene.place().local[axis]);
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

std::array<float, 2> perlinGradient(u16 hash) {
    // Filled on demand, since most worlds touch few entries before their first reply. No gradient is (0, 0).
    static std::array<std::atomic<u64>, 65536> known;
    u64 bits = known[hash].load(std::memory_order_relaxed);
    if (bits == 0) {
        const auto angle = static_cast<float>(static_cast<double>(hash::unit(hash)) * std::numbers::pi * 2);
        bits = std::bit_cast<u64>(std::array{portable::sin(angle), portable::cos(angle)});
        known[hash].store(bits, std::memory_order_relaxed);
    }
    return std::bit_cast<std::array<float, 2>>(bits);
}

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
