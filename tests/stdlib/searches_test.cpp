#include "tests/support/test_world.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace woglac::test {
namespace {

const std::string kRock = "Float z = worldPos()::z(); export Bool isRock = 20 - z + perlin3D(~1, #1) * 60 > 0;";

/// Of the column at the origin, from z = -96 up.
std::vector<u8> rockIn(const TestWorld& world) {
    std::vector<u8> rock;
    for (i32 z = -96; z < 144; z += kChunkSide)
        std::ranges::copy(world.values<u8>("isRock", {0, 0, z}), std::back_inserter(rock));
    return rock;
}

TEST(FindZ, GoesEitherWayInEachColumn) {
    const TestWorld world(kRock + R"(export Float from = rand2D(#2) * 100 - 30; export Float to = rand2D(#3) * 100 - 30;
        export Float rock = findZ(isRock, from, to); export Float air = findZ(!isRock, from, to);)");
    const std::vector<u8> rock = rockIn(world);
    for (const bool wantsRock : {false, true}) {
        const std::vector<float> found = world.values<float>(wantsRock ? "rock" : "air");
        const std::vector<float> from = world.values<float>("from"), to = world.values<float>("to");
        for (i32 cell = 0; cell < kColumnCells; ++cell) {
            auto z = static_cast<i32>(std::floor(from[cell]));
            const auto last = static_cast<i32>(std::floor(to[cell]));
            const i32 step = last > z ? 1 : -1;
            while (z != last + step && (rock[(z + 96) * kColumnCells + cell] != 0) != wantsRock)
                z += step;
            EXPECT_EQ(found[cell], z) << cell;
        }
    }
}

TEST(FindZ, KeepsToItsEndsAndItsLimit) {
    const auto found = [](const std::string& call) {
        return TestWorld("Float z = worldPos()::z(); Float far = 9000 + randC(#1); export Float v = " + call + ";")
            .at<float>("v", {});
    };
    EXPECT_EQ(found("findZ(false, 5, 5)"), 4);
    EXPECT_EQ(found("findZ(true, 5.9, 5)"), 5);
    EXPECT_EQ(found("findZ(worldPos2D()::x() == 0, -3, 9)"), -3);
    EXPECT_EQ(found("findZ(z == 4096, 0, far)"), 4096);
    EXPECT_EQ(found("findZ(z == 4097, 0, far)"), 9001);
    EXPECT_EQ(found("findZ(false, -2147483520, -2147483648)"), -0x1p31f);
    EXPECT_EQ(found("findZ(z < -2e9, 0 / 0, far)"), -0x1p31f);
    EXPECT_EQ(found("findZ(z > findZ(z < 7, 20, 0), 0, 20)"), 7);
}

TEST(StepsTo, CountsToItsReachAndNoFurther) {
    for (const i32 reach : {1, -1, 3, -4, 16, -17, 64, -64}) {
        const TestWorld world(fmt::format("{} export Float v = stepsTo(isRock, {});", kRock, reach));
        const std::vector<u8> rock = rockIn(world);
        for (const i32 floor : {-32, 0, 16, 64}) {
            const std::vector<float> steps = world.values<float>("v", {0, 0, floor});
            for (i32 cell = 0; cell < kChunkCells; ++cell) {
                i32 n = 1;
                while (n <= std::abs(reach) && rock[(floor + 96 + (reach > 0 ? n : -n)) * kColumnCells + cell] == 0)
                    ++n;
                ASSERT_EQ(steps[cell], n) << fmt::format("reach {}, chunk {}, cell {}", reach, floor, cell);
            }
        }
    }
}

TEST(Searches, WorkInAFrame) {
    const TestWorld world(R"(Float z = worldPos()::z();
        component pole {
            Bool isRoof = localPos()::z() == 5;
            node (0, 0, 0) foot;
            block (0, 0, findZ(isRoof, 0, 40) - z) = block.top;
            block (1, 0, 0) (1, 0, 9) = stepsTo(isRoof, 4) == 2 ? block.mark : block.undefined;
        }
        rule Pole { rule -> pole::foot; }
        export Block v = spawn3D(Pole, 0, #1, 0, 31, worldPos2D() == float2(0) && (z == 2 || z == 20));)");
    for (const i32 foot : {2, 20}) {
        EXPECT_EQ(world.at<u16>("v", {0, 0, foot + 5}), world.block("block.top"));
        EXPECT_EQ(world.at<u16>("v", {1, 0, foot + 3}), world.block("block.mark"));
        EXPECT_EQ(world.at<u16>("v", {1, 0, foot + 2}), kUndefinedBlock);
    }
}

TEST(Spawn3D, ReadsItsRuleAtEachBlockAndPaintsFromTheLowestUp) {
    const TestWorld world(R"(Float z = worldPos()::z();
        component post { param Block wood; node (0, 0, 0) foot; block (0, 0, 0) (0, 0, 9) = wood; }
        rule Low { param wood = block.low; rule -> post::foot; } rule High { param wood = block.high; rule -> post::foot; }
        export Block v = spawn3D(z < 0 ? Low : High, 0, #1, -3, 1, true);)");
    EXPECT_EQ(world.at<u16>("v", {0, 0, -4}), kUndefinedBlock);
    EXPECT_EQ(world.at<u16>("v", {0, 0, -1}), world.block("block.low"));
    EXPECT_EQ(world.at<u16>("v", {0, 0, 0}), world.block("block.high"));
    EXPECT_EQ(world.at<u16>("v", {0, 0, 10}), world.block("block.high"));
    EXPECT_EQ(world.at<u16>("v", {0, 0, 11}), kUndefinedBlock);
}

} // namespace
} // namespace woglac::test
