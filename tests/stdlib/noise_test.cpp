#include "stdlib/native/perlin.h"
#include "stdlib/native/simplex.h"
#include "tests/support/test_world.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

namespace woglac::test {
namespace {

using Point = std::array<double, 3>;

constexpr double kSimplexScale = 32.69428253173828125;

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
        for (float component : native::perlinGradient(hash))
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
    EXPECT_LT(peak + 3 * (1 + 15.0 / 8) * 0.25 / kSteps, native::kPerlin3DBound - 1e-3);
}

TEST(NoiseBounds, HoldForTheWorstGradientsOfSimplex) {
    constexpr int kSteps = 120;
    const auto noise = [](Point f) {
        double sum = 0;
        for (int n = 0; n < 4; ++n) {
            Point d{};
            for (int axis = 0; axis < 3; ++axis)
                d[axis] = f[axis] - (f[0] + f[1] + f[2]) / 2 - (axis < n ? 1 : 0) + n * 0.5;
            sum += std::pow(std::max(0.0, 0.6 - d[0] * d[0] - d[1] * d[1] - d[2] * d[2]), 4) * bestGradient(d);
        }
        return sum * kSimplexScale;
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
    EXPECT_LT(peak + slope * 0.25 / kSteps, native::kSimplex3DBound - 1e-3);
}

double dot(Point a, Point b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/// Calls `visit(offset, falloff, isSummed)` for each lattice point that reaches a point with falling fractions.
template <class Visit>
void forEachSimplexCorner(Point f, Visit visit) {
    forEachPoint({{-1, -1, -1}, {2, 2, 2}}, [&](Int3 corner) {
        const double unskew = (f[0] + f[1] + f[2] - corner[0] - corner[1] - corner[2]) / 2;
        const Point d{f[0] - corner[0] - unskew, f[1] - corner[1] - unskew, f[2] - corner[2] - unskew};
        if (dot(d, d) < 0.6)
            visit(d, 0.6 - dot(d, d),
                  corner[0] <= 1 && corner[0] >= corner[1] && corner[1] >= corner[2] && corner[2] >= 0);
    });
}

TEST(NoiseBounds, HoldForTheCurvatureOfSimplex) {
    std::vector<Point> directions;
    forEachPoint({{-3, -3, 0}, {3, 3, 3}}, [&](Int3 step) {
        const Point u{1.0 * step[0], 1.0 * step[1], 1.0 * step[2]};
        if (const double length = std::sqrt(dot(u, u)); length >= 3)
            directions.push_back({u[0] / length, u[1] / length, u[2] / length});
    });
    const double peak =
        kSimplexScale * peakOnGrid(20, 1, [&](Point f) {
            std::vector<double> sums(directions.size());
            forEachSimplexCorner(f, [&](Point d, double t, bool) {
                for (std::size_t i = 0; i < sums.size(); ++i) {
                    // The second derivative of t⁴ (g · d) along u is g times this.
                    const Point& u = directions[i];
                    const double a = dot(d, u), ofD = 48 * t * t * a * a - 8 * t * t * t, ofU = -16 * t * t * t * a;
                    sums[i] +=
                        bestGradient({ofD * d[0] + ofU * u[0], ofD * d[1] + ofU * u[1], ofD * d[2] + ofU * u[2]});
                }
            });
            return *std::ranges::max_element(sums);
        });
    // Finer grids and more directions converge on 44.3.
    EXPECT_GT(peak, 43);
    EXPECT_LT(peak * 1.05, native::kSimplexCurvature);
}

TEST(NoiseBounds, HoldForTheCornersThatSimplexOmits) {
    const auto peakOf = [](auto part) {
        return kSimplexScale * peakOnGrid(48, 1, [&](Point f) {
                   double sum = 0;
                   forEachSimplexCorner(f, [&](Point d, double t, bool isSummed) { sum += isSummed ? 0 : part(d, t); });
                   return sum;
               });
    };
    const double value = peakOf([](Point d, double t) { return std::pow(t, 4) * bestGradient(d); });
    const double slope = peakOf([](Point d, double t) {
        // The slope t⁴ g - 8 t³ (g · d) d is longest for the gradient that lies most along d.
        const double along = bestGradient(d);
        return std::pow(t, 3) * std::sqrt(2 * t * t + std::max(0.0, along * along * (64 * dot(d, d) - 16 * t)));
    });
    EXPECT_THAT(value * 1.03, testing::AllOf(testing::Gt(0.005), testing::Lt(native::kSimplexOmittedValue)));
    EXPECT_THAT(slope * 1.03, testing::AllOf(testing::Gt(0.3), testing::Lt(native::kSimplexOmittedSlope)));
}

TEST(BrickBounds, HoldEveryCellOfSimplexNoise) {
    const native::Routines routines;
    std::mt19937 random(3);
    double widths = 0;
    constexpr int kBoxes = 3000;
    for (int box = 0; box < kBoxes; ++box) {
        const float frequency = 1.0f / static_cast<float>(20 + random() % 200);
        const auto coordinate = [&] { return static_cast<i32>(random()) >> (8 + box % 3 * 8); };
        const Int3 low{coordinate(), coordinate(), coordinate()};
        const auto inCells = [&](i32 block) { return asBits(static_cast<float>(block) * frequency); };
        const u32 seed = random();

        std::array<std::array<u32, kPatchCells>, 10> arrays{};
        native::Lanes lanes{.out = {arrays[8].data(), arrays[9].data()}};
        for (int i = 0; i < 8; ++i) {
            arrays[i].fill(i < 6 ? inCells(low[i % 3] + i / 3 * 3) : i == 6 ? seed : 1);
            lanes.in[i] = arrays[i].data();
        }
        routines.lanewise(native::RoutineId::simplex3DBounds)(&lanes, 1);
        const float lowest = asFloat(arrays[8][0]), highest = asFloat(arrays[9][0]);
        widths += box % 3 == 2 ? highest - lowest : 0;
        forEachPoint({low, low + Int3{3, 3, 3}}, [&](Int3 cell) {
            const float value = asFloat(routines.apply(native::RoutineId::simplex3D,
                                                       {inCells(cell[0]), inCells(cell[1]), inCells(cell[2]), seed}));
            ASSERT_TRUE(lowest <= value && value <= highest) << "box " << box;
        });
    }
    EXPECT_LT(widths * 3 / kBoxes, 0.6) << "the bounds say little";
}

TEST(BrickBounds, HoldEveryCellOfPerlinNoise) {
    const native::Routines routines;
    std::mt19937 random(4);
    for (int chunk = 0; chunk < 300; ++chunk) {
        const auto word = [&] { return static_cast<u32>(random()); };
        const std::array<u32, 7> args{
            word() & ~15u, word() & ~15u, word() & ~15u, word(), 1 + (word() >> (8 + chunk % 24)), ~0u, ~0u};
        std::array<float, kChunkCells> values;
        native::PerlinBounds bounds;
        routines.prepare(native::RoutineId::perlin3DTile)(args.data(), values.data());
        routines.prepare(native::RoutineId::perlin3DBounds)(args.data(), &bounds);
        for (u32 cell = 0; cell < kChunkCells; ++cell) {
            const float lowest = bounds.lowest[cell / kBrickCells], highest = bounds.highest[cell / kBrickCells];
            ASSERT_TRUE(lowest <= values[cell] && values[cell] <= highest) << "chunk " << chunk;
            ASSERT_LT(highest - lowest, 2.0f / static_cast<float>(args[4]) + 0.01f) << "the bounds say little";
        }
    }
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
