#include "tests/region/store_fixture.h"

#include "runtime/region/trim.h"

namespace woglac::region {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Edits = StoreTest;

TEST_F(Edits, WinOverGenerationUntilTheyAreRemoved) {
    put({}, {2});
    edit({}, {3});
    put({}, {4});
    store->storeUniform(layer, {}, 5);
    for (const Regenerate mode : {Regenerate::None, Regenerate::Stale, Regenerate::All}) {
        reopen();
        use(2, {}, mode);
        EXPECT_FALSE(needs({}));
        put({}, {6});
        EXPECT_EQ(get({}), Blocks{3});
        EXPECT_EQ(store->provenanceOf(layer, {}), Provenance::Edited);
    }
    edit({}, {7});
    EXPECT_EQ(get({}), Blocks{7});
    EXPECT_THAT(store->countChunks(), FieldsAre(1, 1));

    store->remove(layer, {});
    EXPECT_TRUE(needs({}));
    put({}, {8});
    EXPECT_EQ(get({}), Blocks{8});
    EXPECT_THAT(store->countChunks(), FieldsAre(1, 0));
}

TEST_F(Edits, FollowTheBlockMapping) {
    use(1, {{"block.a", 2}, {"block.b", 3}});
    edit({0, 0, 0}, cycle({0, 2, 3}));
    EXPECT_EQ(store->mapBlock("overworld", "block.torch"), 4);
    EXPECT_EQ(store->mapBlock("overworld", "block.b"), 3);
    edit({0, 0, 1}, cycle({4, 2}));

    reopen();
    use(2, {{"block.a", 3}, {"block.b", 20}, {"block.torch", 9}}, Regenerate::Stale);
    EXPECT_EQ(get({0, 0, 0}), cycle({0, 3, 20}));
    EXPECT_EQ(get({0, 0, 1}), cycle({9, 3}));
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Edits, KeepAnIdWithoutANameUntilABlockTakesIt) {
    use(1, {{"block.a", 2}});
    edit({}, cycle({2, 500}));
    use(2, {{"block.a", 3}}, Regenerate::Stale);
    EXPECT_EQ(get({}), cycle({3, 500}));
    use(2, {{"block.a", 3}, {"block.b", 500}}, Regenerate::Stale);
    EXPECT_EQ(get({}), cycle({3, 1}));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("with ID 500")));
}

TEST_F(Edits, AddOneRowToTheManifestHoweverManyBlocksAreMapped) {
    for (int block = 0; block < 50; ++block)
        edit({block, 0, 0}, {store->mapBlock("overworld", fmt::format("block.b{}", block))});
    EXPECT_EQ(store->manifest().versions.size(), 2U);
    reopen();
    use(1, {{"block.b0", 70}, {"block.b49", 71}});
    EXPECT_EQ(get({0, 0, 0}), Blocks{70});
    EXPECT_EQ(get({49, 0, 0}), Blocks{71});
}

TEST_F(Edits, AloneChangeTheManifestsFormat) {
    put({}, {2});
    save();
    EXPECT_EQ(files.bytesOf("/store/manifest")[4], 1);
    edit({}, {3});
    save();
    EXPECT_EQ(files.bytesOf("/store/manifest")[4], 2);
}

TEST_F(Edits, WinAMergeFromEitherSide) {
    reopen({}, "/other");
    use(1);
    put({0, 0, 0}, {2});
    edit({0, 0, 1}, {3});
    edit({0, 0, 2}, {4});

    reopen();
    use(1);
    edit({0, 0, 0}, {5});
    put({0, 0, 1}, {6});
    edit({0, 0, 2}, {7});
    EXPECT_THAT(mergeStores(*store, std::vector<std::string>{"/other"}, &files),
                FieldsAre(1, 0, 1, 2, IsEmpty(), IsEmpty()));
    EXPECT_EQ(get({0, 0, 0}), Blocks{5});
    EXPECT_EQ(get({0, 0, 1}), Blocks{3});
    EXPECT_EQ(get({0, 0, 2}), Blocks{7});
    EXPECT_EQ(describeStore(*store).editedChunks, 3U);
}

// The first release with edits wrote this store. Every later one has to read it, so it is never written again.
TEST_F(Edits, TheFixtureStoreOpensWhole) {
    store = Provider::open(WOGLAC_SOURCE_DIR "/tests/region/fixture-2", {.readOnly = true, .mustExist = true});
    layer = store->layer({});
    EXPECT_THAT(verifyStore(*store), FieldsAre(1, 3, IsEmpty()));
    EXPECT_THAT(store->countChunks(), FieldsAre(3, 2));
    use(9, {{"block.stone", 2}, {"block.torch", 3}}, Regenerate::All);
    EXPECT_EQ(get({0, 0, 0}), cycle({2}));
    EXPECT_EQ(get({1, 0, 0}), cycle({0, 2, 3, 500}));
    EXPECT_EQ(get({2, 0, 0}), cycle({3}));
    EXPECT_THAT((std::vector{needs({0, 0, 0}), needs({1, 0, 0})}), ElementsAre(true, false));
}

class Trimming : public StoreTest {
protected:
    /// Inside, and again in a region outside: a stale chunk, a current one, an edit and an import.
    void SetUp() override {
        reopen();
        for (const int x : {0, 16}) {
            use(1);
            put({x, 0, 0}, {2});
            use(2);
            put({x, 0, 1}, {3});
            edit({x, 0, 2}, {4});
            store->storeWithVersion(layer, {x, 0, 3}, valuesOf(Blocks{0}), store->addVersion({.maker = Maker::Import}));
        }
        storeBlocks(*store, {16, 0, 0}, {5}, {"nether"});
        reopen();
    }

    static bool isInside(ChunkPos pos) { return pos.x < 16; }
};

TEST_F(Trimming, DropsWhatIsOutsideButSparesEdits) {
    const std::size_t writes = files.writes;
    EXPECT_THAT(trimStore(*store, {.isInside = isInside, .isDryRun = true}), FieldsAre(2, 6, 0, 2, IsEmpty()));
    EXPECT_TRUE(files.writes == writes && !store->isDirty());

    EXPECT_THAT(trimStore(*store, {.isInside = isInside}), FieldsAre(2, 6, 0, 2, IsEmpty()));
    EXPECT_THAT(get({16, 0, 1}), IsEmpty());
    EXPECT_EQ(get({16, 0, 2}), Blocks{4});
    EXPECT_THAT(trimStore(*store, {.isInside = isInside, .dropsEdits = true}), FieldsAre(2, 4, 2, 0, IsEmpty()));
    EXPECT_THAT(files.list(parentOf(kRegion)), ElementsAre("r.0.0.0.synr"));
    EXPECT_EQ(store->countChunks("nether").all, 1U);
}

TEST_F(Trimming, DropsWhatAnotherProgramMade) {
    EXPECT_THAT(trimStore(*store, {.current = WorldIdentity{{2}, 2}, .dropsEdits = true}),
                FieldsAre(2, 6, 0, 0, IsEmpty()));
    EXPECT_THAT(get({0, 0, 0}), IsEmpty());
    EXPECT_EQ(get({0, 0, 1}), Blocks{3});
    EXPECT_THAT(trimStore(*store, {.current = WorldIdentity{{3}, 3}}), FieldsAre(2, 4, 0, 0, IsEmpty()));
}

} // namespace
} // namespace woglac::region
