#include "tests/region/store_fixture.h"

#include <latch>
#include <semaphore>
#include <thread>

namespace woglac::region {
namespace {

using enum ErrorCode;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const LayerName kVectors{"nether", "wind/ž.", ValueType::Float3};

TEST_F(StoreTest, UniformChunksPassAsOneBlock) {
    store->storeUniform(layer, {0, 0, 0}, 7);
    put({0, 0, 1}, cycle({8}));
    put({0, 0, 2}, cycle({8}, 256));
    put({0, 0, 3}, cycle({7, 8}));
    EXPECT_EQ(get({0, 0, 0}), cycle({7}));
    EXPECT_EQ(codeOf([&] { store->storeUniform(store->layer(kVectors), {}, 7); }), InvalidArgument);

    Blocks blocks = cycle({0});
    const auto load = [&](i32 z) {
        return *store->loadUnlessUniform(layer, {0, 0, z}, std::as_writable_bytes(std::span(blocks)));
    };
    EXPECT_THAT(load(0), FieldsAre(4096, 1, 7));
    EXPECT_THAT(load(1), FieldsAre(4096, 1, 8));
    EXPECT_EQ(blocks, cycle({0}));
    EXPECT_THAT(load(2), FieldsAre(256, 1, std::nullopt));
    EXPECT_THAT(load(3), FieldsAre(4096, 1, std::nullopt));
    EXPECT_EQ(blocks, cycle({7, 8}));
}

TEST_F(StoreTest, ChangesAreVisibleAtOnceAndSurviveASave) {
    const Bytes vectors = randomBytes(256 * 12, 1);
    const ChunkPos far{INT32_MIN, INT32_MAX, -1};
    put({0, 0, 0}, cycle({2, 3}));
    put({0, 0, 1}, {9});
    put(far, cycle({4}, 256));
    store->store(store->layer(kVectors), {-1, 16, 0}, valuesOf(vectors));
    EXPECT_TRUE(store->remove(layer, {0, 0, 1}));
    EXPECT_FALSE(store->remove(layer, {0, 0, 1}));
    EXPECT_TRUE(store->isDirty());
    EXPECT_THAT(files.list("/store"), IsEmpty());

    for (int pass = 0; pass < 2; ++pass, reopen()) {
        EXPECT_EQ(get({0, 0, 0}), cycle({2, 3}));
        EXPECT_EQ(get(far), cycle({4}, 256));
        EXPECT_THAT(get({0, 0, 1}), IsEmpty());
        EXPECT_EQ(loadValues<u8>(*store, {-1, 16, 0}, kVectors), vectors);
        EXPECT_THAT(store->list(layer), ElementsAre(far, ChunkPos{}));
        EXPECT_THAT(store->layers(), ElementsAre(kVectors, LayerName()));
        EXPECT_THAT(store->dimensions(), ElementsAre("nether", "overworld"));
        EXPECT_EQ(store->countChunks().all, 3U);
        EXPECT_EQ(store->countChunks("nether").all, 1U);
        EXPECT_EQ(store->countChunks("end").all, 0U);
    }
    EXPECT_FALSE(store->isDirty());
    EXPECT_TRUE(files.exists("/store/nether/wind%2F%C5%BE%2E.Float3/r.-1.1.0.synr"));
}

TEST_F(StoreTest, KeepsSettingsSpawnsAndUserData) {
    EXPECT_THAT(store->settings(), FieldsAre("World", Int3{0, 0, 64}, 6000, 0, 0, 0, true, true, false, false, 0, 2));
    const Settings settings{.name = "Žula", .raining = true};
    store->saveSettings(settings);
    store->savePlayerSpawn({1}, Int3{1, -2, 3});
    store->savePlayerSpawn({2}, Int3{});
    store->savePlayerSpawn({2}, std::nullopt);
    store->setUserData("end", Bytes{0, 7});
    reopen();
    EXPECT_EQ(store->settings(), settings);
    EXPECT_EQ(store->loadPlayerSpawn({1}), (Int3{1, -2, 3}));
    EXPECT_FALSE(store->loadPlayerSpawn({2}));
    EXPECT_EQ(store->userData("end"), (Bytes{0, 7}));
    EXPECT_THAT(store->userData("nether"), IsEmpty());
}

TEST_F(StoreTest, RefusesBadArguments) {
    for (const std::string& name : std::vector<std::string>{"", "manifest", "..", "a/b", "End", std::string(65, 'a')})
        EXPECT_EQ(codeOf([&] { store->layer({name}); }), InvalidArgument) << name;
    EXPECT_EQ(codeOf([&] { store->layer({"end", ""}); }), InvalidArgument);
    EXPECT_EQ(codeOf([&] { store->layer({"end", std::string(100, '.')}); }), InvalidArgument);
    EXPECT_EQ(codeOf([&] { store->setUserData("end", Bytes(kMaxUserData + 1)); }), PayloadTooLarge);
    EXPECT_EQ(codeOf([&] { store->saveSettings({.difficulty = 4}); }), InvalidArgument);
    EXPECT_EQ(codeOf([&] { store->storeWithVersion(layer, {}, valuesOf(Blocks{1}), 2); }), InvalidArgument);
    reopen();
    EXPECT_EQ(codeOf([&] { storeBlocks(*store, {}, {1}); }), InvalidArgument);
}

TEST_F(StoreTest, ReadOnlyAndClosedStoresChangeNothing) {
    put({}, {5});
    reopen({.readOnly = true});
    const std::size_t writes = files.writes;
    EXPECT_EQ(use(2), 2U);
    EXPECT_EQ(get({}), Blocks{5});
    EXPECT_EQ(codeOf([&] { storeBlocks(*store, {}, {6}); }), ReadOnly);
    EXPECT_EQ(codeOf([&] { store->saveSettings({}); }), ReadOnly);
    EXPECT_EQ(codeOf([&] { store->compact(); }), ReadOnly);
    EXPECT_EQ(codeOf([&] { store->savePlayerSpawn({}, {}); }), ReadOnly);
    EXPECT_EQ(codeOf([&] { store->setUserData("end", {}); }), ReadOnly);
    EXPECT_EQ(codeOf([&] { store->remove(layer, {}); }), ReadOnly);
    EXPECT_TRUE(store->isReadOnly() && !store->isDirty());
    EXPECT_NO_THROW(store->save());
    EXPECT_NO_THROW(store->close());
    EXPECT_NO_THROW(store->close());
    EXPECT_EQ(codeOf([&] { store->save(); }), Closed);
    EXPECT_EQ(codeOf([&] { store->provenanceOf(layer, {}); }), Closed);

    reopen({.readOnly = true}, "/missing");
    EXPECT_THAT(get({}), IsEmpty());
    EXPECT_FALSE(files.exists("/missing"));
    EXPECT_EQ(files.writes, writes);
}

TEST_F(StoreTest, CommitsUseWholeFreePagesOnly) {
    const auto commit = [&](std::initializer_list<int> chunks) {
        for (const int z : chunks)
            put({0, 0, z}, {5});
        save();
        return index();
    };
    EXPECT_EQ(commit({0, 1}).entries.at({0, 0, 1}).offset, 4096U + 18);
    use(2);
    EXPECT_THAT(commit({0}).freeSpans, ElementsAre(FreeSpan{4096, 18}, FreeSpan{4132, 4060}));
    EXPECT_THAT(commit({1}).freeSpans, ElementsAre(FreeSpan{4096, 4096}, FreeSpan{8210, 4078}));
    store->remove(layer, {0, 0, 1});
    const RegionIndex last = commit({2});
    EXPECT_EQ(last.entries.at({0, 0, 2}).offset, 4096U);
    EXPECT_EQ(last.tileVersion, 4U);
    EXPECT_EQ(last.baseVersion, 1U);
    EXPECT_EQ(last.stamps.size(), 2U);
    EXPECT_EQ(files.bytesOf(kRegion).size(), 16384 + sealIndex(last).size());

    store->compact();
    EXPECT_THAT(index(), FieldsAre(2, 4, testing::SizeIs(2), IsEmpty(), IsEmpty()));
    store->remove(layer, {0, 0, 0});
    store->remove(layer, {0, 0, 2});
    EXPECT_THAT(commit({}).entries, IsEmpty());
    EXPECT_EQ(commit({3}).entries.at({0, 0, 3}).offset, 4096U);
}

TEST_F(StoreTest, ReplacesALargeFileThatIsMostlyFree) {
    const LayerHandle vectors = store->layer({"end", "v", ValueType::Float3});
    const Bytes noise = randomBytes(kMaxChunkBytes, 1);
    for (std::size_t slot = 0; slot < 30; ++slot)
        store->store(vectors, chunkAt({}, slot), valuesOf(noise));
    save();
    for (std::size_t slot = 0; slot < 20; ++slot)
        store->remove(vectors, chunkAt({}, slot));
    save();
    EXPECT_LT(files.bytesOf("/store/end/v.Float3/r.0.0.0.synr").size(), 11 * kMaxChunkBytes);
    EXPECT_THAT(verifyStore(*store), FieldsAre(1, 10, IsEmpty()));
}

TEST_F(StoreTest, LevelsMixAndApplyWhenWriting) {
    put({0, 0, 0}, cycle({2, 3}));
    save();
    put({0, 0, 1}, cycle({2, 3}));
    store->setCompressionLevel(CompressionLevel::None);
    save();
    EXPECT_LT(index().entries.at({0, 0, 0}).length, 100U);
    EXPECT_EQ(index().entries.at({0, 0, 1}).length, 534U);
    store->compact();
    EXPECT_EQ(index().entries.at({0, 0, 0}).length, 534U);
    EXPECT_EQ(get({0, 0, 0}), cycle({2, 3}));
}

TEST_F(StoreTest, StreamingWritesTheSameFileAChunkAtATime) {
    std::vector<std::size_t> writes;
    for (const std::string path : {"/buffered", "/streamed"}) {
        reopen({}, path);
        use(1);
        store->setStreamingSaves(path == "/streamed");
        for (int z = 0; z < 10; ++z)
            put({0, 0, z}, cycle({2, static_cast<u16>(z)}));
        files.writes = 0;
        save();
        writes.push_back(files.writes);
    }
    EXPECT_EQ(writes[1], writes[0] + 9);
    EXPECT_EQ(files.bytesOf("/buffered" + kFirstRegion), files.bytesOf("/streamed" + kFirstRegion));
}

TEST_F(StoreTest, OpenFilesStayBounded) {
    reopen({.maxOpenRegions = 4});
    use(1);
    for (int region = 0; region < 300; ++region)
        put({16 * region, 0, 0}, {static_cast<u16>(region)});
    EXPECT_TRUE(files.exists(kRegion));
    reopen({.maxOpenRegions = 4});
    for (int region = 0; region < 300; ++region)
        ASSERT_EQ(get({16 * region, 0, 0}), Blocks{static_cast<u16>(region)});
    EXPECT_EQ(files.openFiles, 4U);
}

TEST_F(StoreTest, RequestsDuringABackgroundSaveCauseOneMore) {
    put({}, {1});
    store->saveAsync();
    store->disableBackgroundSaves();
    EXPECT_TRUE(store->isDirty());
    save();

    std::counting_semaphore<8> syncing(0), proceed(0);
    files.beforeSync = [&](SyncReason reason) {
        if (reason == SyncReason::Tail) {
            syncing.release();
            proceed.acquire();
        }
    };
    store->enableBackgroundSaves();
    store->enableBackgroundSaves();
    put({}, {2});
    store->saveAsync();
    syncing.acquire();
    EXPECT_EQ(get({}), Blocks{2});
    put({}, {3});
    for (int request = 0; request < 3; ++request)
        store->saveAsync();
    proceed.release();

    syncing.acquire();
    EXPECT_EQ(get({}), Blocks{3});
    put({}, {4});
    proceed.release(4);
    store->disableBackgroundSaves();
    files.beforeSync = nullptr;
    EXPECT_EQ(index().tileVersion, 3U);
    EXPECT_TRUE(store->isDirty());
    EXPECT_EQ(get({}), Blocks{4});
}

TEST_F(StoreTest, TheSaverRunsOnItsIntervalAndReportsFailure) {
    std::latch failed(1);
    reopen({.onBackgroundError = [&](const StoreError&) { failed.count_down(); }});
    use(1);
    put({}, {2});
    files.inject(FakeFileSystem::Fault::NoSpace, 0);
    store->enableBackgroundSaves(std::chrono::milliseconds(1));
    failed.wait();
    while (store->isDirty())
        std::this_thread::yield();
    store->disableBackgroundSaves();
    EXPECT_TRUE(files.exists(kRegion));
}

TEST_F(StoreTest, ALackOfMemoryFailsASaveAsAFullDiskDoes) {
    put({}, {2});
    save();
    put({}, {3});
    files.beforeSync = [](SyncReason) { throw std::bad_alloc(); };
    EXPECT_EQ(codeOf([&] { save(); }), Io);
    EXPECT_STREQ(store->lastSaveError().value().what(), "out of memory");
    EXPECT_TRUE(store->isDirty());
    files.beforeSync = nullptr;
    reopen();
    EXPECT_EQ(get({}), Blocks{3});
}

TEST_F(StoreTest, ThreadsReadTheirOwnWritesWhileSavesAndEvictionsGoOn) {
    reopen({.maxUnsavedBytes = 8000, .maxOpenRegions = 2});
    use(1);
    store->enableBackgroundSaves();
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int z = 0; z < 4; ++z) {
        threads.emplace_back([&, z] {
            for (u16 i = 0; i < 400; ++i) {
                put({i % 100, 0, z}, cycle({i, 999}, 256));
                const u16 earlier = i - i % 50;
                ASSERT_EQ(get({earlier % 100, 0, z}), cycle({earlier, 999}, 256));
            }
        });
    }
    store->compact();
    threads.clear();
    reopen();
    EXPECT_THAT(verifyStore(*store), FieldsAre(7, 400, IsEmpty()));
    EXPECT_EQ(get({99, 0, 3}), cycle({399, 999}, 256));
}

using Versions = StoreTest;

TEST_F(Versions, AnEditKeepsChunksAndWarnsOnce) {
    put({0, 0, 0}, {5});
    reopen();
    EXPECT_EQ(use(2), 2U);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("seams")));
    put({0, 0, 1}, {6});
    EXPECT_EQ(get({0, 0, 0}), Blocks{5});
    EXPECT_FALSE(needs({0, 0, 0}));
    EXPECT_EQ(store->provenanceOf(layer, {0, 0, 0}), Provenance::Stale);
    EXPECT_EQ(warnings.size(), 1U);

    reopen();
    EXPECT_EQ(use(1), 1U);
    EXPECT_EQ(get({0, 0, 0}), Blocks{5});
    EXPECT_THAT(warnings, IsEmpty());
    EXPECT_EQ(get({0, 0, 1}), Blocks{6});
    EXPECT_EQ(warnings.size(), 1U);
}

