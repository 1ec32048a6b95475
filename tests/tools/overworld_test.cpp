// What the overworld example is there to show.
#include "tests/support/cases.h"
#include "tests/tools/author_support.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

namespace woglac::test {
namespace {

using Json = nlohmann::json;

std::string run(const std::string& words, std::string_view input = "") {
    std::vector<std::string> args = wordsOf(words);
    args.insert(args.end(), {"-f", examplePath("overworld/overworld"), "--autoMapping"});
    const Outcome outcome = runWoglac(args, input);
    EXPECT_EQ(outcome.status, 0) << words << '\n' << outcome.err;
    return outcome.out;
}

std::string valueAt(const std::string& path, int x, int y, int z) {
    return wordsOf(run(fmt::format("probe {} {} {} {}", x, y, z, path))).at(3);
}

/// The nearest village first, and then all that starts within 100 blocks of it.
std::pair<Json, Json> villageAndSurroundings() {
    const Json at = Json::parse(run("locate village.Village --json"))[0]["position"];
    const int x = at[0], y = at[1];
    const std::string reply =
        run("", fmt::format("getStructures {} {} {} {} resultBlock\n", x - 100, y - 100, x + 100, y + 100));
    const Json all = Json::parse(reply.substr(reply.find('\n')));
    return {*std::find_if(all.begin(), all.end(), [&](const Json& one) { return one["origin"] == at; }), all};
}

TEST(Overworld, MarksChestsThatTurnWithTheirHouses) {
    const Json markers = villageAndSurroundings().first["markers"];
    std::set<std::string> facings;
    for (const Json& marker : markers) {
        const std::string facing = marker["facing"];
        const std::vector<int> at = marker["position"];
        EXPECT_EQ(valueAt("resultBlock", at[0], at[1], at[2]), "block.chest[facing=" + facing + "]");
        facings.insert(facing);
    }
    EXPECT_GE(facings.size(), 2);
}

TEST(Overworld, LevelsTheGroundUnderHousesAndKeepsTreesClear) {
    const auto [village, all] = villageAndSurroundings();
    int houses = 0;
    for (const Json& piece : village["pieces"]) {
        if (piece["component"] != "village.hut" || ++houses > 3)
            continue;
        const std::vector<int> low = piece["low"], high = piece["high"];
        EXPECT_EQ(valueAt("terrain.height", low[0], low[1], 0), std::to_string(low[2]));
        EXPECT_EQ(valueAt("terrain.height", high[0], high[1], 0), std::to_string(low[2]));
        for (const Json& other : all) {
            const std::vector<int> at = other["origin"];
            const bool isNear = at[0] >= low[0] - 3 && at[0] <= high[0] + 3 && at[1] >= low[1] && at[1] <= high[1];
            EXPECT_FALSE(isNear && other["rule"].get<std::string>().starts_with("trees.")) << other;
        }
    }
    EXPECT_GE(houses, 2);
}

} // namespace
} // namespace woglac::test
