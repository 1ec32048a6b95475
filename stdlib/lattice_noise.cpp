#include "compiler/ir/hash.h"
#include "stdlib/families.h"
#include "stdlib/lattice.h"
#include "stdlib/perlin.h"
#include "stdlib/portable_math.h"

#include <atomic>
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
T blendCorners(std::array<T, kCorners> corners, Blend blend) {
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

/// Perlin noise over one chunk. All but the final blend varies along one axis only, and is tabulated here.
template <int kAxes>
struct PerlinRows {
    std::array<std::array<Row, kAxes>, 1 << kAxes> terms; ///< What each axis adds to each corner's value.
    std::array<Row, kAxes> fades;
    float lowest, highest;
};

std::array<float, 3> edgeGradient(u32 hash) {
    const u32 edge = hash % 12;
    std::array<float, 3> gradient{};
    gradient[edge / 4] = (edge & 1) != 0 ? 1 : -1;
    gradient[(edge / 4 + 1) % 3] = (edge & 2) != 0 ? 1 : -1;
    return gradient;
}

/// Bounds over the chunk. Each term is linear and each fade rises, so a row's ends are its extremes; a blend rises
/// with both values and is linear in the fade. The margin is a hundred times what rounding can add.
void boundChunk(PerlinRows<3>& rows) {
    constexpr float kMargin = 1e-3f;
    using Range = std::array<float, 2>;
    std::array<Range, 8> corners{};
    for (int corner = 0; corner < 8; ++corner) {
        for (const Row& term : rows.terms[corner]) {
            corners[corner][0] += std::min(term.front(), term.back());
            corners[corner][1] += std::max(term.front(), term.back());
        }
    }
    const Range whole = blendCorners(corners, [&](Range a, Range b, int axis) {
        const auto at = [&](int side, float fade) { return a[side] + (b[side] - a[side]) * fade; };
        const float first = rows.fades[axis].front(), last = rows.fades[axis].back();
        return Range{std::min(at(0, first), at(0, last)), std::max(at(1, first), at(1, last))};
    });
    rows.lowest = std::max(whole[0] - kMargin, -kPerlin3DBound);
    rows.highest = std::min(whole[1] + kMargin, kPerlin3DBound);
}

/// Takes the hashed seed, the scale and the shifted origin.
template <int kAxes>
PerlinRows<kAxes> tabulatePerlin(const u32* args) {
    PerlinRows<kAxes> rows;
    std::array<LatticeAxis, kAxes> axes;
    for (int axis = 0; axis < kAxes; ++axis) {
        axes[axis] = LatticeAxis(args[2 + axis], args[1]);
        for (int l = 0; l < kChunkSide; ++l) {
            const float t = axes[axis].at(l), t2 = t * t, t4 = t2 * t2;
            rows.fades[axis][l] = 6 * t4 * t - 15 * t4 + 10 * t2 * t;
        }
    }
    for (u32 corner = 0; corner < rows.terms.size(); ++corner) {
        const auto side = [&](int axis) { return corner >> axis & 1; };
        const u32 x = axes[0].cell + side(0), y = axes[1].cell + side(1);
        std::array<float, kAxes> gradient;
        if constexpr (kAxes == 2)
            gradient = perlinGradient(static_cast<u16>(hash::of(args[0], x, y)));
        else
            gradient = edgeGradient(hash::of(args[0], x, y, axes[2].cell + side(2)));
        for (int axis = 0; axis < kAxes; ++axis) {
            const float first = (axes[axis].start - static_cast<float>(side(axis))) * gradient[axis];
            const float step = axes[axis].step * gradient[axis];
            for (int l = 0; l < kChunkSide; ++l)
                rows.terms[corner][axis][l] = first + static_cast<float>(l) * step;
        }
    }
    if constexpr (kAxes == 3)
        boundChunk(rows);
    return rows;
}

template <int kAxes>
constexpr ir::Routine kPerlinRows =
    preparing<PerlinRows<kAxes>, tabulatePerlin<kAxes>>(kAxes == 2 ? "perlin2D" : "perlin3D");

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
    if constexpr (kAxes == 2)
        return assumeRange(noise, -kPerlin2DBound, kPerlin2DBound, witness);
    else
        return assumeRange(assumeRange(noise, -kPerlin3DBound, kPerlin3DBound, witness),
                           ir::load<F32>(rows, offsetof(Rows, lowest)), ir::load<F32>(rows, offsetof(Rows, highest)),
                           witness);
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