TEST_F(Versions, RegenerateChoosesWhatIsMadeAgain) {
    const ChunkPos stale{0, 0, 0}, current{0, 0, 1}, imported{0, 0, 2}, absent{0, 0, 3};
    put(stale, {5});
    use(2);
    put(current, {5});
    store->storeWithVersion(layer, imported, valuesOf(Blocks{0}), store->addVersion({.maker = Maker::Import}));
    const auto wanted = [&](Regenerate mode) {
        reopen({.maxOpenRegions = 1});
        use(2, {}, mode);
        return std::vector{needs(stale), needs(current), needs(imported), needs(absent)};
    };
    EXPECT_THAT(wanted(Regenerate::None), ElementsAre(false, false, false, true));
    EXPECT_THAT(wanted(Regenerate::Stale), ElementsAre(true, false, false, true));
    EXPECT_THAT(wanted(Regenerate::All), ElementsAre(true, true, true, true));
    put(current, {6});
    save();
    EXPECT_TRUE(needs({99, 0, 0}));
    EXPECT_FALSE(needs(current));
}

TEST_F(Versions, LoadsFollowTheBlockMapping) {
    const BlockMapping first{{"block.a", 2}, {"block.b", 3}, {"block.c", 4},
                             {"block.d", 4}, {"block.e", 4}, {"block.void", 0}};
    use(2, first);
    put({0, 0, 0}, cycle({0, 1, 2, 3, 4}));
    put({0, 0, 1}, cycle({3}));
    put({0, 0, 2}, {2});
    reopen();
    const Bytes before = files.bytesOf(kRegion);

    use(3, {{"block.a", 30}, {"block.d", 21}, {"block.e", 20}, {"block.void", 9}}, Regenerate::Stale);
    EXPECT_EQ(get({0, 0, 2}), Blocks{30});
    EXPECT_THAT(warnings, IsEmpty());
    EXPECT_EQ(get({0, 0, 0}), cycle({0, 1, 30, 1, 21}));
    EXPECT_EQ(get({0, 0, 1}), cycle({1}));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("'block.b'")));

    use(4, first);
    EXPECT_EQ(get({0, 0, 0}), cycle({0, 1, 2, 3, 4}));
    save();
    EXPECT_EQ(files.bytesOf(kRegion), before);
}

