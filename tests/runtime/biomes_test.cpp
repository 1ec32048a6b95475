// Ranges, vetoes and sets.
#include "tests/support/test_world.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace woglac::test {
namespace {

/// The `kind` that wins where `heat` is constant, on the grid and as a set alike.
float winnerAmong(const std::string& biomes, float heat) {
    std::array<float, 2> winners{};
    for (const bool isSet : {false, true})
        winners[isSet] =
            TestWorld(
                fmt::format("namespace n {{ pragma biomeSet = {}; Float heat = {}; biome param Float kind ?= 0; {} }}"
                            "export Float v = biome(n.kind, nearest);",
                            isSet, heat, biomes))
                .at<float>("v", {});
    EXPECT_EQ(winners[0], winners[1]) << biomes;
    return winners[0];
}

TEST(Biomes, ScoreTheDistanceFromARange) {
    const std::string biomes =
        "biome a { condition heat = 0 +- 1; } biome b { condition heat = 2 .. 9 +- 1; param kind = 1; }"
        "biome c { condition heat = 10 +- 1; param kind = 2; }";
    EXPECT_EQ(winnerAmong(biomes, 0.9f), 0);
    EXPECT_EQ(winnerAmong(biomes, 1.1f), 1);
    EXPECT_EQ(winnerAmong(biomes, 9.4f), 1);
    EXPECT_EQ(winnerAmong(biomes, 9.6f), 2);
}

TEST(Biomes, AreRuledOutByABoolUnlessAllAre) {
    const std::string biomes =
        "biome a { condition heat > 5; param kind = 1; }"
        "biome b { condition heat > 0; condition heat < 9; condition heat = 7 +- 1e-30; param kind = 2; }";
    EXPECT_EQ(winnerAmong(biomes, 7), 2);
    EXPECT_EQ(winnerAmong(biomes, 6), 1);
    EXPECT_EQ(winnerAmong(biomes, 1), 2);
    EXPECT_EQ(winnerAmong(biomes, -1), 1);
}

const std::string kLayers = R"(Float z = worldPos()::z(); Float x = worldPos2D()::x();
    biome param Float wet ?= 0;
    namespace caves {
        pragma biomeSet;
        biome param Float glow ?= 1;
        biome high { condition z = 8 .. 99 +- 4; }
        biome low { condition z = 0 +- 4; param glow = 5; }
        biome never { condition false; param glow = 1 / 0; }
    }
    biome west { condition x = -9999 +- 999; } biome east { condition x = 9999 +- 999; param wet = 1; })";

TEST(BiomeSets, ChangeWithHeightBesideTheGrid) {
    const TestWorld world(kLayers + R"(export Bool isLow = biome(caves.low); export Bool isEast = biome(east);
        export Float wetness = biome(wet, weighted, 2); export Float setter = biome(caves.glow, nearestSet);)");
    EXPECT_EQ(world.output("isEast").dim, Dim::Flat);
    EXPECT_EQ(world.at<u8>("isLow", {0, 0, 3}), 1);
    EXPECT_EQ(world.at<u8>("isLow", {0, 0, 4}), 0);
    EXPECT_EQ(world.at<u8>("isEast", {-5000, 0, 0}), 0);
    EXPECT_EQ(world.at<u8>("isEast", {5000, 0, 0}), 1);
    EXPECT_EQ(world.at<float>("wetness", {5000, 0, 0}), 1);
    EXPECT_EQ(world.at<float>("setter", {0, 0, 50}), 5);
}

TEST(BiomeSets, BlendByTheirScores) {
    const TestWorld world(kLayers + "export Float v = biome(caves.glow, weighted, 3);");
    EXPECT_EQ(world.at<float>("v", {0, 0, 4}), 3);
    const double share = std::exp(-3 * (std::pow(1.5, 4) - 0.5));
    EXPECT_NEAR(world.at<float>("v", {0, 0, 2}), (5 + share) / (1 + share), 1e-6);
}

} // namespace
} // namespace woglac::test
