// A store as a game's save.

#include "tests/capi/support.h"
#include "tests/support/process.h"

#include <gmock/gmock.h>

#include <thread>

namespace woglac::test {
namespace {

using namespace testing;
using Blocks = std::vector<u16>;

class SaveGame : public Test {
protected:
    static OwnedWorld worldOf(const std::string& block, std::vector<woglac_block> mapping = {}) {
        return compileText("export Block resultBlock = worldPos()::z() < 1 ? block.air : " + block + ";",
                           {.mapping = mapping.data(), .mapping_count = mapping.size(), .flags = WOGLAC_AUTO_MAPPING});
    }

    OwnedStore open(const OwnedWorld& made, woglac_store_options options = {}) const {
        options.path = folder.path().c_str();
        return openStore(made, options);
    }

    static Blocks fetch(const OwnedStore& from, const OwnedWorld& made, i32 x = 0) {
        Blocks blocks(kChunkCells);
        std::size_t size = 0;
        check(woglac_store_fetch(from.get(), exportOf(made), x, 0, 0, blocks.data(), 2 * blocks.size(), &size));
        return blocks;
    }

    woglac_status put(const Blocks& blocks, i32 x = 0) const {
        return woglac_store_put(store.get(), exportOf(world), x, 0, 0, blocks.data(), 2 * blocks.size());
    }

    woglac_provenance provenance() const {
        woglac_provenance found{};
        check(woglac_store_look_up(store.get(), exportOf(world), 0, 0, 0, &found));
        return found;
    }

    std::pair<u64, u64> counts(const char* dimension = nullptr) const {
        std::pair<u64, u64> found;
        check(woglac_store_count(store.get(), dimension, &found.first, &found.second));
        return found;
    }

    void reopen(woglac_store_options options = {}) {
        store.reset();
        store = open(world, options);
    }

    void awaitSave() const {
        while (woglac_store_is_dirty(store.get()))
            std::this_thread::yield();
    }

