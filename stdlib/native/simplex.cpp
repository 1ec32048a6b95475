#include "stdlib/native/simplex.h"

#include "stdlib/native/routines.h"

#include <bit>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stdlib/native/simplex.cpp"
#include "compiler/support/simd.h"

// The constants are FastNoise2's. Worlds depend on the order of every operation on floats.
HWY_BEFORE_NAMESPACE();
namespace woglac::native::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kPatchCells> kFloats;
constexpr hn::CappedTag<u32, kPatchCells> kWords;
using Floats = decltype(hn::Zero(kFloats));
using Words = decltype(hn::Zero(kWords));
using Mask = decltype(hn::FirstN(kFloats, 0));

constexpr bool kIsWideX86 = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2;
constexpr std::array<u32, 3> kPrimes{501125321, 1136930381, 1720413743};

HWY_INLINE Floats all(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Words word(u32 value) { return hn::Set(kWords, value); }
HWY_INLINE Words wordsAt(const u32* from) { return hn::LoadU(kWords, from); }
HWY_INLINE Floats floatsAt(const u32* from) { return hn::BitCast(kFloats, wordsAt(from)); }
HWY_INLINE void store(u32* to, Floats values) { hn::StoreU(hn::BitCast(kWords, values), kWords, to); }

HWY_INLINE Floats pick(Mask mask, Floats a, Floats b) { return hn::IfThenElse(mask, a, b); }
HWY_INLINE Words pick(Mask mask, Words a, Words b) { return hn::IfThenElse(hn::RebindMask(kWords, mask), a, b); }
HWY_INLINE Mask hasBits(Words hash, u32 among, u32 bits) {
    return hn::RebindMask(kFloats, hn::Eq(hn::And(hash, word(among)), word(bits)));
}

template <int kBit>
HWY_INLINE Floats flipByBit(Floats value, Words hash) {
    return hn::Xor(value, hn::BitCast(kFloats, hn::And(hn::ShiftLeft<31 - kBit>(hash), word(0x80000000))));
}

/// As `toInt32`, which is what x86 does by itself.
HWY_INLINE Words toWhole(Floats x) {
#if HWY_TARGET == HWY_AVX3
    return Words{_mm512_maskz_cvttps_epi32(0xffff, x.raw)};
#elif HWY_TARGET == HWY_AVX2
    return Words{_mm256_cvttps_epi32(x.raw)};
#else
    const Words whole = hn::BitCast(kWords, hn::ConvertTo(hn::CappedTag<i32, kPatchCells>(), x));
    return pick(hn::Lt(hn::Abs(x), all(0x1p31f)), whole, word(0x80000000));
#endif
}

/// What moves the lattice along an axis. Without it, the gradients are partly mirrored about the origin, and those of
/// seeds that differ in few bits are related.
template <bool kIsSalted, int kAxis>
HWY_INLINE Words saltOf(Words seed) {
    return kIsSalted ? hn::RotateRight<5 + 11 * kAxis>(seed) : word(0);
}

/// One axis of a cell: the hash's part for each of its two sides, and the offset from the first corner.
struct Along {
    Words near, far;
    Floats offset;

    HWY_INLINE Along(u32 axis, Floats cell, Floats firstOffset, Words key, Words salt) : offset(firstOffset) {
        const Words product = hn::Add(hn::Mul(toWhole(cell), word(kPrimes[axis])), salt);
        near = hn::Xor(product, key);
        far = hn::Xor(hn::Add(product, word(kPrimes[axis])), key);
    }

    HWY_INLINE Floats moved(float by) const { return by == 0 ? offset : hn::Add(offset, all(by)); }
    /// The offset to a corner that may lie one further along this axis.
    HWY_INLINE Floats to(Mask steps, float shift) const {
        // Adding -0 changes nothing, not even the sign of a zero.
        return offset + pick(steps, all(shift == 1 ? -0.0f : shift - 1), all(shift));
    }
    HWY_INLINE Words side(Mask steps) const { return pick(steps, far, near); }
};

HWY_INLINE Words mixHash(Words combined) {
    const Words product = hn::Mul(combined, word(0x27d4eb2d));
    return hn::Xor(product, hn::ShiftRight<15>(product));
}

/// 0 for NaN too, which is what x86 does by itself.
HWY_INLINE Floats positivePart(Floats t) {
    return kIsWideX86 ? hn::Max(t, all(0)) : hn::IfThenElseZero(hn::Gt(t, all(0)), t);
}

HWY_INLINE Floats fourthPower(Floats t) { return (t * t) * (t * t); }

HWY_INLINE Floats corner2D(Words combined, Floats dx, Floats dy) {
    const Words hash = mixHash(combined);
    const Floats x = flipByBit<0>(dx, hash), y = flipByBit<1>(dy, hash);
    const Mask alongX = hasBits(hash, 4, 0);
    return fourthPower(positivePart(all(0.5f) - dx * dx - dy * dy)) *
           (all(1 + std::numbers::sqrt2_v<float>) * pick(alongX, x, y) + pick(alongX, y, x));
}

template <bool kIsSalted>
HWY_INLINE void noise2D(const Lanes* lanes, u32 count) {
    constexpr float kRoot3 = std::numbers::sqrt3_v<float>, kSkew = (kRoot3 - 1) / 2, kUnskew = (3 - kRoot3) / 6;
    for (u32 lane = 0; lane < count; lane += hn::Lanes(kFloats)) {
        const Floats qx = floatsAt(lanes->in[0] + lane), qy = floatsAt(lanes->in[1] + lane);
        const Floats skew = all(kSkew) * (qx + qy), cellX = hn::Floor(qx + skew), cellY = hn::Floor(qy + skew);
        const Floats unskew = all(kUnskew) * (cellX + cellY);
        const Words seed = wordsAt(lanes->in[2] + lane);
        const Along x(0, cellX, qx - (cellX - unskew), seed, saltOf<kIsSalted, 0>(seed));
        const Along y(1, cellY, qy - (cellY - unskew), word(0), saltOf<kIsSalted, 1>(seed));
        const Mask xFirst = hn::Gt(x.offset, y.offset), yFirst = hn::Not(xFirst);
        const Floats sum =
            corner2D(hn::Xor(x.near, y.near), x.offset, y.offset) +
            corner2D(hn::Xor(x.side(xFirst), y.side(yFirst)), x.to(xFirst, kUnskew), y.to(yFirst, kUnskew)) +
            corner2D(hn::Xor(x.far, y.far), x.moved(2 * kUnskew - 1), y.moved(2 * kUnskew - 1));
        store(lanes->out[0] + lane, all(38.283687591552734375f) * sum);
    }
}

constexpr float kScale3D = 32.69428253173828125f;

/// The 16 gradients along each axis, doubled. That leaves each float just its top byte, so a table of those serves a
/// CPU that can look up 16 bytes but not 16 floats.
constexpr std::array<std::array<float, 16>, 3> kDoubled{{{2, -2, 2, -2, 2, -2, 2, -2, 0, 0, 0, 0, 2, 0, -2, 0},
                                                         {2, 2, -2, -2, 0, 0, 0, 0, 2, -2, 2, -2, 2, -2, 2, -2},
                                                         {0, 0, 0, 0, 2, 2, -2, -2, 2, 2, -2, -2, 0, 2, 0, -2}}};
[[maybe_unused]] alignas(16) constexpr auto kDoubledTops = [] {
    std::array<std::array<u8, 16>, 3> tops{};
    for (u32 i = 0; i < 48; ++i)
        tops[i / 16][i % 16] = std::bit_cast<u32>(kDoubled[i / 16][i % 16]) >> 24;
    return tops;
}();

/// One of the four corners around a point.
struct Corner {
    Words hash;
    Floats dx, dy, dz;

    HWY_INLINE Corner(Words x, Words y, Words z, Floats toX, Floats toY, Floats toZ)
        : hash(mixHash(hn::Xor(hn::Xor(x, y), z))), dx(toX), dy(toY), dz(toZ) {}

    HWY_INLINE Floats falloff() const { return positivePart(all(0.6f) - dx * dx - dy * dy - dz * dz); }

    /// The corner's gradient, times a vector.
    HWY_INLINE Floats dot(Floats x, Floats y, Floats z) const {
        const Floats u = pick(hasBits(hash, 8, 0), x, y);
        const Floats v = pick(hasBits(hash, 12, 0), y, pick(hasBits(hash, 13, 12), x, z));
        return flipByBit<0>(u, hash) + flipByBit<1>(v, hash);
    }

    /// Twice one component of the gradient.
    HWY_INLINE Floats doubled(u32 axis) const {
#if HWY_TARGET == HWY_AVX3
        return Floats{_mm512_maskz_permutexvar_ps(0xffff, hash.raw, hn::LoadU(kFloats, kDoubled[axis].data()).raw)};
#elif HWY_TARGET == HWY_AVX2
        constexpr hn::Repartition<u8, decltype(kWords)> kBytes;
        const Words topBytes = hn::Or(hn::ShiftLeft<24>(hn::And(hash, word(15))), word(0x808080));
        return hn::BitCast(kFloats, hn::TableLookupBytesOr0(hn::LoadDup128(kBytes, kDoubledTops[axis].data()),
                                                            hn::BitCast(kBytes, topBytes)));
#else
        return dot(all(axis == 0 ? 2 : 0), all(axis == 1 ? 2 : 0), all(axis == 2 ? 2 : 0));
#endif
    }

    /// Twice `dot` of the offsets. One component is 0, so the sum rounds once here too.
    HWY_INLINE Floats doubledDot() const {
        if (!kIsWideX86)
            return all(2) * dot(dx, dy, dz);
        return hn::MulAdd(doubled(0), dx, hn::MulAdd(doubled(1), dy, doubled(2) * dz));
    }
};

template <bool kIsSalted>
HWY_INLINE std::array<Corner, 4> cornersAround(Floats qx, Floats qy, Floats qz, Words seed) {
    const Floats skew = all(1.0f / 3) * (qx + qy + qz);
    const Floats cellX = hn::Floor(qx + skew), cellY = hn::Floor(qy + skew), cellZ = hn::Floor(qz + skew);
    const Floats fx = qx + skew - cellX, fy = qy + skew - cellY, fz = qz + skew - cellZ;
    const Floats unskew = all(0.5f) * (fx + fy + fz);
    const Along x(0, cellX, fx - unskew, seed, saltOf<kIsSalted, 0>(seed));
    const Along y(1, cellY, fy - unskew, word(0), saltOf<kIsSalted, 1>(seed));
    const Along z(2, cellZ, fz - unskew, word(0), saltOf<kIsSalted, 2>(seed));

    // The first step goes along the largest fraction, and only the last along the smallest. Ties go to x, then y.
    const Mask yOverX = hn::Lt(fx, fy), zOverY = hn::Lt(fy, fz), zOverX = hn::Lt(fx, fz);
    const Mask x1 = hn::Not(hn::Or(yOverX, zOverX)), y1 = hn::AndNot(zOverY, yOverX), z1 = hn::And(zOverX, zOverY);
    const Mask x2 = hn::Not(hn::And(yOverX, zOverX)), y2 = hn::Not(hn::AndNot(yOverX, zOverY));
    const Mask z2 = hn::Or(zOverX, zOverY);
    return {Corner(x.near, y.near, z.near, x.offset, y.offset, z.offset),
            Corner(x.side(x1), y.side(y1), z.side(z1), x.to(x1, 0.5f), y.to(y1, 0.5f), z.to(z1, 0.5f)),
            Corner(x.side(x2), y.side(y2), z.side(z2), x.to(x2, 1), y.to(y2, 1), z.to(z2, 1)),
            Corner(x.far, y.far, z.far, x.moved(0.5f), y.moved(0.5f), z.moved(0.5f))};
}

/// The quick form doubles each part and halves the sum. That can change only the sign of a zero and the last bits of
/// a part that underflows, and neither shows in a value above `kLeastQuickValue`.
constexpr float kLeastQuickValue = 1e-15f;

template <bool kIsQuick>
HWY_INLINE Floats valueOf(const std::array<Corner, 4>& corners) {
    std::array<Floats, 4> parts;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Corner& corner = corners[i];
        parts[i] = fourthPower(corner.falloff()) *
                   (kIsQuick ? corner.doubledDot() : corner.dot(corner.dx, corner.dy, corner.dz));
    }
    return all(kIsQuick ? kScale3D / 2 : kScale3D) * (parts[0] + parts[1] + parts[2] + parts[3]);
}

