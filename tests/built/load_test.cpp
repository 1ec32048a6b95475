// What a game meets in libwoglac_runtime and not in libwoglac.

#include "tests/support/cases.h"
#include "tests/support/process.h"
#include "tools/capi/woglac.h"

#include <gmock/gmock.h>

extern "C" const woglac_built woglac_built_island;

namespace woglac::test {
namespace {

using testing::HasSubstr;

class Loading : public testing::Test {
protected:
    ~Loading() override { woglac_world_free(world); }

    woglac_status load() { return woglac_load(&woglac_built_island, &options, &world); }

    woglac_options options{.size = sizeof options, .seed = 5, .flags = WOGLAC_AUTO_MAPPING};
    woglac_world* world = nullptr;
};

TEST_F(Loading, GivesAWorldWhoseStoredChunksAreCurrentForTheCompiler) {
    const TempFolder folder;
    const std::string path = folder.path() / "store";
    const Outcome served =
        runWoglac({"-f", sourceFolder() / "examples/game/island.woglac", "-s", "5", "--autoMapping", "--store", path},
                  "getData 0 0 48 resultBlock Block\n");
    ASSERT_EQ(load(), WOGLAC_OK);
    const woglac_export* terrain = woglac_export_at(world, 0);
    std::string chunk(terrain->chunk_bytes, '\0');
    EXPECT_EQ(woglac_compile_kernels(world, 1, 0, nullptr, nullptr), WOGLAC_OK);
    EXPECT_EQ(woglac_generate(world, terrain, 0, 0, 48, chunk.data(), chunk.size()), WOGLAC_OK);
    EXPECT_TRUE(chunk == parseReplies(served.out).at("0 0 48 resultBlock"));

    const woglac_store_options where{.size = sizeof where, .path = path.c_str()};
    woglac_store* store = nullptr;
    woglac_provenance provenance{};
    ASSERT_EQ(woglac_store_open(world, &where, &store), WOGLAC_OK);
    EXPECT_EQ(woglac_store_look_up(store, terrain, 0, 0, 48, &provenance), WOGLAC_OK);
    EXPECT_EQ(provenance, WOGLAC_CHUNK_CURRENT);
    EXPECT_EQ(woglac_store_close(store), WOGLAC_OK);
}

TEST_F(Loading, NamesThePlaceOfABlockThatHasNoId) {
    options.flags = 0;
    EXPECT_EQ(load(), WOGLAC_ERROR_PROGRAM);
    EXPECT_THAT(woglac_last_error(), testing::StartsWith("island.woglac:3:45: error: block.rock has no ID"));
}

TEST_F(Loading, RefusesWhatWasFixedByTheBuild) {
    const woglac_input input{"sea", "70"};
    options.inputs = &input;
    options.input_count = 1;
    EXPECT_EQ(load(), WOGLAC_ERROR_ARGUMENT);
    EXPECT_THAT(woglac_last_error(), HasSubstr("fixed when a world is built"));
    EXPECT_EQ(world, nullptr);
}

TEST_F(Loading, RefusesNoWorld) { EXPECT_EQ(woglac_load(nullptr, &options, &world), WOGLAC_ERROR_ARGUMENT); }

TEST_F(Loading, SaysThatThereIsNoCompiler) {
    EXPECT_EQ(woglac_compile(&options, &world), WOGLAC_ERROR_ARGUMENT);
    EXPECT_THAT(woglac_last_error(), HasSubstr("has no compiler"));
}

} // namespace
} // namespace woglac::test
