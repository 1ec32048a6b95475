#include "stdlib/native/perlin.h"

#include "compiler/support/hash.h"
#include "stdlib/native/portable_math.h"
#include "stdlib/native/routines.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stdlib/native/perlin.cpp"
#include "compiler/support/simd.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::native::HWY_NAMESPACE {
namespace {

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

void tabulatePerlin2D(const u32* args, void* out) { tabulatePerlin<2>(args, *new (out) PerlinRows<2>); }
void tabulatePerlin3D(const u32* args, void* out) { tabulatePerlin<3>(args, *new (out) PerlinRows<3>); }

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

Prepare* find::perlin2D() { return WOGLAC_SIMD(tabulatePerlin2D); }
Prepare* find::perlin3D() { return WOGLAC_SIMD(tabulatePerlin3D); }

/// Takes the shifted origin and the scale.
Prepare* find::valueCell() {
    return [](const u32* args, void* out) {
        new (out) ValueCell{LatticeAxis(args[0], args[2]), LatticeAxis(args[1], args[2])};
    };
}

} // namespace woglac::native
#endif
