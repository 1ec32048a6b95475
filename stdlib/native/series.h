#pragma once

#include "compiler/support/floats.h"

#include <cmath>
#include <numbers>

/// The parts of the portable functions that are free of branches, so that loops over them become vector code.
namespace woglac::native::series {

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
    return asFloat((asBits(a) & mask) | (asBits(b) & ~mask));
}

[[gnu::always_inline]] inline float power(float x, float y) {
    const float size = std::abs(x), magnitude = exponential(y * logarithm(size));
    // From 2^24 up every float is an even number.
    const float small = pick(std::abs(y) < 0x1p24f, y, 0);
    const i32 whole = static_cast<i32>(small);
    const bool isWhole = static_cast<float>(whole) == small;
    const u32 sign = asBits(x) & (static_cast<u32>(whole & static_cast<i32>(isWhole)) << 31);
    float result = asFloat(asBits(pick((size == 1) & (y == y), 1, magnitude)) | sign);
    result = pick((x < 0) & (size != INFINITY) & !isWhole, NAN, result);
    result = pick((y == 0.5f) & (x > 0), std::sqrt(size), result);
    result = pick((y == 3) | (y == 4), cubeOrFourth(x, y), result);
    result = pick(y == 2, x * x, result);
    result = pick(y == 1, x, result);
    return pick((y == 0) | (x == 1), 1, result);
}

} // namespace woglac::native::series
