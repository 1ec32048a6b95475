#include "stdlib/portable_math.h"

#include "compiler/ir/ops.h"
#include "compiler/support/clones.h"

#include <numbers>

namespace woglac::stdlib::portable {
namespace {

using std::numbers::ln2;
using std::numbers::pi;

/// Adding this to a small double rounds it to a whole number, which then stands in the sum's low bits.
constexpr double kRounder = 0x1.8p52;

template <int kTerms, class Coefficient>
[[gnu::always_inline]] inline double polynomial(double x, Coefficient) {
    constexpr auto kCoefficients = [] {
        std::array<double, kTerms> values{};
        for (int i = 0; i < kTerms; ++i)
            values[i] = Coefficient()(i);
        return values;
    }();
    double sum = kCoefficients.back();
#pragma GCC unroll 16
    for (int i = kTerms - 2; i >= 0; --i)
        sum = sum * x + kCoefficients[i];
    return sum;
}

constexpr double factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

/// The series of both atanh(s) / s in s², and atan(s) / s in -s².
template <int kTerms>
[[gnu::always_inline]] inline double oddSeries(double x) {
    return polynomial<kTerms>(x, [](int i) { return 1.0 / (2 * i + 1); });
}

/// An angle as a number of quarter turns and a rest of at most an eighth of a turn.
struct Reduced {
    u32 quarters;
    double rest;
};

Reduced reduce(float x) {
    if (x < 0x1p20f) {
        // The high part of π/2 has 33 bits, so its product with the quotient is exact.
        const double quarters = (x * (2 / pi) + kRounder) - kRounder;
        return {static_cast<u32>(quarters), (x - quarters * 0x1.921fb544p0) - quarters * 0x1.0b4611a626331p-34};
    }
    // x is a 24-bit integer times a power of two. Of 2/π, only 96 bits matter: earlier ones give whole turns.
    constexpr u32 kTwoOverPi[] = {0,          0xa2f9836e, 0x4e441529, 0xfc2757d1,
                                  0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab};
    __extension__ using Wide = unsigned __int128;
    const u32 bits = ir::asBits(x), firstBit = (bits >> 23) - 150 + 30;
    Wide window = 0;
    for (u32 word = 0; word < 4; ++word)
        window = window << 32 | kTwoOverPi[firstBit / 32 + word];
    const auto turns = static_cast<u64>((window << (firstBit % 32)) * ((bits & 0x7fffff) | 0x800000) >> 64);
    return {static_cast<u32>((turns + (u64{1} << 61)) >> 62),
            static_cast<double>(static_cast<i64>(turns << 2)) * 0x1p-65 * pi};
}

float sineAhead(float magnitude, u32 extraQuarters) {
    if (!std::isfinite(magnitude))
        return NAN;
    const auto [quarters, rest] = reduce(magnitude);
    const u32 quadrant = quarters + extraQuarters;
    const double value = quadrant % 2 == 0
                             ? rest * polynomial<9>(-rest * rest, [](int i) { return 1 / factorial(2 * i + 1); })
                             : polynomial<10>(-rest * rest, [](int i) { return 1 / factorial(2 * i); });
    return static_cast<float>((quadrant & 2) != 0 ? -value : value);
}

// The rest is free of branches, so that the loops over it become vector code.

[[gnu::always_inline]] inline double logarithm(float x) {
    // Split x into 2^exponent times a mantissa from √½ to √2.
    const u64 bits = std::bit_cast<u64>(static_cast<double>(x));
    const u64 biased = (bits + std::bit_cast<u64>(1.0) - std::bit_cast<u64>(std::numbers::sqrt2 / 2)) >> 52;
    const double exponent = std::bit_cast<double>(std::bit_cast<u64>(kRounder) + biased) - (kRounder + 1023);
    const double mantissa = std::bit_cast<double>(bits - (biased << 52) + std::bit_cast<u64>(1.0));
    const double s = (mantissa - 1) / (mantissa + 1), wide = x;
    const double finite = exponent * ln2 + 2 * s * oddSeries<8>(s * s);
    return wide == 0 ? -HUGE_VAL : wide == HUGE_VAL ? HUGE_VAL : wide > 0 ? finite : NAN;
}

[[gnu::always_inline]] inline float exponential(double x) {
    const double clamped = x < -120 ? -120 : x > 120 ? 120 : x;
    const double shifted = clamped * (1 / ln2) + kRounder;
    const double series = polynomial<12>(clamped - (shifted - kRounder) * ln2, [](int i) { return 1 / factorial(i); });
    return static_cast<float>(series * std::bit_cast<double>((std::bit_cast<u64>(shifted) + 1023) << 52));
}

/// The square of a float is exact as a double.
[[gnu::always_inline]] inline float cubeOrFourth(double x, float y) {
    return static_cast<float>((x * x) * (y == 3 ? x : x * x));
}

/// A choice that the compiler cannot turn into a branch.
[[gnu::always_inline]] inline float pick(bool condition, float a, float b) {
    const u32 mask = 0 - static_cast<u32>(condition);
    return ir::asFloat((ir::asBits(a) & mask) | (ir::asBits(b) & ~mask));
}

[[gnu::always_inline]] inline float power(float x, float y) {
    const float size = std::abs(x), magnitude = exponential(y * logarithm(size));
    // From 2^24 up every float is an even number.
    const float small = pick(std::abs(y) < 0x1p24f, y, 0);
    const i32 whole = static_cast<i32>(small);
    const bool isWhole = static_cast<float>(whole) == small;
    const u32 sign = ir::asBits(x) & (static_cast<u32>(whole & static_cast<i32>(isWhole)) << 31);
    float result = ir::asFloat(ir::asBits(pick((size == 1) & (y == y), 1, magnitude)) | sign);
    result = pick((x < 0) & (size != INFINITY) & !isWhole, NAN, result);
    result = pick((y == 0.5f) & (x > 0), std::sqrt(size), result);
    result = pick((y == 3) | (y == 4), cubeOrFourth(x, y), result);
    result = pick(y == 2, x * x, result);
    result = pick(y == 1, x, result);
    return pick((y == 0) | (x == 1), 1, result);
}

} // namespace

float sin(float x) { return sineAhead(std::abs(x), std::signbit(x) ? 2 : 0); }
float cos(float x) { return sineAhead(std::abs(x), 1); }

float atan2(float y, float x) {
    if (std::isnan(x) || std::isnan(y))
        return NAN;
    const double across = std::abs(x), up = std::abs(y);
    double tangent = up == 0 ? 0 : up == across ? 1 : std::min(up, across) / std::max(up, across);
    for (int halvings = 0; halvings < 2; ++halvings)
        tangent /= 1 + std::sqrt(1 + tangent * tangent);
    double angle = 4 * tangent * oddSeries<10>(-tangent * tangent);
    angle = up > across ? pi / 2 - angle : angle;
    return std::copysign(static_cast<float>(std::signbit(x) ? pi - angle : angle), y);
}

float pow(float x, float y) { return y == 2 ? x * x : y == 0.5f && x > 0 ? std::sqrt(x) : y == 1 ? x : power(x, y); }

WOGLAC_VECTOR_CLONES void powEach(const u32* __restrict x, const u32* __restrict y, u32* __restrict out, u32 count) {
    for (u32 i = 0; i < count; ++i)
        out[i] = ir::asBits(power(ir::asFloat(x[i]), ir::asFloat(y[i])));
}

WOGLAC_VECTOR_CLONES void cubeOrFourthEach(const u32* __restrict x, const u32* __restrict y, u32* __restrict out,
                                           u32 count) {
    for (u32 i = 0; i < count; ++i)
        out[i] = ir::asBits(cubeOrFourth(ir::asFloat(x[i]), ir::asFloat(y[i])));
}

WOGLAC_VECTOR_CLONES void remainderEach(const u32* __restrict x, const u32* __restrict y, u32* __restrict out,
                                        u32 count) {
    // A quotient below 2^28 truncates correctly in a double, and its product with the divisor is exact.
    u32 misses = 0;
    for (u32 i = 0; i < count; ++i) {
        const float a = std::abs(ir::asFloat(x[i])), b = std::abs(ir::asFloat(y[i]));
        const bool fits = (a < b * 0x1p28f) & (b < INFINITY);
        const double quotient = static_cast<i32>(pick(fits, a, 0) / static_cast<double>(pick(fits, b, 1)));
        out[i] = ir::asBits(static_cast<float>(a - quotient * b)) | (x[i] & 0x80000000);
        misses += static_cast<u32>(!fits);
    }
    // No C library can differ on an exact result.
    for (u32 i = 0; i < count && misses > 0; ++i)
        out[i] = ir::asBits(std::fmod(ir::asFloat(x[i]), ir::asFloat(y[i])));
}

WOGLAC_VECTOR_CLONES void expEach(const u32* __restrict x, const u32*, u32* __restrict out, u32 count) {
    for (u32 i = 0; i < count; ++i)
        out[i] = ir::asBits(exponential(ir::asFloat(x[i])));
}

WOGLAC_VECTOR_CLONES void logEach(const u32* __restrict x, const u32*, u32* __restrict out, u32 count) {
    for (u32 i = 0; i < count; ++i)
        out[i] = ir::asBits(static_cast<float>(logarithm(ir::asFloat(x[i]))));
}

} // namespace woglac::stdlib::portable
