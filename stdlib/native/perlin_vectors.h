// What the files of Perlin noise share. It stands in for `simd.h`, and so is read once for each instruction set.

#include "compiler/support/hash.h"
#include "stdlib/native/perlin.h"

#include <cstring>

#include "compiler/support/simd.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::native::HWY_NAMESPACE {

/// A vector of this CPU. It holds a whole patch, or a part of one.
using Floats = float __attribute__((vector_size(std::min(HWY_MAX_BYTES, 64))));
using Words = u32 __attribute__((vector_size(sizeof(Floats))));
constexpr u32 kWidth = sizeof(Floats) / sizeof(float);

HWY_INLINE Floats load(const float* from) {
    Floats values;
    std::memcpy(&values, from, sizeof values);
    return values;
}

HWY_INLINE void store(float* to, Floats values) { std::memcpy(to, &values, sizeof values); }

/// One component of the gradient along one of a cube's twelve edges. `Word` is a `u32`, or a vector of them.
template <class Word>
HWY_INLINE auto edgeGradient(Word edge, u32 axis) {
    using Float = std::conditional_t<std::is_integral_v<Word>, float, Floats>;
    const Word first = edge >> 2;
    const Word sign = first == axis ? edge & 1 : edge & 2;
    return first == (axis + 1) % 3 ? Float{} : sign != 0 ? Float{} + 1 : Float{} - 1;
}

/// Noises with different seeds shift their lattices apart, so that their cell borders do not line up.
HWY_INLINE u32 shiftAlong(u32 axis, u32 seed) {
    return axis == 0 ? (seed & 0xffff) * 16 : axis == 1 ? (seed >> 16) * 16 : 0;
}

template <class T>
HWY_INLINE T faded(T t) {
    const T t2 = t * t, t4 = t2 * t2;
    return 6 * t4 * t - 15 * t4 + 10 * t2 * t;
}

/// Blends the corners' values along x, then y, then z.
template <class T, std::size_t kAxes>
HWY_INLINE T blendCorners(std::array<T, 1 << kAxes> corners, const std::array<T, kAxes>& fades) {
    for (u32 axis = 0, count = corners.size() / 2; axis < kAxes; ++axis, count /= 2)
        for (u32 i = 0; i < count; ++i)
            corners[i] = corners[2 * i] * (1 - fades[axis]) + corners[2 * i + 1] * fades[axis];
    return corners[0];
}

/// The noise within one chunk. `T` is a float or a vector of them, and `local` counts blocks from the chunk's corner.
template <u32 kAxes>
class PerlinChunk {
public:
    static constexpr u32 kCorners = 1 << kAxes;

    /// Takes a position in the chunk, the hashed seed and the scale.
    HWY_INLINE explicit PerlinChunk(const u32* args) {
        const u32 seed = args[kAxes];
        for (u32 axis = 0; axis < kAxes; ++axis)
            axes_[axis] = LatticeAxis(args[axis] + shiftAlong(axis, seed), args[kAxes + 1]);

        // Kept rolled, these loops become vector code.
        std::array<std::array<float, kCorners>, kAxes> gradients;
#pragma GCC unroll 1
        for (u32 corner = 0; corner < kCorners; ++corner) {
            const u32 x = axes_[0].cell + (corner & 1), y = axes_[1].cell + (corner >> 1 & 1);
            if constexpr (kAxes == 2) {
                const std::array<float, 2> gradient = perlinGradient(static_cast<u16>(hash::of(seed, x, y)));
                gradients[0][corner] = gradient[0];
                gradients[1][corner] = gradient[1];
            } else {
                const u32 edge = hash::of(seed, x, y, axes_[2].cell + (corner >> 2)) % 12;
                for (u32 axis = 0; axis < kAxes; ++axis)
                    gradients[axis][corner] = edgeGradient(edge, axis);
            }
        }
        for (u32 axis = 0; axis < kAxes; ++axis) {
#pragma GCC unroll 1
            for (u32 corner = 0; corner < kCorners; ++corner) {
                const float side = (corner & 1 << axis) != 0 ? 1.0f : 0.0f;
                firsts_[axis][corner] = (axes_[axis].start - side) * gradients[axis][corner];
                steps_[axis][corner] = axes_[axis].step * gradients[axis][corner];
            }
        }
    }

    /// What one axis adds to a corner's value.
    template <class T>
    HWY_INLINE T term(u32 axis, u32 corner, T local) const {
        return firsts_[axis][corner] + local * steps_[axis][corner];
    }

    template <class T>
    HWY_INLINE T fade(u32 axis, T local) const {
        return faded(axes_[axis].start + local * axes_[axis].step);
    }

    template <class T>
    HWY_INLINE T at(const std::array<T, kAxes>& local) const {
        std::array<T, kCorners> corners;
        for (u32 corner = 0; corner < kCorners; ++corner) {
            corners[corner] = term(0, corner, local[0]);
            for (u32 axis = 1; axis < kAxes; ++axis)
                corners[corner] += term(axis, corner, local[axis]);
        }
        std::array<T, kAxes> fades;
        for (u32 axis = 0; axis < kAxes; ++axis)
            fades[axis] = fade(axis, local[axis]);
        return blendCorners(corners, fades);
    }

private:
    std::array<LatticeAxis, kAxes> axes_;
    std::array<std::array<float, kCorners>, kAxes> firsts_, steps_;
};

HWY_INLINE Bricks wantedBricks(const u32* args) { return args[5] | Bricks{args[6]} << 32; }

template <class T>
struct Interval {
    T low, high;

    HWY_INLINE Interval operator+(const Interval& other) const { return {low + other.low, high + other.high}; }
};

template <class T>
HWY_INLINE Interval<T> between(T a, T b) {
    return {b < a ? b : a, a < b ? b : a};
}

HWY_INLINE Interval<Floats> blend(Interval<Floats> a, Interval<Floats> b, Interval<Floats> share) {
    const Floats low = b.low - a.low, high = b.high - a.high;
    return {a.low + between(low * share.low, low * share.high).low,
            a.high + between(high * share.low, high * share.high).high};
}

/// A hundred times what rounding can add to a blend of intervals.
constexpr float kBoundsMargin = 1e-3f;

} // namespace woglac::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