    TempFolder folder;
    OwnedWorld world = worldOf("block.stone");
    OwnedStore store = open(world, {.flags = WOGLAC_STORE_NO_BACKGROUND_SAVES});
};

TEST_F(SaveGame, AnEditOutlivesTheProgramAndItsMapping) {
    EXPECT_EQ(provenance(), WOGLAC_CHUNK_ABSENT);
    Blocks blocks = fetch(store, world);
    EXPECT_EQ(provenance(), WOGLAC_CHUNK_CURRENT);
    check(woglac_store_map_block(store.get(), "block.torch", &blocks[7]));
    EXPECT_EQ(blocks[7], 3);
    EXPECT_STREQ(woglac_store_block_at(store.get(), 3)->uid, "block.torch");
    check(put(blocks, 15));
    EXPECT_EQ(fetch(store, world), blocks);

    world = worldOf("block.dirt", {{"block.stone", 40}, {"block.torch", 41}, {"block.dirt", 42}});
    reopen({.regenerate = WOGLAC_REGENERATE_ALL});
    std::ranges::replace(blocks, 2, 40);
    blocks[7] = 41;
    EXPECT_EQ(fetch(store, world), blocks);
    EXPECT_EQ(provenance(), WOGLAC_CHUNK_EDITED);

    check(woglac_store_remove(store.get(), exportOf(world), 0, 0, 0));
    EXPECT_EQ(fetch(store, world).back(), 42);
}

TEST_F(SaveGame, AutoMappingFindsTheBlocksThatOnlyEditsHave) {
    u16 torch = 0;
    check(woglac_store_map_block(store.get(), "block.torch", &torch));
    check(put({torch}));
    world = worldOf("(worldPos()::x() < 3 ? block.clay : block.dirt)");
    reopen();
    const u16 id = fetch(store, world).back();
    std::string uid;
    for (std::size_t i = 0; const woglac_block* block = woglac_store_block_at(store.get(), i); ++i)
        uid += block->id == id ? block->uid : "";
    EXPECT_EQ(uid, "block.torch");
}

TEST_F(SaveGame, AnEditWinsARaceWithGeneration) {
    constexpr i32 kChunks = 2000;
    std::jthread generating([&] {
        for (i32 chunk = 0; chunk < kChunks; ++chunk)
            fetch(store, world, 16 * chunk);
    });
    for (i32 chunk = 0; chunk < kChunks; ++chunk)
        check(put({9}, 16 * chunk));
    generating.join();
    EXPECT_THAT(counts(), Pair(kChunks, kChunks));
}

TEST_F(SaveGame, DimensionsHaveWorldsOfTheirOwn) {
    const OwnedWorld other = worldOf("block.lava", {{"block.lava", 9}});
    OwnedStore nether = open(other, {.dimension = "nether"});
    EXPECT_THAT([&] { open(other); }, ThrowsMessage<std::runtime_error>(HasSubstr("'overworld' is already in use")));
    EXPECT_EQ(fetch(nether, other).back(), 9);
    EXPECT_EQ(fetch(store, world).back(), 2);
    check(put({2}, 16));
    check(woglac_store_set_user_data(nether.get(), "hot", 3));
    EXPECT_THAT(counts(), Pair(3, 1));
    EXPECT_THAT(counts("nether"), Pair(1, 0));

    store.reset();
    EXPECT_EQ(fetch(nether, other, 16).back(), 9);
    EXPECT_EQ(runWoglac({"store", "info", folder.path()}).status, 1);
    nether.reset();
    EXPECT_THAT(
        runWoglac({"store", "info", folder.path()}).out,
        AllOf(HasSubstr("nether: 2 chunks, 3 bytes of user data"), HasSubstr("overworld: 2 chunks (1 edited)")));
}

TEST_F(SaveGame, KeepsSettingsSpawnsAndUserData) {
    woglac_settings settings{.size = sizeof settings};
    check(woglac_store_get_settings(store.get(), &settings));
    EXPECT_STREQ(settings.name, "World");
    settings = {sizeof settings, "Žula", {1, -2, 3}, false, true, true, false, 4, 5, 6, 7, 3, 1};
    check(woglac_store_set_settings(store.get(), &settings));
    const std::array<u8, 16> stays{1}, leaves{2};
    Int3 spawn{7, 8, -9};
    for (const auto& player : {stays, leaves})
        check(woglac_store_set_player_spawn(store.get(), player.data(), spawn.data()));
    check(woglac_store_set_player_spawn(store.get(), leaves.data(), nullptr));
    check(woglac_store_set_user_data(store.get(), "a\0b", 3));

    reopen({.flags = WOGLAC_STORE_READ_ONLY});
    settings = {.size = sizeof settings};
    check(woglac_store_get_settings(store.get(), &settings));
    EXPECT_THAT(settings, FieldsAre(sizeof settings, StrEq("Žula"), ElementsAre(1, -2, 3), false, true, true, false, 4,
                                    5, 6, 7, 3, 1));
    bool found = true;
    check(woglac_store_get_player_spawn(store.get(), leaves.data(), spawn.data(), &found));
    EXPECT_FALSE(found);
    spawn = {};
    check(woglac_store_get_player_spawn(store.get(), stays.data(), spawn.data(), &found));
    EXPECT_TRUE(found && spawn == (Int3{7, 8, -9}));
    std::string data(3, ' ');
    std::size_t size = 0;
    EXPECT_EQ(woglac_store_get_user_data(store.get(), data.data(), 2, &size), WOGLAC_ERROR_ARGUMENT);
    check(woglac_store_get_user_data(store.get(), data.data(), size, &size));
    EXPECT_EQ(data, std::string("a\0b", 3));
}

TEST_F(SaveGame, SavesWhenItIsToldTo) {
    check(put({2}));
    check(woglac_store_save_soon(store.get()));
    EXPECT_TRUE(woglac_store_is_dirty(store.get()));
    check(woglac_store_save(store.get()));
    EXPECT_FALSE(woglac_store_is_dirty(store.get()));

    check(woglac_store_set_save_interval(store.get(), UINT32_MAX));
    check(put({3}));
    check(woglac_store_save_soon(store.get()));
    awaitSave();
    check(put({4}));
    check(woglac_store_set_save_interval(store.get(), 1));
    awaitSave();
}

TEST_F(SaveGame, CompressesAsItIsToldTo) {
    const auto sizeAfterSaving = [&](u32 compression, i32 region) {
        check(woglac_store_set_compression(store.get(), compression));
        for (i32 chunk = 0; chunk < 16; ++chunk)
            fetch(store, world, 256 * region + 16 * chunk);
        check(woglac_store_save(store.get()));
        return file_size(folder.path() / ("overworld/resultBlock.Block/r." + std::to_string(region) + ".0.0.synr"));
    };
    EXPECT_LT(sizeAfterSaving(WOGLAC_COMPRESSION_BEST, 0), sizeAfterSaving(WOGLAC_COMPRESSION_NONE, 1));
}

TEST_F(SaveGame, RefusesWhatItCannotKeep) {
    u16 id = 0;
    const woglac_settings settings{.size = sizeof settings, .name = "", .difficulty = 4};
    EXPECT_THAT(put({1, 2}), IsRefusedWith("4 bytes are not"));
    EXPECT_THAT(put({}), IsRefusedWith("0 bytes are not"));
    EXPECT_THAT(woglac_store_map_block(store.get(), "torch", &id), IsRefusedWith("not a block UID"));
    EXPECT_THAT(woglac_store_set_settings(store.get(), &settings), IsRefusedWith("from 0 to 3"));
    EXPECT_THAT(woglac_store_set_user_data(store.get(), "", 17 << 20), IsRefusedWith("limit"));
    EXPECT_THAT(woglac_store_set_compression(store.get(), 4), IsRefusedWith("compression is 4"));
    reopen({.flags = WOGLAC_STORE_READ_ONLY});
    EXPECT_NE(put({2}), WOGLAC_OK);
    EXPECT_THAT(woglac_last_error(), HasSubstr("read-only"));
    EXPECT_THAT(counts(), Pair(0, 0));
}

TEST(SeedText, IsANumberOrElseTheStartOfItsSha256) {
    EXPECT_EQ(woglac_seed_from_text(" -12 "), -12);
    // The digest of "abc" starts with ba 78 16 bf 8f 01 cf ea.
    EXPECT_EQ(woglac_seed_from_text("abc\r\n"), static_cast<i64>(0xeacf018fbf1678ba));
}

} // namespace
} // namespace woglac::test