template <bool kIsSalted, bool kIsQuick>
HWY_INLINE Floats simplex3DAt(const Lanes* lanes, u32 lane) {
    const auto& in = lanes->in;
    return valueOf<kIsQuick>(cornersAround<kIsSalted>(floatsAt(in[0] + lane), floatsAt(in[1] + lane),
                                                      floatsAt(in[2] + lane), wordsAt(in[3] + lane)));
}

template <bool kIsSalted>
HWY_NOINLINE void simplex3DExactly(const Lanes* lanes, u32 count) {
    for (u32 lane = 0; lane < count; lane += hn::Lanes(kFloats))
        store(lanes->out[0] + lane, simplex3DAt<kIsSalted, false>(lanes, lane));
}

template <bool kIsSalted>
HWY_INLINE void noise3D(const Lanes* lanes, u32 count) {
    if (!kIsWideX86)
        return simplex3DExactly<kIsSalted>(lanes, count);
    for (u32 lane = 0; lane < count; lane += hn::Lanes(kFloats)) {
        const Floats value = simplex3DAt<kIsSalted, true>(lanes, lane);
        if (!hn::AllTrue(kFloats, hn::Gt(hn::Abs(value), all(kLeastQuickValue))))
            return simplex3DExactly<kIsSalted>(lanes, count);
        store(lanes->out[0] + lane, value);
    }
}

