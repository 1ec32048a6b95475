#include "stdlib/native/portable_math.h"
#include "stdlib/native/routines.h"
#include "stdlib/native/series.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stdlib/native/elementary.cpp"
#include "compiler/support/simd.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::native::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using namespace series;

/// A loop of a fixed length becomes whole vectors, with no rest.
template <float (*kFunction)(float, float), int kOperands>
HWY_INLINE void mapPatch(const Lanes* lanes, u32 count) {
    const u32* __restrict x = lanes->in[0], * __restrict y = lanes->in[kOperands - 1];
    u32* __restrict out = lanes->out[0];
    if (count == 1) {
        out[0] = asBits(kFunction(asFloat(x[0]), asFloat(y[0])));
        return;
    }
    constexpr u32 kStep = HWY_MAX_BYTES >= 64 ? kPatchCells : kPatchCells / 2;
    for (u32 first = 0; first < count; first += kStep, x += kStep, y += kStep, out += kStep)
        WOGLAC_INDEPENDENT_LANES
#pragma GCC unroll 1
    for (u32 i = 0; i < kStep; ++i)
        out[i] = asBits(kFunction(asFloat(x[i]), asFloat(y[i])));
}

/// Marks a result that the quick form cannot give. It is a NaN, so a true one that looks the same loses nothing.
constexpr u32 kMissed = 0x7fffffff;

HWY_INLINE bool hasMiss(const Lanes* lanes, u32 count) {
    constexpr hn::CappedTag<u32, kPatchCells> kWords;
    for (u32 first = 0; first < count; first += hn::Lanes(kWords)) {
        const auto isMissed = hn::Eq(hn::LoadU(kWords, lanes->out[0] + first), hn::Set(kWords, kMissed));
        if (!hn::AllFalse(kWords, hn::And(isMissed, hn::FirstN(kWords, count - first))))
            return true;
    }
    return false;
}

/// A quotient below 2^28 truncates correctly in a double, and its product with the divisor is exact.
HWY_INLINE float quickRemainder(float x, float y) {
    const float a = std::abs(x), b = std::abs(y);
    const bool fits = (a < b * 0x1p28f) & (b < INFINITY);
    const double quotient = static_cast<i32>(pick(fits, a, 0) / static_cast<double>(pick(fits, b, 1)));
    const float rest = asFloat(asBits(static_cast<float>(a - quotient * b)) | (asBits(x) & 0x80000000));
    return pick(fits, rest, asFloat(kMissed));
}

/// The sine of `x` plus some quarter turns, in floats, while the angle is small enough to reduce in them.
template <u32 kExtraQuarters>
HWY_INLINE float nearSine(float x, float) {
    constexpr float kFloatRounder = 0x1.8p23f, kNear = 8192;
    const float shifted = x * static_cast<float>(2 / pi) + kFloatRounder, quarters = shifted - kFloatRounder;
    // π/2 in pieces of at most 11 bits, whose products with a 13-bit quotient are exact, and what those leave.
    const float rest =
        x - quarters * 0x1.92p0f - quarters * 0x1.fb4p-12f - quarters * 0x1.444p-24f - quarters * 0x1.68c234p-39f;

    // Taylor series, good to a tenth of an ulp within an eighth of a turn. Adding 0 keeps the sine of -0 negative.
    const float s = rest * rest;
    const float odd =
        rest + rest * (s * (-1.0f / 6 + s * (1.0f / 120 + s * (-1.0f / 5040 + s * (1.0f / 362880)))) + 0.0f);
    const float even =
        1.0f + s * (-0.5f + s * (1.0f / 24 + s * (-1.0f / 720 + s * (1.0f / 40320 + s * (-1.0f / 3628800)))));

    const u32 quadrant = asBits(shifted) + kExtraQuarters;
    const float sine = asFloat(asBits(pick((quadrant & 1) == 0, odd, even)) ^ (quadrant & 2) << 30);
    return pick(std::abs(x) < kNear, sine, asFloat(kMissed));
}

template <u32 kExtraQuarters>
HWY_INLINE void sineEach(const Lanes* lanes, u32 count, float (*far)(float)) {
    mapPatch<nearSine<kExtraQuarters>, 1>(lanes, count);
    if (!hasMiss(lanes, count))
        return;
    for (u32 i = 0; i < count; ++i)
        if (lanes->out[0][i] == kMissed)
            lanes->out[0][i] = asBits(far(asFloat(lanes->in[0][i])));
}

