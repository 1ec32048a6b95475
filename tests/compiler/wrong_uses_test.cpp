// Each wrong use of an edition, a search, an area, a state, a curve or a set of biomes says what to write.
#include "tests/compiler/front_end_support.h"

namespace woglac::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

struct Mistake {
    std::string source, message, hint;
};

void expectMessages(const std::vector<Mistake>& mistakes, const std::string& preamble = "") {
    for (const auto& [source, message, hint] : mistakes) {
        EXPECT_THAT(messagesOf(preamble + source), isOnly(message)) << source;
        EXPECT_THAT(hintsOf(preamble + source), HasSubstr(hint)) << source;
    }
}

TEST(WrongUse, OfAConstant) {
    expectMessages({
        {"pragma edition = 3;", "takes 1 or 2"},
        {"component c { pragma maxCount = 1.5; }", "takes a whole number"},
        {"Float v = stepsTo(true, 0);", "a constant whole number from -64 to 64, other than 0"},
        {"Float v = stepsTo(true, randC(#1));", "a constant whole number"},
        {"Float v = findZ(true, 0, 4097);", "4097 steps, more than the limit of 4096"},
        {"rule R; Block v = spawn3D(R, 1, 1, 9, 8, true);", "swap them"},
        {"rule R; Block v = spawn3D(R, 1, 1, 0, 5000, true);", "more than the limit of 4096"},
        {"rule R; Block v = spawn3D(R, 1, 1, rand2D(#1), 8, true);", "'zLow' of spawn3D must be a constant"},
        {"Float2 v = site2D(0, 0, 1);", "'spacing' of site2D must be a whole number from 1"},
        {"Float2 v = site2D(100, 60, 1);", "under half its spacing, 50"},
        {"Float v = spline(0, 1, 5, 1, 6);", "from the lowest x up"},
        {"Float v = spline(0, 1, 5, rand2D(#1), 6);", "must be a constant finite number"},
        {"Float v = spline(0, 1, 5);", "no overload", "Float x, Float y, ...)"},
        {"Float v = spline(0" + repeated(", 1, 1", 65) + ");", "65 knots, more than the limit of 64"},
    });
}

TEST(WrongUse, OfAStateOrAPicture) {
    expectMessages({
        {"Block v = block.a[b=1, b=2];", "the state 'b' is given twice"},
        {"Block v = block.a[b];", "is not a block state", "key=value"},
        {"Block v = block.a[];", "is not a block state"},
        {"Block v = block.a[b=w+];", "not a value for the state 'b'", "x+ x-"},
        {"Block v = block.a[b=1;", "must end with ']'"},
        {"Block v = block.air[b=1];", "cannot have states"},
        {R"(Float v = image("none.png", float2(0));)", "none.png"},
        {"Float v = image(0, float2(0));", "no overload", R"(image("file.png", Float2 at))"},
        {R"(Block v = "stone";)", "a string can stand only", "block.stone"},
    });
}

TEST(WrongUse, OfABiome) {
    expectMessages(
        {
            {"biome a { condition h = 2 .. 1 +- 1; }", "runs backwards", "1 .. 2"},
            {"biome a { condition h = 1 .. 2 +- 0; }", "must be above 0", "isBetween"},
            {"biome a { condition h; }", "without '= mean +- deviation' must be a Bool"},
            {"biome a { condition biome(a); }", "a cycle through a biome"},
            {"biome a { condition randL(#1) < 1; }", "depends on a structure's frame"},
            {"biome a; Bool v = biome(p);", "not a biome", "biome(p, nearest)"},
            {"namespace n { pragma biomeSet; biome a { param p = 1; } }",
             "belongs to the set 'n', but sets 'p', a param of the grid"},
            {"namespace n { pragma biomeSet; biome a; } Float v = biome(p, nearest);", "the grid has no biome"},
        },
        "Float h = 1; biome param Float p ?= 0;");
}