/// The sum over the axes of the noise's slope times that axis's `radius`.
HWY_INLINE Floats riseWithin(const std::array<Corner, 4>& corners, const std::array<Floats, 3>& radius) {
    Floats x = all(0), y = all(0), z = all(0);
#pragma GCC unroll 4
    for (const Corner& corner : corners) {
        const Floats t = corner.falloff(), cube = t * t * t, along = cube * t;
        const Floats inward = all(8) * cube * corner.doubledDot();
        x = x + along * corner.doubled(0) - inward * corner.dx;
        y = y + along * corner.doubled(1) - inward * corner.dy;
        z = z + along * corner.doubled(2) - inward * corner.dz;
    }
    // Skewing and unskewing together mirror space in the plane x + y + z = 0.
    const Floats mirror = all(2.0f / 3) * (x + y + z);
    return all(kScale3D / 2) *
           (hn::Abs(x - mirror) * radius[0] + hn::Abs(y - mirror) * radius[1] + hn::Abs(z - mirror) * radius[2]);
}

/// Bounds the noise over a box by its value and its slope in the middle; `simplex.h` has the proof. Lanes that are not
/// wanted, or whose boxes are too large or not finite, may get NaN or bounds that are wider than the noise's own.
template <bool kIsSalted>
HWY_INLINE void bounds3D(const Lanes* lanes, u32 count) {
    const auto& in = lanes->in;
    for (u32 lane = 0; lane < count; lane += hn::Lanes(kFloats)) {
        Floats value = all(0), error = all(INFINITY);
        if (!hn::AllTrue(kWords, hn::Eq(wordsAt(in[7] + lane), word(0)))) {
            std::array<Floats, 3> middle, radius;
            Floats squares = all(0), distance = all(1);
            for (u32 axis = 0; axis < 3; ++axis) {
                const Floats low = floatsAt(in[axis] + lane), high = floatsAt(in[3 + axis] + lane);
                middle[axis] = (low + high) * all(0.5f);
                radius[axis] = (high - low) * all(0.5f);
                squares = squares + radius[axis] * radius[axis];
                distance = distance + hn::Abs(middle[axis]) + radius[axis];
            }
            const std::array<Corner, 4> corners =
                cornersAround<kIsSalted>(middle[0], middle[1], middle[2], wordsAt(in[6] + lane));
            value = valueOf<true>(corners);
            error = riseWithin(corners, radius) + all(kSimplexCurvature / 2) * squares +
                    all(kSimplexOmittedSlope) * hn::Sqrt(squares) + all(2 * kSimplexOmittedValue) +
                    all(kSimplexRoundingError) * distance;
        }
        store(lanes->out[0] + lane, value - error);
        store(lanes->out[1] + lane, value + error);
    }
}