TEST_F(Versions, ANewTypeStartsEmptyAndTheOldDataStays) {
    put({}, {5});
    reopen();
    EXPECT_THAT(loadValues<float>(*store, {}, {.type = ValueType::Float}), IsEmpty());
    EXPECT_EQ(get({}), Blocks{5});
}

using Damaged = StoreTest;

TEST_F(Damaged, RecordFailsAloneUntilItIsReplaced) {
    put({0, 0, 0}, {5});
    put({0, 0, 1}, {6});
    save();
    files.bytesOf(kRegion)[4096 + 16] ^= 1;
    store->compact();
    const std::vector<Damage> damage = verifyStore(*store).damage;
    ASSERT_THAT(damage, ElementsAre(FieldsAre(testing::_, LayerName(), ChunkPos{})));
    EXPECT_EQ(damage[0].error.what(), kRegion + ": chunk (0, 0, 0): the record's checksum does not match");
    EXPECT_EQ(get({0, 0, 1}), Blocks{6});
    put({0, 0, 0}, {7});
    reopen();
    EXPECT_THAT(verifyStore(*store), FieldsAre(1, 2, IsEmpty()));
}

TEST_F(Damaged, FileThatIsCutShortLosesOnlyTheCutRecords) {
    for (const int z : {0, 1, 2})
        put({0, 0, z}, cycle({2, static_cast<u16>(3 + z)}));
    reopen();
    files.bytesOf(kRegion).resize(index().entries.at({0, 0, 1}).offset + 5);
    for (int pass = 0; pass < 2; ++pass) {
        reopen();
        use(1);
        EXPECT_EQ(get({0, 0, 0}), cycle({2, 3}));
        EXPECT_THAT(verifyStore(*store), FieldsAre(1, 3 + pass, testing::SizeIs(2)));
        put({0, 0, 3}, {9});
    }
    put({0, 0, 1}, {7});
    put({0, 0, 2}, {8});
    reopen();
    EXPECT_THAT(verifyStore(*store), FieldsAre(1, 4, IsEmpty()));
}

