#include "tests/tools/author_support.h"

#include <cmath>

namespace woglac::test {
namespace {

class Reuse : public Author {
protected:
    /// The value of `v` at (3, -4, 12).
    std::string valueOf(const std::string& source, const std::string& flags = "") const {
        write(source);
        const std::string row = output("probe 3 -4 12 v " + flags);
        const std::vector<std::string> words = wordsOf(row);
        const std::size_t start = words.at(0).size() + words.at(1).size() + words.at(2).size() + 3;
        return row.substr(start, row.size() - start - 1);
    }

    float numberOf(const std::string& expression) const { return std::stof(valueOf("Float v = " + expression + ";")); }
};

TEST_F(Reuse, FunctionsOverloadChainAndLiveInNamespaces) {
    EXPECT_EQ(valueOf("namespace m { Float twice(Float a) = a * 2; Float twice(Float2 a) = a::y() * 20; }"
                      "Float v = worldPos()::z()::m.twice() + m.twice(worldPos2D());"),
              "-56");
    EXPECT_EQ(valueOf("Float above(Float f) = sampleOffset(f, float3(0, 0, 5)); Float v = above(worldPos()::z());"),
              "17");
    EXPECT_EQ(valueOf("Float sqrt(Float a) = 7; Float sign(Float a) = 30; Float v = sqrt(4) + sign(1);"), "37");
    write("Float f(Float a) = g(a); Float g(Float a) = f(a); export Float v = f(1);");
    EXPECT_THAT(refusal("check"), HasSubstr("error"));
}

TEST_F(Reuse, ACallCompilesToTheSameKernelsAsItsBody) {
    write("export Float v = 1 - abs(perlin2D(4, 2));");
    const std::string writtenOut = output("--emit kernel");
    write("Float ridge(Float scale, Float seed) = 1 - abs(perlin2D(scale, seed)); export Float v = ridge(4, 2);");
    EXPECT_EQ(output("--emit kernel"), writtenOut);
}

TEST_F(Reuse, AFileIsImportedOnceFromBesideItsImporterOrALookupDirectory) {
    folder.write("lib/a.woglac", "import \"b.woglac\"; Float a = b + 1;");
    folder.write("lib/b.woglac", "import \"a.woglac\"; Float b = 10;");
    EXPECT_EQ(valueOf("import \"lib/a.woglac\"; import \"lib/../lib/b.woglac\"; Float v = a + b;"), "21");
    EXPECT_EQ(valueOf("import \"b.woglac\"; Float v = a;", "-d lib"), "11");
    EXPECT_THAT(refusal("check"), HasSubstr("cannot find the file 'b.woglac'"));
}

TEST_F(Reuse, TheHostSetsInputs) {
    const std::string source =
        "input Float sea = 96; namespace n { input Float2 p = float2(1); } Float2 v = n.p + sea;";
    EXPECT_EQ(valueOf(source), "(97, 97)");
    EXPECT_EQ(valueOf(source, "--set sea=80 --set n.p=2,-3"), "(82, 77)");
    EXPECT_THAT(refusal("check --set v=1"), HasSubstr("input"));
    EXPECT_THAT(refusal("check --set sea=deep"), HasSubstr("deep"));
}

TEST_F(Reuse, StructuresFollowTheWorldSeedOnlyWithThePragma) {
    const std::string source = "rule R { rule -> c::n; } component c { node (0, 0, 0) n;"
                               "block (0, 0, 0) = randL(#1) < 0.5 ? block.a : block.b; }"
                               "export Block w = spawn2D(R, 0, 1, 0, true);";
    const auto chunk = [&](const std::string& seed) {
        const std::string reply =
            runWoglac(wordsOf("-f w.woglac --autoMapping -s " + seed), "getData 0 0 0 w Block\n", folder.path()).out;
        EXPECT_GT(reply.size(), 8192);
        return reply;
    };
    write(source);
    EXPECT_TRUE(chunk("1") == chunk("2"));
    write("pragma seedStructures;" + source);
    EXPECT_FALSE(chunk("1") == chunk("2"));
    EXPECT_TRUE(chunk("2") == chunk("2"));
}

TEST_F(Reuse, BuiltinsAndThePreludeHaveTheirValues) {
    for (const auto& [expression, expected] : std::initializer_list<std::pair<const char*, double>>{
             {"worldPos2D()::length()", 5},
             {"as2D(worldPos()::z() + worldPos()::x())", 3},
             {"sqrt(worldPos()::z())", std::sqrt(12)},
             {"exp(worldPos()::x())", std::exp(3)},
             {"log(worldPos()::z())", std::log(12)},
             {"atan2(worldPos()::y(), worldPos()::x())", std::atan2(-4, 3)},
             {"dot(worldPos(), float3(1, 2, 3))", 31},
             {"cross(worldPos(), float3(1, 2, 3))::x()", -36},
             {"floorMod(worldPos()::y(), 3)", 2},
             {"fbm2D(0.3, 5, 1) - osimplex2D(0.3, 5)", 0},
             {"fbm3D(2.5, 5, 1) - osimplex3D(2.5, 5)", 0},
             {"smoothstep(0, 12, worldPos()::x())", 0.15625},
             {"remap(worldPos()::x(), 2, 4, 10, 30)", 20},
             {"terrace(worldPos()::z(), 5)", 10},
             {"ridged2D(2, 5) + abs(osimplex2D(2, 5))", 1},
             {"distanceToSegment(worldPos2D(), float2(0, 0), float2(0, 9))", 5},
             {"distanceToSegment(worldPos(), float3(0), float3(0, 0, 20))", 5}})
        EXPECT_NEAR(numberOf(expression), expected, 1e-5) << expression;
    EXPECT_NE(numberOf("fbm2D(2, 5, 4)"), numberOf("fbm2D(2, 5, 1)"));
    EXPECT_THAT(output("--functionList"), HasSubstr("which turns a slope into steps"));
}

} // namespace
} // namespace woglac::test
