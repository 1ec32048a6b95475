// What terrain sees of a structure's layout, and the counts of its pieces.
#include "tests/support/test_world.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace woglac::test {
namespace {

TEST(Area, GivesTheFloorOfTheLastBoxOrAWeightedMean) {
    const TestWorld world(R"(component camp { node (0, 0, 0) foot;
            area (0, 0, 10) (3, 3, 19) pad; area (2, 0, 35) (3, 3, 30) (#) pad; area (9, 0, 70) (9, 3, 70) pad; }
        rule Camp { rule -> camp::foot; }
        Block camps = spawn2D(Camp, 1, #1, 0, worldPos2D() == float2(0));
        export Float v = area(camps, pad, floor, 5);)");
    const auto at = [&](i32 x) { return world.at<float>("v", {x, 1, 0}); };
    EXPECT_THAT((std::array{at(-5), at(-4), at(1), at(2), at(8), at(14)}), testing::ElementsAre(0, 10, 10, 30, 70, 0));
    EXPECT_FLOAT_EQ(at(5), (2.25 * 10 + 2.25 * 30 + 70 / 16.0) / (4.5 + 1 / 16.0));
}

TEST(Area, CountsOnlyStructuresThatCouldShowHere) {
    const TestWorld world(R"(component strip { node (0, 0, 0) foot; area (0, 0, 0) (99, 0, 0) pad; }
        rule Strip { rule -> strip::foot; }
        Block strips = spawn2D(Strip, 1, #1, 0, worldPos2D() == float2(0));
        export Float v = area(strips, pad, distance, 9);)");
    EXPECT_EQ(world.at<float>("v", {31, 2, 0}), 2);
    EXPECT_EQ(world.at<float>("v", {32, 2, 0}), 9);
}

TEST(Area, MayBeReadByItsOwnBlocksThroughParamsAndCorners) {
    const TestWorld world(R"(
        Float ground = area(huts, pad, distance, 4) == 0 ? area(huts, pad, floor, 4) : 2;
        rule Hut { param level = ground::sampleAt(worldPos2D()::sampleAt(worldPos(float3(0)))); param drape = ground; param size = 3;
            rule -> hut::foot; }
        component hut {
            param Float level; param Float drape; param Float size;
            param Float again ?= drape::sampleAt(worldPos(float3(0)));
            node (0, 0, 0) foot;
            area (0, 0, 1) (size, size, 1) pad;
            block (0, 0, level - 8) = block.lamp;
            block (1, 1, again - 8) = block.lamp;
            block (2, 0, -8) (9, 0, 8) = worldPos()::z() == drape ? block.path : block.undefined;
        }
        export Block huts = spawn2D(Hut, 1, #1, 8, worldPos2D() == float2(0));)");
    EXPECT_EQ(world.at<u16>("huts", {0, 0, 9}), world.block("block.lamp"));
    EXPECT_EQ(world.at<u16>("huts", {1, 1, 9}), world.block("block.lamp"));
    EXPECT_EQ(world.at<u16>("huts", {3, 0, 9}), world.block("block.path"));
    EXPECT_EQ(world.at<u16>("huts", {4, 0, 2}), world.block("block.path"));
}

TEST(Area, LetsOneLayoutReadAnothersThroughAParamThatTheyShare) {
    const TestWorld world(R"(
        component slab { param Float lift; node (0, 0, 0) foot; area (0, 0, lift) (3, 3, lift) pad; }
        component plain { param Float lift; node (0, 0, 0) foot; area (0, 0, 1) (3, 3, 1) pad; block (0, 0, lift) = block.a; }
        rule First { param lift = area(second, pad, floor, 1)::sampleAt(float2(0)); rule -> plain::foot; }
        rule Second { param lift = area(first, pad, floor, 1)::sampleAt(float2(0)) + 4; rule -> slab::foot; }
        export Block first = spawn2D(First, 0, #1, 0, worldPos2D() == float2(0));
        Block second = spawn2D(Second, 0, #1, 0, worldPos2D() == float2(0));)");
    EXPECT_EQ(world.at<u16>("first", {0, 0, 5}), world.block("block.a"));
}

/// How many storeys a tower gets that could have five.
i32 storeysWith(const std::string& pragmas) {
    const TestWorld world(fmt::format(R"(
        component storey {{ {} condition worldPos()::z() < 5; node (0, 0, 0) foot; node (0, 0, 1) -> Up; block (0, 0, 0) = block.a; }}
        component elsewhere {{ pragma minCount = 1; node (0, 0, 0) foot; }}
        rule Up {{ rule -> storey::foot; rule -> void; }}
        export Block v = spawn2D(Up, 0, #1, 0, worldPos2D() == float2(0));)",
                                      pragmas));
    EXPECT_THAT(world.warnings(), testing::IsEmpty());
    return static_cast<i32>(std::ranges::count(world.values<u16>("v"), world.block("block.a")));
}

TEST(Counts, CapAComponentOrLeaveItsStructureOut) {
    EXPECT_EQ(storeysWith(""), 5);
    EXPECT_EQ(storeysWith("pragma maxCount = 3;"), 3);
    EXPECT_EQ(storeysWith("pragma maxCount = 0;"), 0);
    EXPECT_EQ(storeysWith("pragma minCount = 5;"), 5);
    EXPECT_EQ(storeysWith("pragma minCount = 6;"), 0);
}

} // namespace
} // namespace woglac::test