TEST_F(Damaged, IndexIsNeverOverwritten) {
    put({}, {5});
    reopen();
    files.bytesOf(kRegion)[20] ^= 1;
    EXPECT_EQ(get({}), Blocks{5});
    files.bytesOf(kRegion).back() ^= 1;
    const Bytes before = files.bytesOf(kRegion);
    reopen();
    use(1);
    EXPECT_EQ(codeOf([&] { store->needsGenerating(layer, {}); }), CorruptIndex);
    EXPECT_EQ(codeOf([&] { storeBlocks(*store, {}, {6}); }), CorruptIndex);
    put({16, 0, 0}, {6});
    EXPECT_EQ(codeOf([&] { store->compact(); }), CorruptIndex);
    EXPECT_THAT(verifyStore(*store), FieldsAre(1, 1, testing::SizeIs(1)));
    EXPECT_EQ(describeStore(*store).damage.size(), 1U);
    EXPECT_EQ(files.bytesOf(kRegion), before);
}

TEST_F(Damaged, IndexWithImpossibleRangesIsRefused) {
    put({}, {5});
    save();
    const std::vector<std::function<void(RegionIndex&)>> faults{
        [](RegionIndex& bad) { bad.insert({0, 0, 1}, {4100, 18}); },
        [](RegionIndex& bad) { bad.insert({0, 0, 1}, {UINT64_MAX - 5, 18}); },
        [](RegionIndex& bad) { bad.insert({0, 0, 1}, {0, 18}); },
        [](RegionIndex& bad) { bad.insert({0, 0, 16}, {5000, 18}); },
        [](RegionIndex& bad) { bad.freeSpans = {{4113, 10}}; },
    };
    const RegionIndex good = index();
    for (const auto& fault : faults) {
        RegionIndex bad = good;
        fault(bad);
        std::ranges::copy(sealIndex(bad), files.bytesOf(kRegion).begin());
        reopen();
        EXPECT_EQ(codeOf([&] { store->provenanceOf(layer, {}); }), CorruptIndex);
    }
}

