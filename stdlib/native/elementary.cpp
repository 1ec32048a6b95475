#include "stdlib/native/portable_math.h"
#include "stdlib/native/routines.h"
#include "stdlib/native/series.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stdlib/native/elementary.cpp"
#include "compiler/support/simd.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::native::HWY_NAMESPACE {
namespace {

using namespace series;

void powEach(const u32* __restrict x, const u32* __restrict y, const u32*, const u32*, u32* __restrict out, u32 count) {
    for (u32 i = 0; i < count; ++i)
        out[i] = asBits(power(asFloat(x[i]), asFloat(y[i])));
}

void cubeOrFourthEach(const u32* __restrict x, const u32* __restrict y, const u32*, const u32*, u32* __restrict out,
                      u32 count) {
    for (u32 i = 0; i < count; ++i)
        out[i] = asBits(cubeOrFourth(asFloat(x[i]), asFloat(y[i])));
}

void remainderEach(const u32* __restrict x, const u32* __restrict y, const u32*, const u32*, u32* __restrict out,
                   u32 count) {
    // A quotient below 2^28 truncates correctly in a double, and its product with the divisor is exact.
    u32 misses = 0;
    for (u32 i = 0; i < count; ++i) {
        const float a = std::abs(asFloat(x[i])), b = std::abs(asFloat(y[i]));
        const bool fits = (a < b * 0x1p28f) & (b < INFINITY);
        const double quotient = static_cast<i32>(pick(fits, a, 0) / static_cast<double>(pick(fits, b, 1)));
        out[i] = asBits(static_cast<float>(a - quotient * b)) | (x[i] & 0x80000000);
        misses += static_cast<u32>(!fits);
    }
    // No C library can differ on an exact result.
    for (u32 i = 0; i < count && misses > 0; ++i)
        out[i] = asBits(std::fmod(asFloat(x[i]), asFloat(y[i])));
}

void expEach(const u32* __restrict x, const u32*, const u32*, const u32*, u32* __restrict out, u32 count) {
    for (u32 i = 0; i < count; ++i)
        out[i] = asBits(exponential(asFloat(x[i])));
}

void logEach(const u32* __restrict x, const u32*, const u32*, const u32*, u32* __restrict out, u32 count) {
    for (u32 i = 0; i < count; ++i)
        out[i] = asBits(static_cast<float>(logarithm(asFloat(x[i]))));
}

} // namespace
} // namespace woglac::native::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace woglac::native {
namespace {

template <auto kFunction>
void each(const u32* a, const u32* b, const u32*, const u32*, u32* out, u32 count) {
    for (u32 i = 0; i < count; ++i) {
        if constexpr (std::is_invocable_v<decltype(kFunction), float>)
            out[i] = asBits(kFunction(asFloat(a[i])));
        else
            out[i] = asBits(kFunction(asFloat(a[i]), asFloat(b[i])));
    }
}

} // namespace

Lanewise* find::remainder() { return WOGLAC_SIMD(remainderEach); }
Lanewise* find::pow() { return WOGLAC_SIMD(powEach); }
Lanewise* find::cubeOrFourth() { return WOGLAC_SIMD(cubeOrFourthEach); }
Lanewise* find::exp() { return WOGLAC_SIMD(expEach); }
Lanewise* find::log() { return WOGLAC_SIMD(logEach); }
Lanewise* find::atan2() { return each<portableAtan2>; }
Lanewise* find::farSin() { return each<portableSin>; }
Lanewise* find::farCos() { return each<portableCos>; }

} // namespace woglac::native
#endif
