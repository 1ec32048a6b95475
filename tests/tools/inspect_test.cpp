#include "tests/support/cases.h"
#include "tests/tools/author_support.h"

#include <nlohmann/json.hpp>

namespace woglac::test {
namespace {

using Probe = Author;
using Check = Author;
using Explain = Author;
using Vox = Author;

TEST_F(Probe, PrintsEveryTypeAtOneBlock) {
    write("Float3 p = worldPos(); Float2 q = worldPos2D() / 2; Float least = minPC(q::x()); Bool isLow = p::z() < 0;"
          "Block b = isLow ? block.stone : block.air; rule A; rule B; Rule r = isLow ? B : A; Float odd = 0 / 0;"
          "component c { node (0, 0, 0) m; node (1, 0, 0) n; Float own = 1; } ComponentNode n = c.n;"
          "Float framed = randL(#1); biome only;");
    EXPECT_EQ(output("probe -3 21 -40"), "p Float3 3D (-3, 21, -40)\n"
                                         "q Float2 2D (-1.5, 10.5)\n"
                                         "least Float PC -8\n"
                                         "isLow Bool 3D true\n"
                                         "b Block 3D block.stone\n"
                                         "r Rule 3D B\n"
                                         "odd Float C nan\n"
                                         "n ComponentNode C c.n\n"
                                         "biome 2D only\n");
    EXPECT_EQ(output("probe 0 0 5 b isLow"), "b Block 3D block.air\nisLow Bool 3D false\nbiome 2D only\n");
    EXPECT_THAT(refusal("probe 0 0 0 framed"), HasSubstr("'framed' (w.woglac:1) uses a frame"));
    EXPECT_THAT(refusal("probe 0 1.5 0"), HasSubstr("Y: \"1.5\" is not a 32-bit integer"));
}

TEST_F(Probe, ALineChoosesAmongVariablesInBareBraces) {
    write("{ Float v = 1; }\n{ Float v = 2; }");
    EXPECT_THAT(refusal("probe 0 0 0 {}.v"), HasSubstr("{}.v:1, {}.v:2"));
    EXPECT_EQ(output("probe 0 0 0 {}.v:2"), "{}.v Float C 2\n");
}

TEST_F(Probe, GivesTheBiomeOfEachSet) {
    write(R"(biome only;
        namespace caves { pragma biomeSet; biome high { condition worldPos()::z() >= 0; } biome low; })");
    EXPECT_EQ(output("probe 0 0 0"), "biome 2D only\ncaves.biome 3D caves.high\n");
    EXPECT_EQ(output("probe 0 0 -1 caves.biome"), "caves.biome 3D caves.low\nbiome 2D only\n");
}

TEST_F(Check, ListsTypesAndDimensionalities) {
    write("input Float a = 1;\nexport Float b = perlin2D(4, a);\ncomponent c { Float3 _p = localPos(); }");
    EXPECT_EQ(output("check"), "0 errors, 0 warnings\n");
    EXPECT_EQ(output("check --verbose"), "a Float C input w.woglac:1\nb Float 2D export w.woglac:2\n"
                                         "c._p Float3 3D local, frame w.woglac:3\n0 errors, 0 warnings\n");
    const auto variable = nlohmann::json::parse(output("check --json --verbose"))["variables"][1];
    EXPECT_EQ(variable["path"], "b");
    EXPECT_EQ(variable["dimensionality"], "2D");
}

TEST_F(Check, WarnsOfTheTrapsThatServingPassesOver) {
    write(R"(Float unused = 1;
        component c {
            param Float size;
            node (0, 0, 0) n;
            block (0, 0, 0) (size, 0, 0) = later;
            block (0, 0, 0) = block.air;
        }
        Block later = block.stone;
        rule R { rule -> c::n; }
        export Block w = spawn2D(R, 1, 1, 0, rand3D(#1) < 0.5);)");
    const auto report = nlohmann::json::parse(output("check --json"));
    std::vector<int> lines;
    for (const auto& diagnostic : report["diagnostics"])
        lines.push_back(diagnostic["location"]["line"]);
    EXPECT_THAT(lines, testing::ElementsAre(1, 3, 5, 10));
    EXPECT_EQ(report["warnings"], 4);
    EXPECT_THAT(run("check").err, HasSubstr("w.woglac:1:7: warning: the variable 'unused' is never used"));
    EXPECT_EQ(run("-m block.stone=2").err, "");
}

TEST_F(Check, ErrorsGiveStatusOneAndWholeJson) {
    write("Float height = 1;\nexport Float peak = heigth;");
    EXPECT_THAT(refusal("check"), HasSubstr("w.woglac:2:21: error"));
    const Outcome outcome = run("check --json");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.err, "");
    EXPECT_EQ(nlohmann::json::parse(outcome.out)["diagnostics"].back(), nlohmann::json::parse(R"({
        "severity": "error", "message": "unknown name 'heigth'", "hints": ["did you mean 'height'?"],
        "location": {"file": "w.woglac", "line": 2, "column": 21, "length": 6}})"));
    EXPECT_TRUE(nlohmann::json::parse(run("check --json -f missing\xff").out)["diagnostics"][0]["location"].is_null());
}

const std::string kOnGrid = "Bool onGrid = floorMod(worldPos2D(), 32) == float2(0);\n";

TEST_F(Explain, CountsEachStructureOfTheAreaOnce) {
    write(kOnGrid + R"(rule R { rule -> never::n !1; rule -> clash::n !2; rule -> fine::n !3; }
        component never { node (0, 0, 0) n; condition 1 > 2; }
        component clash { node (0, 0, 0) n; area (0, 0, 0) (1, 1, 1);
            area (1, 1, 1) (2, 2, 2); }
        component fine { node (0, 0, 0) n; condition bool(other); block (0, 0, 0) (40, 0, 0) = block.stone; }
        rule Other { rule -> dot::n; } component dot { node (0, 0, 0) n; block (0, 0, 0) = block.dirt; }
        Block other = spawn2D(Other, 2, 1, 0, onGrid);
        export Block w = spawn2D(R, 1, 1, 0, onGrid);)");
    for (const std::string cache : {"256", "0"}) {
        const std::string report = output("explain --from 0,0,0 --to 64,31,40 --cacheSize " + cache);
        for (const char* line :
             {"spawn2D at w.woglac:9: 3 started, 3 grown, 0 failed", " R 3 3 0 0 0 w.woglac:2", " -> never 3 0 0 0 3",
              " never 3 0 0 3 0 w.woglac:3\n 3 rejected by the condition at w.woglac:3: condition 1 > 2\n",
              " 3 rejected by the area at w.woglac:5: area (1, 1, 1) (2, 2, 2)\n", " fine 3 3 0 0 0", " dot 3 3 0 0 0",
              "3 cut off by maxRadius 1; 2 would show them all", "R at 64,0,0 needs maxRadius 2"})
            EXPECT_THAT(report, HasSubstr(line));
    }
    EXPECT_THAT(output("explain --from 1,1,0 --to 31,31,0"), HasSubstr("its condition holds in none of these columns"));
}

TEST_F(Explain, SaysWhyAGrammarPlacesNothing) {
    write(kOnGrid + R"(rule R { condition worldPos()::x() > 0; rule -> c::n; }
        component c { node (0, 0, 0) n;
            node (1, 0, 0) -> Empty; }
        rule Empty;
        export Block w = spawn2D(R, 1, 1, 7, onGrid);)");
    const std::string report = output("explain --from 0,0,0 --to 64,0,0");
    for (const char* line :
         {"3 started, 0 grown, 2 failed, 1 not opened",
          "2 failed, the first at 32,0,7: the search stopped at rule 'R' with no option left", " R 3 0 0 1 2 ",
          "2 rejected by the rule of the node at w.woglac:4", "2 rejected for want of an expansion at w.woglac:5"})
        EXPECT_THAT(report, HasSubstr(line));
}

TEST_F(Explain, BlamesMinCountAndMaxCount) {
    write(kOnGrid + R"(rule Row { rule -> cell::n; rule -> void !2; }
        component cell { pragma maxCount = 3; node (0, 0, 0) n; node (1, 0, 0) -> Row; block (0, 0, 0) = block.stone; }
        rule Lone { rule -> rare::n; }
        component rare { pragma minCount = 2; node (0, 0, 0) n; block (0, 0, 0) = block.gold; }
        export Block w = spawn2D(Row, 1, 1, 0, onGrid) ?: spawn3D(Lone, 1, 2, 0, 9, onGrid && worldPos()::z() == 4);)");
    const std::string report = output("explain --from 0,0,0 --to 32,0,0");
    for (const char* line :
         {" cell 8 6 0 2 0 ", "2 rejected by the maxCount of the component",
          "spawn3D at w.woglac:6: 2 started, 0 grown, 0 failed", "2 left out, with fewer of 'rare' than its minCount"})
        EXPECT_THAT(report, HasSubstr(line));
}

TEST_F(Explain, NamesTheStagesAndTheirVariables) {
    write("Float height = perlin2D(4, 1) * 9; export Block w = worldPos()::z() < height ? block.stone : block.air;");
    const std::string report = output("explain --from 0,0,-16 --to 31,15,31 --all");
    for (const char* line :
         {"for 6 chunks", " 2 2D columns of w w.woglac:1\n", " height w.woglac:1\n", " 6 3D w w.woglac:1\n"})
        EXPECT_THAT(report, HasSubstr(line));
    EXPECT_THAT(output("explain --from 0,0,0 --to 0,0,0 --field height"), Not(HasSubstr("3D")));
    EXPECT_THAT(refusal("explain --from 0,0,0 --to 4096,0,0"), HasSubstr("limit of 4096"));
    EXPECT_THAT(refusal("explain --from 0,0,0 --to 4000,4000,4000"), HasSubstr("limit of 2^32"));
}

TEST_F(Explain, SharesAStageAmongItsVariablesByWhatTheyReallyCompute) {
    write(R"(Float everywhere = osimplex3D(0.3, #1);
        Float seldom = fbm3D(0.3, #2, 8);
        export Float w = rand3D(#3) < 0.0001 ? seldom : everywhere;)");
    const std::string command = "explain --from 0,0,0 --to 63,63,63";
    EXPECT_THAT(output(command + " --all"), testing::ContainsRegex("everywhere w.woglac:1\n.* seldom w.woglac:2\n"));
    EXPECT_THAT(output(command), testing::ContainsRegex("[789][0-9].[0-9]% [0-9.]+ everywhere"));
}

TEST_F(Explain, ShowsOnlyTheTopStagesAndGivesEachANameAndAPlace) {
    const std::vector<std::string> command{"explain", "-f",       examplePath("continents"), "--from", "0,0,0",
                                           "--to",    "63,63,255"};
    EXPECT_THAT(runWoglac(command).out, HasSubstr("smaller stages, which --all lists"));
    std::vector<std::string> all = command;
    all.emplace_back("--all");
    const std::string report = runWoglac(all).out;
    std::istringstream rows(report.substr(report.find("place\n", report.find("Time:")) + 6));
    for (std::string row; std::getline(rows, row) && !row.empty();)
        EXPECT_THAT(row, testing::MatchesRegex(".*[a-zA-Z0-9] +[^ ]*continents.woglac:[1-9][0-9]*"));
}

TEST_F(Explain, SaysWhereBoundsAreLostAndWhy) {
    write(R"(Float z = worldPos()::z();
        Float spike = 1 / perlin3D(2, #1);
        export Bool w = z + spike < 40;)");
    EXPECT_THAT(output("explain --from 0,0,0 --to 15,15,15"),
                HasSubstr("spike w.woglac:2 where a divisor passes through 0"));
}

TEST_F(Explain, ListsNoVariableOfAnotherComponentThatHasTheSameValue) {
    write(R"(rule Tree { rule -> tree::n; }
        component tree { node (0,0,0) n; block (0,0,0) (2,2,5) = localPos()::z() > 2 ? block.leaves : block.log; }
        rule Tower { rule -> tower::n; }
        component tower { Float up = localPos()::z(); node (0,0,0) n; block (0,0,0) (2,2,5) = up > 4 ? block.gold : block.brick; }
        export Block w = spawn2D(Tree, 1, #1, 0, rand2D(#1) < 0.01) ?: spawn2D(Tower, 1, #1, 0, worldPos2D() == 9999);)");
    EXPECT_THAT(output("explain --from 0,0,0 --to 63,63,15 --all"),
                testing::AllOf(HasSubstr("3D block w.woglac:2"), Not(HasSubstr("tower.up"))));
}

TEST_F(Explain, CopesWithASpawnThatAnInputFoldsAway) {
    write(R"(input Bool trees = true;
        component c { node (0, 0, 0) e; block (0, 0, 0) (0, 0, 3) = block.log; }
        rule Tree { rule -> c::e; }
        Block wood = trees ? spawn2D(Tree, 1, #1, 64, rand2D(#1) < 0.01) : block.undefined;
        export Block w = wood ?: worldPos()::z() < 64 ? block.stone : block.air;)");
    EXPECT_THAT(output("explain --from 0,0,0 --to 63,63,80 --set trees=false"), HasSubstr("for 96 chunks"));
}

TEST_F(Vox, PrintsAnIncludeThatPaintsEveryVoxel) {
    const Outcome listing = runWoglac({"vox", "-d", sourceFolder() / "examples/vox", "well.vox"});
    ASSERT_EQ(listing.status, 0) << listing.err;
    folder.write("well.vox", readFile(sourceFolder() / "examples/vox/well.vox"));
    write("pragma edition = 2; rule R { rule -> c::n; } export Block w = spawn2D(R, 1, #1, 0, worldPos2D() == 0);\n"
          "component c { node (0, 0, 0) n;\n" +
          listing.out + "}");

    std::istringstream rows(output("stats --from 0,0,0 --to 31,31,31 --csv --only block.colour*"));
    int colours = -1;
    for (std::string row; std::getline(rows, row); ++colours) {
        std::ranges::replace(row, ',', ' ');
        if (const std::vector<std::string> cells = wordsOf(row); colours >= 0) {
            EXPECT_THAT(listing.out, HasSubstr(cells[0] + "; // " + cells[1] + " voxel"));
        }
    }
    EXPECT_EQ(colours, std::ranges::count(listing.out, '#'));
}

TEST_F(Vox, NamesAFileThatIsNoModel) {
    folder.write("a.vox", "text");
    const Outcome outcome = runWoglac({"vox", "a.vox"}, "", folder.path());
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("cannot read 'a.vox'"));
}

TEST_F(Check, FindsNothingInTheExamplesButTheDiscsOfEditionOne) {
    for (const char* name : kExampleNames) {
        const Outcome outcome = runWoglac({"check", "-f", examplePath(name)});
        const bool hasDiscs = outcome.err.find("these discs crowd") != std::string::npos;
        EXPECT_EQ(outcome.out, hasDiscs ? "0 errors, 1 warning\n" : "0 errors, 0 warnings\n") << name;
    }
    EXPECT_EQ(runWoglac({"check", "-f", examplePath("overworld/overworld")}).out, "0 errors, 0 warnings\n");
}

} // namespace
} // namespace woglac::test