TEST(WrongUse, OfAnArea) {
    expectMessages(
        {
            {"Float v = area(huts, pad, distance);", "area() takes", "area(villages, pad, distance, 8)"},
            {"Float v = area(huts, pad, height, 8);", "'distance' or 'floor'"},
            {"Float v = area(huts, pads, floor, 8);", "records an area named 'pads'", "did you mean 'pad'?"},
            {"Float v = area(huts, probe, floor, 8);", "records an area named 'probe'", "only tested"},
            {"Float v = area(huts, pad, floor, 65);", "from 1 to 64"},
            {"Block both = huts ?: huts; Float v = area(both, pad, floor, 8);", "whose value is a spawn",
             "a variable of its own"},
            {"Float v = area_floor(huts, 1, 8);", "cannot be called by name", "area(spawn, name, floor, reach)"},
            {"Block own = spawn2D(Hut, 1, 1, level, true); Float level = area(own, pad, floor, 8);",
             "3:13: error: an argument of the spawn is part of a layout", "without area()"},
            {"Float away = area(huts, pad, distance, 8);\ncomponent hut condition away > 1;",
             "4:1: error: this condition is part of a layout that reads its own area()", "block statement"},
            {"component hut param Float up ?= area(huts, pad, floor, 8);\nextend component hut { area (0, 0, up) (1, "
             "1, 1); }",
             "3:27: error: this param's default is part of a layout"},
        },
        "component hut { node (0, 0, 0) foot; area (0, 0, 0) (1, 1, 1) pad; area (0, 0, 0) (1, 1, 1) (?) probe; }\n"
        "rule Hut { rule -> hut::foot; } Block huts = spawn2D(Hut, 1, 1, 0, true);\n");
}

TEST(NewWords, StayUsableAsNames) {
    EXPECT_EQ(showV("Float spline(Float a, Float b, Float c, Float d, Float e) = a; Float image = 1; Float edition = 2;"
                    "Float findZ = image; Float v = spline(edition, 2, 2, 2, 2);"),
              "edition");
}

TEST(EditionOne, IsWarnedOfWhereItBites) {
    const auto warnings = [](const std::string& source) {
        return analyseText("component c { node (0, 0, 0) foot; block (0, 0, 0) (0, 0, randL(#1) * 9) = block.a; }"
                           "rule R { rule -> c::foot; } Float _z = worldPos()::z();" +
                               source,
                           {.lint = true});
    };
    for (const auto& [source, message] : std::map<std::string, std::string>{
             {"export Float v = osimplex2D(~2, #2) + fbm2D(~2, #3, 2);", "correlates at about -0."},
             {"export Float v = fbm2D(~16, #1, 6);", "is 0 at the origin"},
             {"export Bool v = poissonDisc2DBool(#1, 5);", "may overlap"},
             {"export Block v = spawn2D(R, 1, #1, 0, worldPos2D() == float2(0));", "grow alike in every world"},
             {"export Block v = spawn2D(R, 1, #1, 70, rand2D(#1) < _z);", "z & 15"},
             {"export Float v = sampleOffset(rand2D(#1), float3(_z));", "read only at z = 0"},
             {"biome param Float p ?= 0; biome b { param p = _z; } export Float v = biome(p, nearest);",
              "read only at z = 0"}}) {
        const Analysis analysis = warnings(source);
        EXPECT_THAT(messagesOf(analysis), isOnly(message));
        EXPECT_THAT(analysis.diagnostics.toString(), HasSubstr("pragma edition = 2;"));
        EXPECT_THAT(messagesOf(warnings(source + "pragma edition = 2;")), IsEmpty());
    }
    EXPECT_THAT(
        messagesOf(warnings("export Float v = osimplex2D(~2, #2) + osimplex2D(~3, #3) + osimplex2D(~2, #987654);"
                            "export Block b = spawn2D(R, 1, #1, 0, rand2D(#1) < 0.1);")),
        IsEmpty());
}

} // namespace
} // namespace woglac::test