TEST_F(Damaged, ManifestFailsTheOpen) {
    put({}, {5});
    store.reset();
    files.bytesOf("/store/manifest")[20] ^= 1;
    EXPECT_EQ(codeOf([&] { Provider::open("/store", {.files = &files}); }), ChecksumMismatch);
    files.remove("/store/manifest");
    EXPECT_THAT(messageOf([&] { Provider::open("/store", {.files = &files}); }), HasSubstr("manifest is missing"));
}

TEST_F(StoreTest, MergeReconcilesVersionsAndLetsTheFirstWin) {
    const BlockMapping low{{"block.a", 2}}, high{{"block.a", 8}};
    reopen({}, "/a");
    use(1, low);
    for (const int z : {0, 1, 2})
        put({0, 0, z}, cycle({0, 2}));
    store->savePlayerSpawn({1}, Int3{1});
    store->setUserData("end", Bytes{1});

    reopen({}, "/b");
    use(2, high);
    put({0, 0, 1}, {8});
    put({0, 0, 3}, {8});
    use(1, low);
    put({0, 0, 2}, cycle({0, 2}));
    put({0, 0, 4}, {2});
    store->saveSettings({.name = "B"});
    store->savePlayerSpawn({1}, Int3{2});
    store->savePlayerSpawn({2}, Int3{3});
    store->setUserData("end", Bytes{2});

    reopen({}, "/out");
    Bytes& region = files.bytesOf("/b" + kFirstRegion);
    region[decodeIndex(region).entries.at({0, 0, 4}).offset] ^= 1;
    EXPECT_EQ(codeOf([&] { mergeStores(*store, std::vector<std::string>{"/a", "/typo"}, &files); }), Io);
    EXPECT_EQ(store->countChunks().all, 0U);
    EXPECT_THAT(mergeStores(*store, std::vector<std::string>{"/a", "/b"}, &files),
                FieldsAre(4, 1, 1, 0, ElementsAre(HasSubstr("spawns"), HasSubstr("user data")), testing::SizeIs(1)));

    const StoreInfo info = describeStore(*store);
    EXPECT_THAT(info.versions, ElementsAre(FieldsAre(1, Sha256{1}, 1, Maker::Program, 1, 3),
                                           FieldsAre(2, Sha256{2}, 2, Maker::Program, 1, 1)));
    EXPECT_THAT(info.dimensions, ElementsAre(FieldsAre("end", 0, 0, 1, 0), FieldsAre("overworld", 4, 0, 0, 0)));
    EXPECT_THAT(info.layers, ElementsAre(FieldsAre(LayerName(), 1, 4, 0, files.bytesOf("/out" + kFirstRegion).size(),
                                                   ChunkPos{}, ChunkPos{0, 0, 3})));
    EXPECT_EQ(info.settings.name, "B");
    EXPECT_EQ(info.playerSpawns, 2U);
    EXPECT_EQ(store->loadPlayerSpawn({1}), Int3{1});
    use(3, {{"block.a", 5}});
    EXPECT_EQ(get({0, 0, 1}), cycle({0, 5}));
    EXPECT_EQ(get({0, 0, 3}), Blocks{5});
}

} // namespace
} // namespace woglac::region
