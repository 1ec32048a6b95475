#include "stdlib/native/portable_math.h"

#include "stdlib/native/series.h"

#include <algorithm>

namespace woglac::native {
namespace {

using namespace series;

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
    const u32 bits = asBits(x), firstBit = (bits >> 23) - 150 + 30;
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

} // namespace

float portableSin(float x) { return sineAhead(std::abs(x), std::signbit(x) ? 2 : 0); }
float portableCos(float x) { return sineAhead(std::abs(x), 1); }

float portableAtan2(float y, float x) {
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

float portablePow(float x, float y) {
    return y == 2 ? x * x : y == 0.5f && x > 0 ? std::sqrt(x) : y == 1 ? x : power(x, y);
}

} // namespace woglac::native
