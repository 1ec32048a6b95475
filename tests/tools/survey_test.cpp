#include "tests/tools/author_support.h"

#include <nlohmann/json.hpp>

#include <set>

namespace woglac::test {
namespace {

class Locate : public Author {
protected:
    Locate() {
        write(R"(Float2 here = worldPos2D(); Float x = here::x();
            biome plain { condition x = 0 +- 500; } biome peaks { condition x = 4000 +- 500; }
            Bool isSite = floorMod(here, 1000) == float2(300, 0);
            Bool isDeep = worldPos()::z() < 0;
            component base { node (0, 0, 0) foot; node (-200, 0, 9) -> Far; block (0, 0, 0) = block.wood; }
            component shed { node (0, 0, 0) foot; block (0, 0, 0) = block.wood; }
            component spare { node (0, 0, 0) foot; }
            rule Far { rule -> shed::foot; }
            rule Tower { rule -> base::foot; }
            rule Lone { rule -> shed::foot; }
            Block towers = spawn2D(here::y() < 0 ? Lone : Tower, 16, #1, 70, isSite);
            Block ground = worldPos()::z() < 12 ? block.dirt : block.air;
            export Block resultBlock = towers ?: ground;)");
    }
};

TEST_F(Locate, FindsTheNearestStructuresInOrder) {
    EXPECT_EQ(output("locate towers --near 900,-100 --count 3"), "1300 0 70 Tower, 412 blocks away\n"
                                                                 "300 0 70 Tower, 608 blocks away\n"
                                                                 "1300 -1000 70 Lone, 985 blocks away\n");
    EXPECT_EQ(output("locate Lone"), "300 -1000 70 Lone, 1044 blocks away\n");
    EXPECT_EQ(nlohmann::json::parse(output("locate towers --json")),
              nlohmann::json::parse(R"([{"position": [300, 0, 70], "distance": 300, "name": "Tower"}])"));
}

TEST_F(Locate, FindsAComponentFarFromWhereItsStructureStarts) {
    EXPECT_EQ(output("locate shed --within 100"), "100 0 79 shed, 100 blocks away\n");
}

TEST_F(Locate, PutsAFlatFindOnTheGround) {
    EXPECT_EQ(output("locate isSite --near -400,20"), "-700 0 70 isSite, 301 blocks away\n");
    const std::vector<std::string> hit = wordsOf(output("locate peaks"));
    EXPECT_EQ(hit[2], "11");
    EXPECT_THAT(output("probe " + hit[0] + " " + hit[1] + " 0 biome"), HasSubstr("peaks"));
    EXPECT_THAT(output("probe " + std::to_string(std::stoi(hit[0]) - 1) + " " + hit[1] + " 0 biome"),
                HasSubstr("plain"));
}

TEST_F(Locate, FindsTheTopOfABiomeOfASet) {
    write(R"(namespace caves { pragma biomeSet;
        biome deep { condition worldPos()::z() < -20 && worldPos()::x() > 299; } biome plain; })");
    EXPECT_EQ(output("locate caves.deep"), "300 0 -21 caves.deep, 300 blocks away\n");
}

TEST_F(Locate, SuggestsABiomeOfTheSetThatWasNamed) {
    write("biome meadow; namespace caves { pragma biomeSet; biome deep; }");
    EXPECT_THAT(refusal("locate caves.biome"), HasSubstr("such as 'caves.deep'"));
}

TEST_F(Locate, SaysSoWhenThereIsNoneInRange) {
    const Outcome outcome = run("locate towers --within 299");
    EXPECT_THAT(outcome, testing::FieldsAre(0, "", HasSubstr("found no towers within 299 blocks of 0,0"), testing::_));
    EXPECT_EQ(output("locate isSite --near 2147483647,-2147483648 --within 200 --json"), "[]\n");
}

TEST_F(Locate, NamesWhatItCannotLookFor) {
    for (const auto& [flags, cause] : {std::pair{"peeks", "did you mean 'peaks'?"},
                                       {"towrs", "did you mean"},
                                       {"ground", "reads no spawn2D"},
                                       {"isDeep", "is a 3D Bool"},
                                       {"spare", "can place the component 'spare'"},
                                       {"Far", "starts with the rule 'Far'"},
                                       {"biome", "such as 'plain'"},
                                       {"towers --count 0", "from 1 to"},
                                       {"towers --near 1", "is not X,Y"}})
        EXPECT_THAT(refusal(std::string("locate ") + flags), HasSubstr(cause));
}

class Stats : public Author {
protected:
    Stats() {
        write(R"(Float x = worldPos2D()::x(); Float z = worldPos()::z();
            biome west { condition x = -9000 +- 100; } biome east { condition x = 9000 +- 100; }
            Float2 odd = float2(x < 0 ? 0 / 0 : 1 + x / 8388608, -x);
            export Block resultBlock = z >= 0 ? block.air : z == -1 && x < 2 ? block.iron_ore : block.stone;)");
    }
};

TEST_F(Stats, CountsBlocksInAllOrByHeight) {
    EXPECT_EQ(output("stats --from 0,0,-4 --to 9,9,0"), "name count share\n"
                                                        "block.stone 380 76.0000%\n"
                                                        "block.air 100 20.0000%\n"
                                                        "block.iron_ore 20 4.0000%\n");
    EXPECT_EQ(output("stats --from 0,0,-4 --to 9,9,0 --by z:2 --only *_ore --only block.air --csv"),
              "z,name,count,share\n-2,block.iron_ore,20,0.1\n0,block.air,100,1\n");
}

TEST_F(Stats, QuotesANameWithCommasInCsv) {
    write("export Block resultBlock = block.stairs[facing=x+, half=top];");
    EXPECT_EQ(output("stats --from 0,0,0 --to 1,0,0 --csv"),
              "name,count,share\n\"block.stairs[facing=x+,half=top]\",2,1\n");
}

TEST_F(Stats, GivesExactPercentilesOfEachComponent) {
    EXPECT_EQ(output("stats --field odd --from -100,0 --to 99,0 --csv"),
              "name,count,nan,min,p1,p5,p25,p50,p75,p95,p99,max\n"
              "odd::x(),200,100,1,1,1.0000005,1.0000029,1.0000058,1.0000088,1.0000112,1.0000117,1.0000118\n"
              "odd::y(),200,0,-99,-98,-90,-50,-0,50,90,98,100\n");
}

TEST_F(Stats, SharesAContinentAmongItsBiomes) {
    const std::string area = " --from -65536,0 --to 65535,4095 --step 4096";
    EXPECT_THAT(output("stats --field biome" + area), testing::ContainsRegex("west 1[67] 5.*\neast 1[56] "));
    EXPECT_THAT(output("stats --field x --by biome --csv" + area),
                testing::ContainsRegex("\nwest,x,1[67],0,-65536,.*\neast,.*,61440\n"));
}

TEST_F(Stats, DrawsTheSameChartOnAnyNumberOfThreads) {
    std::vector<std::string> charts;
    for (const char* flags : {"--by z:4 -t 1", "--by z:4 -t 3", "", "--field odd --by biome", "--field z --by z:16"}) {
        output(std::string("stats --from -40,0,-20 --to 60,60,20 -o chart.png ") + flags);
        charts.push_back(readFile(folder.path() / "chart.png"));
        EXPECT_TRUE(charts.back().starts_with("\x89PNG"));
    }
    EXPECT_TRUE(charts[0] == charts[1]);
    EXPECT_EQ(std::set(charts.begin(), charts.end()).size(), 4);
}

TEST_F(Stats, NamesWhatItCannotCount) {
    for (const auto& [flags, cause] : {std::pair{"", "give the area"},
                                       {"--from 0,0 --to 1,1", "need a Z"},
                                       {"--from 0,0 --to 1,1 --field x --by z:4", "the same at all heights"},
                                       {"--from 0,0 --to 1,1 --field x --only a", "picks names"},
                                       {"--from 0,0,0 --to 1,1,1 --only gold*", "matches no value"},
                                       {"--from 0,0,0 --to 1,1,1 --by z:0", "as in 'z:16'"},
                                       {"--from 0,0,0 --to 1,1,5000 --by z:1", "4096 bands"},
                                       {"--from 0,0,0 --to 70000,1,1", "--step takes fewer"},
                                       {"--from 0,0,0 --to 9000,9000,9000", "limit of 2^36"},
                                       {"--from 0,0,0 --to 1,1,1 -o w.woglac", "one of the inputs"}})
        EXPECT_THAT(refusal(std::string("stats ") + flags), HasSubstr(cause));
}

} // namespace
} // namespace woglac::test
