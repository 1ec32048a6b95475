#include "compiler/support/block_states.h"
#include "tests/support/test_world.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace woglac::test {
namespace {

using testing::ElementsAre;

/// Four pieces round the origin, each of which paints one block beyond its joint.
std::string crossOf(const std::string& block, const std::string& more = "") {
    return fmt::format(R"(component hub {{ node (0, 0, 0) foot;
            node (0, 1, 0) (y+) -> Arm; node (1, 0, 0) (x+) -> Arm; node (0, -1, 0) (y-) -> Arm; node (-1, 0, 0) (x-) -> Arm; }}
        component arm {{ param Block given; node (0, 0, 0) (y-) foot; block (0, 0, 0) = {}; }}
        rule Arm {{ rule -> arm::foot; }} rule Cross {{ param given = block.stair[facing=y+]; rule -> hub::foot; }}
        export Block v = spawn2D(Cross, 0, #1, 0, worldPos2D() == float2(8)); {})",
                       block, more);
}

/// North, east, south and west.
template <class T = u16>
std::array<T, 4> armsOf(const TestWorld& world, const char* name = "v") {
    return {world.at<T>(name, {8, 10, 0}), world.at<T>(name, {10, 8, 0}), world.at<T>(name, {8, 6, 0}),
            world.at<T>(name, {6, 8, 0})};
}

WorldOptions mappedAs(const std::string& mapping) {
    WorldOptions options = compiledAtOnce();
    options.blockMappings = {mapping};
    return options;
}

std::vector<std::string> uidsOf(const std::string& source) {
    const Compilation compiled({{.autoMapping = true}, {.sourceTexts = {{"w", source}}}});
    const auto uids = std::views::keys(compiled.mapping());
    return {uids.begin(), uids.end()};
}

TEST(BlockStates, HaveOneSpelling) {
    EXPECT_EQ(canonicalUid("block.a [ half = top,\r\n facing=y+, level=-3, open=true, ]"),
              "block.a[facing=y+,half=top,level=-3,open=true]");
    EXPECT_THAT(uidsOf("Block a = block.s[b=1, a=x+]; Block b = block.s[a=x+,b=1];"), ElementsAre("block.s[a=x+,b=1]"));
}

TEST(BlockStates, TurnSidesAxesAndHands) {
    const std::string uid = "block.a[axis=x,facing=y+,hinge=left,x=top]";
    EXPECT_EQ(turnedUid(uid, {{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}}), "block.a[axis=y,facing=x-,hinge=left,x=top]");
    EXPECT_EQ(turnedUid(uid, {{{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}), "block.a[axis=x,facing=y+,hinge=right,x=top]");
    EXPECT_EQ(turnedUid(uid, {{{0, 0, 1}, {0, -1, 0}, {1, 0, 0}}}), "block.a[axis=z,facing=y-,hinge=left,x=top]");
}

TEST(BlockStates, TurnWithTheirFrameWhateverIdsTheyShare) {
    for (const char* block : {"block.stair[facing=y+]", "given", "rand3D(#1) < 2 ? given : block.rock"}) {
        const std::string source = crossOf(block);
        EXPECT_THAT(
            armsOf(TestWorld(
                source,
                mappedAs(
                    "block.stair[facing=y+]=5, block.stair[ facing = x+ ]=6,block.stair[facing=y-]=7,block.stair=8"))),
            ElementsAre(5, 6, 7, 8));
        EXPECT_THAT(
            armsOf(TestWorld(
                source, mappedAs("block.stair=5,block.rock=5,block.stair[facing=y-]=65535,block.stair[facing=x-]=0"))),
            ElementsAre(5, 5, 65535, 0));
    }
}

TEST(BlockStates, AreListedInEachTurnThatCanBePainted) {
    EXPECT_THAT(uidsOf(crossOf("block.log[axis=y]")),
                ElementsAre("block.log[axis=x]", "block.log[axis=y]", "block.stair[facing=y+]"));
    EXPECT_THAT(uidsOf(crossOf("block.d[hinge=left,up=z+]", "pragma arm.allowMirroring;")),
                ElementsAre("block.d[hinge=left,up=z+]", "block.d[hinge=right,up=z+]", "block.stair[facing=y+]"));
    EXPECT_THAT(uidsOf(crossOf("base(given)")), ElementsAre("block.stair", "block.stair[facing=y+]"));
    EXPECT_THAT(uidsOf("Bool same = base(block.s[a=1]) == base(block.s[a=2]);"),
                ElementsAre("block.s[a=1]", "block.s[a=2]"));
}

TEST(BlockStates, CompareByIdOrWithoutTheirStates) {
    const std::string source = crossOf("given", R"(export Bool isEast = v == block.stair[facing=x+];
        export Bool isStair = base(v) == block.stair; export Bool isRock = base(v) == block.rock;
        export Bool isSame = base(block.s[a=1]) == base(block.s[a=2]) && base(block.s[a=1]) != base(block.t[a=1]);)");
    const TestWorld apart(source), shared(source, mappedAs("block.stair=4,block.stair[facing=y-]=9,block.rock=9"));
    EXPECT_THAT(armsOf<u8>(apart, "isEast"), ElementsAre(0, 1, 0, 0));
    EXPECT_THAT(armsOf<u8>(shared, "isEast"), ElementsAre(1, 1, 0, 1));
    for (const TestWorld* world : {&apart, &shared}) {
        EXPECT_THAT(armsOf<u8>(*world, "isStair"), ElementsAre(1, 1, 1, 1));
        EXPECT_THAT(armsOf<u8>(*world, "isRock"), ElementsAre(0, 0, 0, 0));
        EXPECT_EQ(world->at<u8>("isStair", {}), 0);
        EXPECT_EQ(world->at<u8>("isSame", {}), 1);
    }
}

TEST(BlockStates, TurnAgainWhenAnotherStructurePaintsThem) {
    const TestWorld world(
        crossOf("first", R"(component pad { node (0, 0, 0) foot; block (0, 0, 0) = block.stair[facing=x+]; }
        rule Pad { rule -> pad::foot; } Block first = spawn2D(Pad, 0, #1, 0, true);)"),
        mappedAs("block.stair=5,block.stair[facing=y-]=7"));
    EXPECT_THAT(armsOf(world), ElementsAre(5, 7, 5, 5));
}

} // namespace
} // namespace woglac::test
