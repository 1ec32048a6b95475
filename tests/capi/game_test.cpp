#include "tests/capi/support.h"

#include <gmock/gmock.h>

namespace woglac::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kSource = R"(
    Float3 p = worldPos();
    export Float height = 5;
    export Block resultBlock = p::z() < height ? (p::x() < 4 ? block.water : block.grass) :
                               p == float3(-1, 0, 5) ? block.beam[axis=x] : p == float3(0, 0, 5) ? block.xyzzy : block.air;)";

class Game : public testing::Test {
protected:
    ~Game() override { woglac_game_free(game); }

    woglac_status open(const char* name, std::string_view table, const char* exportName = "resultBlock") {
        const woglac_source source{"w", kSource.data(), kSource.size()}, names{"names", table.data(), table.size()};
        const OwnedWorld world = compile({.sources = &source, .source_count = 1, .flags = WOGLAC_AUTO_MAPPING});
        woglac_game_free(game);
        return woglac_game_open(world.get(), exportOf(world, exportName), name, table.empty() ? nullptr : &names,
                                &game);
    }

    std::vector<std::string> statesIn(const woglac_bounds& box) const {
        std::array<uint16_t, 4> indices{};
        check(woglac_game_generate(game, &box, indices.data(), indices.size()));
        std::vector<std::string> states;
        for (const uint16_t index : indices) {
            const woglac_state* state = woglac_game_state_at(game, index);
            states.push_back(std::string(state->name) + state->properties);
        }
        return states;
    }

    woglac_game* game = nullptr;
};

TEST_F(Game, GivesEachGamesOwnStatesAfterItsWorldIsFreed) {
    const woglac_bounds box{{-1, 0, 5}, {0, 0, 6}};
    check(open("luanti", "beam default:tree"));
    EXPECT_THAT(statesIn(box), ElementsAre("default:tree[param2=12]", "default:stone", "air", "air"));
    EXPECT_THAT(woglac_game_report(game), HasSubstr("block.xyzzy  default:stone  # no counterpart"));
    check(open("minecraft", "beam oak_log\nxyzzy tnt"));
    EXPECT_THAT(statesIn(box), ElementsAre("minecraft:oak_log[axis=x]", "minecraft:tnt[unstable=false]",
                                           "minecraft:air", "minecraft:air"));
    EXPECT_STREQ(woglac_game_report(game), "");
    EXPECT_EQ(woglac_game_state_at(game, 100), nullptr);
}

TEST_F(Game, StartsPlayersOnDryGround) {
    check(open("luanti", ""));
    const woglac_bounds box{{-100, 1, -20}, {20, 50, 40}};
    Int3 feet{};
    check(woglac_game_find_spawn(game, &box, feet.data()));
    EXPECT_GE(feet[0], 4);
    EXPECT_EQ(feet[2], 5);
}

TEST_F(Game, RefusesBadUse) {
    EXPECT_EQ(open("doom", ""), WOGLAC_ERROR_ARGUMENT);
    EXPECT_EQ(open("luanti", "", "height"), WOGLAC_ERROR_ARGUMENT);
    EXPECT_EQ(open("luanti", "\nbeam tree"), WOGLAC_ERROR_PROGRAM);
    EXPECT_THAT(woglac_last_error(), HasSubstr("names:2:6: error"));
    EXPECT_EQ(game, nullptr);

    check(open("luanti", ""));
    const woglac_bounds inverted{{1, 0, 0}, {0, 0, 0}}, tall{{0, 0, 0}, {0, 0, 4096}};
    std::array<uint16_t, 4096> indices{};
    Int3 feet{};
    EXPECT_EQ(woglac_game_generate(game, &inverted, indices.data(), indices.size()), WOGLAC_ERROR_ARGUMENT);
    EXPECT_EQ(woglac_game_generate(game, &tall, indices.data(), indices.size()), WOGLAC_ERROR_ARGUMENT);
    EXPECT_EQ(woglac_game_find_spawn(game, &tall, feet.data()), WOGLAC_ERROR_ARGUMENT);
}

} // namespace
} // namespace woglac::test