void simplex2DEach(const Lanes* lanes, u32 count) { noise2D<false>(lanes, count); }
void simplex3DEach(const Lanes* lanes, u32 count) { noise3D<false>(lanes, count); }
void simplex3DBoundsEach(const Lanes* lanes, u32 count) { bounds3D<false>(lanes, count); }
void salted2DEach(const Lanes* lanes, u32 count) { noise2D<true>(lanes, count); }
void salted3DEach(const Lanes* lanes, u32 count) { noise3D<true>(lanes, count); }
void salted3DBoundsEach(const Lanes* lanes, u32 count) { bounds3D<true>(lanes, count); }

} // namespace
} // namespace woglac::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace woglac::native {

Lanewise* find::simplex2D() { return WOGLAC_SIMD(simplex2DEach); }
Lanewise* find::simplex3D() { return WOGLAC_SIMD(simplex3DEach); }
Lanewise* find::simplex3DBounds() { return WOGLAC_SIMD(simplex3DBoundsEach); }
Lanewise* find::salted2D() { return WOGLAC_SIMD(salted2DEach); }
Lanewise* find::salted3D() { return WOGLAC_SIMD(salted3DEach); }
Lanewise* find::salted3DBounds() { return WOGLAC_SIMD(salted3DBoundsEach); }

} // namespace woglac::native
#endif