/// Within 1e-6 of its value, for `x` from 0 up.
HWY_INLINE float roughLogOf(float x, float) {
    // Split x into 2^exponent times a mantissa from √½ to √2.
    const bool isTiny = x < 0x1p-100f;
    const u32 bits = asBits(pick(isTiny, x * 0x1p50f, x));
    const i32 exponent = static_cast<i32>(bits - asBits(std::numbers::sqrt2_v<float> / 2)) >> 23;
    const float mantissa = asFloat(bits - (static_cast<u32>(exponent) << 23));
    const float s = (mantissa - 1) / (mantissa + 1), s2 = s * s;
    const float finite = (static_cast<float>(exponent) - pick(isTiny, 50, 0)) * static_cast<float>(ln2) +
                         s * ((2 + s2 * (2.0f / 3)) + (s2 * s2) * (2.0f / 5 + s2 * (2.0f / 7)));
    return pick(x == 0, -INFINITY, pick(x == INFINITY, INFINITY, finite));
}

/// Within 3e-5 of its value, plus 1e-32.
HWY_INLINE float roughExpOf(float x, float) {
    constexpr float kFloatRounder = 0x1.8p23f;
    const float clamped = pick(x < -75, -75, pick(x > 89, 89, x));
    const float shifted = clamped * static_cast<float>(1 / ln2) + kFloatRounder;
    const float r = clamped - (shifted - kFloatRounder) * static_cast<float>(ln2), r2 = r * r;
    // Twice the series and half the power of two, so that 2^128 can be reached.
    const float twice = (2 + 2 * r) + r2 * ((1 + r * (1.0f / 3)) + r2 * (1.0f / 12 + r * (1.0f / 60)));
    return twice * asFloat((asBits(shifted) + 126) << 23);
}

/// The product matters only up to 89, so the logarithm's error comes to under 1e-4.
HWY_INLINE float roughPowOf(float x, float y) {
    const float product = y * roughLogOf(std::abs(x), 0);
    return roughExpOf(pick(product == product, product, 0), 0);
}

HWY_INLINE float cubeOrFourthOf(float x, float y) { return cubeOrFourth(x, y); }
HWY_INLINE float exponentialOf(float x, float) { return exponential(x); }
HWY_INLINE float logarithmOf(float x, float) { return static_cast<float>(logarithm(x)); }

void powEach(const Lanes* lanes, u32 count) { mapPatch<power, 2>(lanes, count); }
void cubeOrFourthEach(const Lanes* lanes, u32 count) { mapPatch<cubeOrFourthOf, 2>(lanes, count); }
void expEach(const Lanes* lanes, u32 count) { mapPatch<exponentialOf, 1>(lanes, count); }
void logEach(const Lanes* lanes, u32 count) { mapPatch<logarithmOf, 1>(lanes, count); }
void roughPowEach(const Lanes* lanes, u32 count) { mapPatch<roughPowOf, 2>(lanes, count); }
void roughExpEach(const Lanes* lanes, u32 count) { mapPatch<roughExpOf, 1>(lanes, count); }
void roughLogEach(const Lanes* lanes, u32 count) { mapPatch<roughLogOf, 1>(lanes, count); }
void sinEach(const Lanes* lanes, u32 count) { sineEach<0>(lanes, count, portableSin); }
void cosEach(const Lanes* lanes, u32 count) { sineEach<1>(lanes, count, portableCos); }

void remainderEach(const Lanes* lanes, u32 count) {
    mapPatch<quickRemainder, 2>(lanes, count);
    if (!hasMiss(lanes, count))
        return;
    // No C library can differ on an exact result.
    for (u32 i = 0; i < count; ++i)
        lanes->out[0][i] = asBits(std::fmod(asFloat(lanes->in[0][i]), asFloat(lanes->in[1][i])));
}

} // namespace
} // namespace woglac::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace woglac::native {
namespace {

void atan2Each(const Lanes* lanes, u32 count) {
    for (u32 i = 0; i < count; ++i)
        lanes->out[0][i] = asBits(portableAtan2(asFloat(lanes->in[0][i]), asFloat(lanes->in[1][i])));
}

} // namespace

Lanewise* find::remainder() { return WOGLAC_SIMD(remainderEach); }
Lanewise* find::pow() { return WOGLAC_SIMD(powEach); }
Lanewise* find::cubeOrFourth() { return WOGLAC_SIMD(cubeOrFourthEach); }
Lanewise* find::exp() { return WOGLAC_SIMD(expEach); }
Lanewise* find::log() { return WOGLAC_SIMD(logEach); }
Lanewise* find::roughPow() { return WOGLAC_SIMD(roughPowEach); }
Lanewise* find::roughExp() { return WOGLAC_SIMD(roughExpEach); }
Lanewise* find::roughLog() { return WOGLAC_SIMD(roughLogEach); }
Lanewise* find::atan2() { return atan2Each; }
Lanewise* find::sin() { return WOGLAC_SIMD(sinEach); }
Lanewise* find::cos() { return WOGLAC_SIMD(cosEach); }

} // namespace woglac::native
#endif
