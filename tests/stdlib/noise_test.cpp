#include "stdlib/native/perlin.h"
#include "stdlib/native/simplex.h"
#include "tests/support/test_world.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

namespace woglac::test {
namespace {

using Point = std::array<double, 3>;

/// The most that any of the twelve edge gradients can give for an offset.
double bestGradient(Point d) {
    const auto [x, y, z] = Point{std::abs(d[0]), std::abs(d[1]), std::abs(d[2])};
    return x + y + z - std::min({x, y, z});
}

/// The peak over points whose coordinates fall from x to z. By symmetry that is the peak over the whole cube.
template <class Function>
double peakOnGrid(int steps, double side, Function function) {
    double peak = 0;
    for (int x = 0; x <= steps; ++x)
        for (int y = 0; y <= x; ++y)
            for (int z = 0; z <= y; ++z)
                peak = std::max(peak, function(Point{x * side / steps, y * side / steps, z * side / steps}));
    return peak;
}

TEST(PerlinGradients, AddUpToTheKnownChecksum) {
    u32 sum = 0;
    for (u32 hash = 0; hash < 65536; ++hash)
        for (float component : stdlib::perlinGradient(hash))
            sum += asBits(component);
    EXPECT_EQ(sum, 0xaa3c2ff8);
}

TEST(NoiseBounds, HoldForTheWorstGradientsOfPerlin) {
    constexpr int kSteps = 120;
    const double peak = peakOnGrid(kSteps, 0.5, [](Point t) {
        double sum = 0;
        for (int corner = 0; corner < 8; ++corner) {
            double weight = 1;
            Point d = t;
            for (int axis = 0; axis < 3; ++axis) {
                const double fade = t[axis] * t[axis] * t[axis] * (t[axis] * (6 * t[axis] - 15) + 10);
                weight *= (corner >> axis & 1) != 0 ? fade : 1 - fade;
                d[axis] -= corner >> axis & 1;
            }
            sum += weight * bestGradient(d);
        }
        return sum;
    });
    // Along an axis the corners' values change by at most 1, and a fade of slope 15/8 shifts weight between values that
    // differ by at most 1. No point is more than half a step from the grid along each axis.
    EXPECT_GT(peak, 1.03);
    EXPECT_LT(peak + 3 * (1 + 15.0 / 8) * 0.25 / kSteps, stdlib::kPerlin3DBound - 1e-3);
}

TEST(NoiseBounds, HoldForTheWorstGradientsOfSimplex) {
    constexpr int kSteps = 120;
    constexpr double kScale = 32.69428253173828125;
    const auto noise = [](Point f) {
        double sum = 0;
        for (int n = 0; n < 4; ++n) {
            Point d{};
            for (int axis = 0; axis < 3; ++axis)
                d[axis] = f[axis] - (f[0] + f[1] + f[2]) / 2 - (axis < n ? 1 : 0) + n * 0.5;
            sum += std::pow(std::max(0.0, 0.6 - d[0] * d[0] - d[1] * d[1] - d[2] * d[2]), 4) * bestGradient(d);
        }
        return sum * kScale;
    };
    // The steepest that the total gets, with half again for what the grid misses of it.
    const double slope = 1.5 * peakOnGrid(kSteps / 2, 1, [&](Point f) {
                             double rise = 0;
                             for (int axis = 0; axis < 3; ++axis) {
                                 Point next = f;
                                 next[axis] += 1e-6;
                                 rise += std::abs(noise(next) - noise(f)) / 1e-6;
                             }
                             return rise;
                         });
    const double peak = peakOnGrid(2 * kSteps, 1, noise);
    EXPECT_GT(peak, 0.99);
    EXPECT_LT(peak + slope * 0.25 / kSteps, stdlib::kSimplex3DBound - 1e-3);
}

/// Each chunk's extremes become thresholds that only that one cell reaches. A bound that is too tight prunes it away.
TEST(NoiseBounds, NeverPruneAChunksOwnExtremes) {
    std::mt19937 random(7);
    for (const char* noise :
         {"perlin3D(1, #1)", "perlin3D(2, #2)", "perlin3D(37, #3)", "perlin3D(268435440, #4)",
          "perlin3D(268435456, #5)", "perlin3D(300000000, #6)", "osimplex3D(0.7, #7)", "osimplex3D(1e-7, #8)",
          "osimplex3D(1e-35, #9)", "osimplex2D(0.3, #1) + rand3D(#1) * 0", "perlin2D(1, #1) + rand3D(#1) * 0"}) {
        const TestWorld world(fmt::format(R"(Float v = {0};
            export Float exact = v;
            export Bool high = v >= maxPC(v); export Bool low = v <= minPC(v);)",
                                          noise));
        for (int i = 0; i < 150; ++i) {
            const auto coordinate = [&] { return static_cast<i32>(random()) >> (i % 3 * 10) & ~15; };
            const Int3 origin{coordinate(), coordinate(), 0};
            const auto values = world.values<float>("exact", origin);
            const auto high = world.values<u8>("high", origin), low = world.values<u8>("low", origin);
            float highest = values[0], lowest = values[0];
            for (float value : values)
                highest = std::max(highest, value), lowest = std::min(lowest, value);
            int wrong = 0;
            for (std::size_t cell = 0; cell < values.size(); ++cell)
                wrong += high[cell] != (values[cell] >= highest) || low[cell] != (values[cell] <= lowest);
            ASSERT_EQ(wrong, 0) << noise << " at " << origin[0] << ", " << origin[1];
        }
    }
}

} // namespace
} // namespace woglac::test
