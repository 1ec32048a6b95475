#include "compiler/driver/compilation.h"
#include "tests/compiler/front_end_support.h"

namespace woglac::test {
namespace {

using testing::IsEmpty;

Strings lintOf(const std::string& definition) {
    return messagesOf(analyseText("pragma edition = 2; rule r; export " + definition + ";", {.lint = true}));
}

TEST(StatedValues, AConstantOutsideThemGetsAWarning) {
    for (const auto& [definition, warning] : std::vector<std::pair<std::string, std::string>>{
             {"Float v = perlin2D(~2.9, #1)",
              "warning: the argument 'scale' of perlin2D is 2.9, but should be a whole"},
             {"Float v = valueNoisePC(5 / 2, #1, 0)", "'scale' of valueNoisePC is 2.5"},
             {"Float v = perlin3D(1e9, #1)", "but should be at most"},
             {"Float v = perlin2D(0 / 0, #1)", "is nan, but should be a number"},
             {"Float v = rand2D(0.5)", "'seed' of rand2D is 0.5, but should be a whole number"},
             {"Float v = ridged2D(2.5, 1.5)", "'seed' of osimplex2D is 1.5"},
             {"Float v = voronoi2D(2, #1, 5, 2)", "'mode' of voronoi2D is 5, but should be one of 0, 1, 2"},
             {"Float v = voronoi2D(2, #1, 11, 2)", "'mode' of voronoi2D is 11"},
             {"Float v = voronoi2DColored(2, #1, 1.5, 2, 1)", "should be one of 0, 1, 2, 10, 11, 12"},
             {"Bool v = poissonDisc2DBool(#1, 200)", "'radius' of poissonDisc2DBool is 200, but should be at most 64"},
             {"Bool v = poissonDisc2DBool(#1, 0.5)", "should be at least 1"},
             {"Block v = spawn2D(r, 1.5, #1, 0, true)", "'maxRadius' of spawn2D is 1.5, but should be a whole number"},
             {"Block v = spawn2D(r, -1, #1, 0, true)", "should be at least 0"},
             {"Float v = sampleAvg2D(rand2D(#1), 0.5)", "'distance' of sampleAvg2D is 0.5"},
             {"Float v = sampleOffset(rand2D(#1), float3(1, 0.5, 0.25))",
              "holds 0.5, which should be a whole number"}}) {
        EXPECT_THAT(lintOf(definition), isOnly(warning));
        EXPECT_THAT(messagesOf("rule r; export " + definition + ";"), IsEmpty()) << "serving stays silent";
    }
}

TEST(StatedValues, OthersPass) {
    for (const char* definition :
         {"Float v = perlin2D(2, #-7) + fbm2D(0.3, #1, 3) + voronoi2DColored(1, #1, 11, 2.5, 0.5)",
          "Float v = perlin2D(randC(#1) + 1, randC(#2))",
          "Bool v = poissonDisc2DBool(#1, 1) || poissonDisc2DBool(#1, 15.5)",
          "Block v = spawn2D(r, 0, #1, 0, true) ?: spawn2D(r, 64, #1, 0, true)"})
        EXPECT_THAT(lintOf(definition), IsEmpty());
    EXPECT_THAT(messagesOf(analyseText("export Bool v = poissonDisc2DBool(#1, 17);", {.lint = true})),
                testing::Contains(testing::HasSubstr("is 17, but should be at most 16")));
    EXPECT_THAT(lintOf("Float v = perlin2D(0.5, #1)"), isOnly("error: the argument 'scale'"));
}

Strings messagesWithIds(const std::string& source, u16 a, u16 b) {
    const Compilation world({{.blockIds = {{"block.a", a}, {"block.b", b}}},
                             {.sourceTexts = {{"w", "Bool same = block.a == block.b;" + source}}, .lint = true}});
    return messagesOf(world.analysis());
}

TEST(KnownValues, AreJudgedByTheIdsOfBlocks) {
    for (const auto& [source, message] : std::vector<std::pair<std::string, std::string>>{
             {"export Float v = fbm2D(4, #1, {} ? 40 : 3);", "error: the argument 'octaves'"},
             {"export Float v = perlin2D({} ? 0.5 : 2, #1);", "error: the argument 'scale'"},
             {"export Float v = perlin2D({} ? 2.5 : 2, #1);", "warning: the argument 'scale'"},
             {"rule r; export Block v = spawn2D(r, {} ? 65 : 1, #1, 0, true);", "error: the argument 'maxRadius'"},
             {"component c {{ block (0, 0, 0) (float3({} ? 1000 : 1)) = block.a; }}", "2^28"}}) {
        const std::string badIfSame = fmt::format(fmt::runtime(source), "same");
        const std::string badIfDifferent = fmt::format(fmt::runtime(source), "!same");
        EXPECT_THAT(messagesWithIds(badIfSame, 5, 5), isOnly(message));
        EXPECT_THAT(messagesWithIds(badIfSame, 5, 6), IsEmpty());
        EXPECT_THAT(messagesWithIds(badIfDifferent, 5, 5), IsEmpty());
        EXPECT_THAT(messagesWithIds(badIfDifferent, 5, 6), isOnly(message));
    }
}

} // namespace
} // namespace woglac::test
