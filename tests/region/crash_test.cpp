#include "tests/region/fake_file_system.h"
#include "tests/region/support.h"

#include "runtime/region/index.h"
#include "runtime/region/trim.h"

namespace woglac::region {
namespace {

using Fault = FakeFileSystem::Fault;
using testing::HasSubstr;

const std::string kStore = "/store";
const std::string kRegionPath = kStore + "/overworld/resultBlock.Block/r.0.0.0.synr";

/// Chunk numbers, mapped to the program that made them, which is 0 for an edit, and a tag of their content.
using RegionState = std::map<int, std::pair<i64, u16>>;

/// The states that each of two regions may be in: the acknowledged one, and any whose save began since.
struct Promises {
    std::array<std::set<RegionState>, 2> regions{{{{}}, {{}}}};
    std::set<i64> times{Settings().time};
};

/// The first chunks take 0.7 KiB each, so that a few of them span pages. The others only fill the index.
const Blocks& contentOf(int chunk, u16 tag) {
    static std::map<std::pair<bool, u16>, Blocks> contents;
    Blocks& blocks = contents[{chunk < 8, tag}];
    for (const std::size_t count = chunk < 8 ? 256 : 1; blocks.size() < count;)
        blocks.push_back(static_cast<u16>(tag + blocks.size()));
    return blocks;
}

/// Throws if anything in the region is damaged.
RegionState observe(Provider& store, int region) {
    const LayerHandle layer = store.layer({});
    const Manifest manifest = store.manifest();
    RegionState state;
    std::array<u16, 256> blocks{};
    for (const ChunkListing& chunk : store.listRegion(layer, {region, 0, 0}).chunks) {
        store.loadUntranslated(layer, chunk.pos, std::as_writable_bytes(std::span(blocks)));
        const Blocks& expected = contentOf(slotOf(chunk.pos), blocks[0]);
        if (!std::equal(expected.begin(), expected.end(), blocks.data()))
            fail(ErrorCode::Malformed, "a chunk has the wrong blocks");
        state[slotOf(chunk.pos)] = {manifest.versions.at(chunk.version - 1).seed, blocks[0]};
    }
    return state;
}

/// One process that writes to the store, and notes what it was promised.
class Writer {
public:
    Writer(FakeFileSystem& files, Promises& promises, bool streaming = false)
        : store_(Provider::open(kStore, {.level = CompressionLevel::None, .files = &files})), promises_(promises) {
        store_->setStreamingSaves(streaming);
        states_ = {observe(*store_, 0), observe(*store_, 1)};
    }

    void use(u8 seed) { useProgram(*store_, program_ = seed); }

    void put(int region, int first, int count, u16 tag) {
        const LayerHandle layer = store_->layer({});
        for (int chunk = first; chunk < first + count; ++chunk) {
            store_->store(layer, chunkAt({region, 0, 0}, chunk), valuesOf(contentOf(chunk, tag)));
            if (const auto old = states_[region].find(chunk); old == states_[region].end() || old->second.first != 0)
                states_[region][chunk] = {program_, tag};
        }
        changed_.insert(region);
    }

    void edit(int region, int chunk, u16 tag) {
        store_->edit(store_->layer({}), chunkAt({region, 0, 0}, chunk), valuesOf(contentOf(chunk, tag)));
        states_[region][chunk] = {0, tag};
        changed_.insert(region);
    }

    /// Keeps the first chunks of region 0, and edits. All changes must have been saved.
    void trim(std::size_t keptChunks) {
        const auto isInside = [=](ChunkPos pos) { return regionOf(pos).x == 0 && slotOf(pos) < keptChunks; };
        for (const int region : {0, 1}) {
            std::erase_if(states_[region], [&](const auto& chunk) {
                return chunk.second.first != 0 && !isInside(chunkAt({region, 0, 0}, chunk.first));
            });
            promises_.regions[region].insert(states_[region]);
        }
        trimStore(*store_, {.isInside = isInside});
        promises_.regions = {{{states_[0]}, {states_[1]}}};
    }

    /// A save vouches for what was loaded too.
    void saveWhatWasLoaded() {
        store_->save();
        promises_.regions = {{{states_[0]}, {states_[1]}}};
    }

    void remove(int region, int chunk) {
        store_->remove(store_->layer({}), chunkAt({region, 0, 0}, chunk));
        states_[region].erase(chunk);
        changed_.insert(region);
    }

    void setTime(i64 value) {
        store_->saveSettings({.time = value});
        time_ = value;
    }

    void save() {
        for (const int region : changed_)
            promises_.regions[region].insert(states_[region]);
        if (time_)
            promises_.times.insert(*time_);
        try {
            store_->save();
        } catch (const StoreError& error) {
            if (!retries)
                throw;
            EXPECT_TRUE(store_->isDirty());
            EXPECT_STREQ(store_->lastSaveError().value().what(), error.what());
            EXPECT_EQ(observe(*store_, 0), states_[0]);
            store_->save();
            EXPECT_FALSE(store_->isDirty() || store_->lastSaveError());
        }
        for (const int region : std::exchange(changed_, {}))
            promises_.regions[region] = {states_[region]};
        if (time_)
            promises_.times = {*time_};
        afterSave();
    }

    bool retries = false;
    std::function<void()> afterSave = [] {};

private:
    Store store_;
    Promises& promises_;
    std::array<RegionState, 2> states_;
    std::set<int> changed_;
    std::optional<i64> time_;
    u8 program_ = 0;
};

/// Creates regions, edits, commits past the end and into freed pages, and outgrows a head.
void firstRun(Writer& writer) {
    writer.use(1);
    writer.put(0, 0, 8, 100);
    writer.save();
    writer.use(2);
    writer.put(0, 0, 6, 200);
    writer.remove(0, 7);
    writer.put(1, 0, 1, 200);
    writer.save();
    writer.edit(0, 2, 250);
    writer.put(0, 0, 8, 300);
    writer.save();
    writer.put(1, 0, 150, 400);
    writer.save();
    writer.setTime(7);
    writer.save();
}

/// Uses a program that the first run may have added, and so relies on what that run left behind.
void secondRun(Writer& writer) {
    writer.use(2);
    writer.put(0, 0, 7, 500);
    writer.put(1, 1, 1, 500);
    writer.save();
}

/// Shrinks one region, in which an edit stays, and deletes the other.
void trimmingRun(Writer& writer) {
    writer.use(1);
    writer.put(0, 0, 8, 100);
    writer.put(1, 0, 2, 100);
    writer.edit(0, 6, 150);
    writer.save();
    writer.trim(3);
}

/// Runs until the injected fault, or to the end.
void run(FakeFileSystem& files, Promises& promises, void (*script)(Writer&), bool streaming = false) {
    try {
        Writer writer(files, promises, streaming);
        script(writer);
    } catch (const StoreError&) {
        if (!files.faulted())
            throw;
    }
}

void checkPromises(FakeFileSystem& files, const Promises& promises) {
    const Store store = Provider::open(kStore, {.readOnly = true, .files = &files});
    for (const int region : {0, 1})
        if (!promises.regions[region].contains(observe(*store, region)))
            fail(ErrorCode::Malformed, "region {} is in a state that was not promised", region);
    if (!promises.times.contains(store->settings().time))
        fail(ErrorCode::Malformed, "the settings are in a state that was not promised");
}

void checkAfterPowerCut(FakeFileSystem files, const Promises& promises, std::minstd_rand& random) {
    files.cutPower(random);
    checkPromises(files, promises);
}

/// Lets the second run finish, after stopping it at each of its operations if `exhaustive`.
void recover(const FakeFileSystem& crashed, const Promises& promised, bool exhaustive, std::minstd_rand& random) {
    for (std::size_t stop = exhaustive ? 0 : SIZE_MAX;; ++stop) {
        FakeFileSystem files = crashed;
        Promises promises = promised;
        files.inject(Fault::Stop, stop);
        run(files, promises, secondRun);
        for (int cut = 0; cut < (files.faulted() && !files.faultedInSync() ? 1 : 3); ++cut)
            checkAfterPowerCut(files, promises, random);
        if (!files.faulted())
            return;
    }
}

/// Stops the first run at each operation, as a kill and as power cuts. The recovery is crashed too when the first crash
/// came at a sync, where the most is unsynced. Throws on the first broken promise.
void crashEverywhere(const std::optional<FakeFileSystem::SyncPoint>& ignoredSync, bool streaming, bool crashTwice,
                     void (*script)(Writer&) = firstRun) {
    std::minstd_rand random(1);
    for (std::size_t stop = 0;; ++stop) {
        FakeFileSystem files;
        Promises promises;
        files.ignoredSync = ignoredSync;
        files.inject(Fault::Stop, stop);
        run(files, promises, script, streaming);
        checkPromises(files, promises);
        recover(files, promises, crashTwice && files.faultedInSync(), random);

        // Recovery differs only if the cut tore a head, so one cut that does and one that does not are followed up.
        std::set<bool> followed;
        for (int cut = 0; cut < 6; ++cut) {
            FakeFileSystem after = files;
            after.cutPower(random);
            checkPromises(after, promises);
            const bool torn = after.exists(kRegionPath) && leadingSealedIndex(after.bytesOf(kRegionPath)).empty();
            if (followed.insert(torn).second)
                recover(after, promises, crashTwice && (torn || files.faultedInSync()), random);
        }
        if (!files.faulted())
            return;
    }
}

TEST(Crash, LosesNothingAcknowledgedEvenDuringRecovery) { EXPECT_NO_THROW(crashEverywhere({}, false, true)); }

TEST(Crash, LosesNothingAcknowledgedWithStreamingSaves) { EXPECT_NO_THROW(crashEverywhere({}, true, false)); }

TEST(Crash, LeavesEachRegionWholeOrTrimmed) { EXPECT_NO_THROW(crashEverywhere({}, false, true, trimmingRun)); }

TEST(Crash, ASaveAfterLoadsAloneKeepsWhatAKilledWriterLeft) {
    std::minstd_rand random(4);
    for (const auto script : {firstRun, trimmingRun}) {
        for (std::size_t stop = 0;; ++stop) {
            FakeFileSystem killed;
            Promises promises;
            killed.inject(Fault::Stop, stop);
            run(killed, promises, script);
            if (!killed.faulted())
                break;
            FakeFileSystem files = killed;
            run(files, promises, [](Writer& writer) { writer.saveWhatWasLoaded(); });
            for (int cut = 0; cut < 4; ++cut)
                ASSERT_NO_THROW(checkAfterPowerCut(files, promises, random)) << "operation " << stop;
        }
    }
}

TEST(Crash, EverySyncIsNeeded) {
    FakeFileSystem files;
    Promises promises;
    run(files, promises, firstRun);
    files.bytesOf(kRegionPath)[0] ^= 1;
    run(files, promises, secondRun);

    std::set<SyncReason> reasons;
    for (const FakeFileSystem::SyncPoint& point : files.seenSyncs) {
        reasons.insert(point.first);
        const auto crashOnceAndTwice = [&] {
            crashEverywhere(point, false, false);
            crashEverywhere(point, false, true);
        };
        EXPECT_THROW(crashOnceAndTwice(), StoreError)
            << "nothing is lost without sync " << static_cast<int>(point.first) << ' ' << point.second;
    }
    EXPECT_EQ(reasons.size(), static_cast<std::size_t>(SyncReason::Head) + 1);
}

TEST(Crash, AFailedSaveKeepsItsChangesForTheNextTry) {
    std::minstd_rand random(2);
    for (const Fault fault : {Fault::NoSpace, Fault::IoError}) {
        for (std::size_t skipped = 0;; ++skipped) {
            FakeFileSystem files;
            Promises promises;
            Writer writer(files, promises);
            writer.retries = true;
            writer.afterSave = [&] { checkAfterPowerCut(files, promises, random); };
            files.inject(fault, skipped);
            ASSERT_NO_THROW(firstRun(writer)) << "operation " << skipped;
            if (!files.faulted()) {
                EXPECT_GT(skipped, 40U);
                break;
            }
        }
    }
}

TEST(Crash, AFailedCompactionEndangersNoLaterSave) {
    std::minstd_rand random(3);
    for (std::size_t skipped = 0;; ++skipped) {
        FakeFileSystem files;
        const Store store = Provider::open(kStore, {.maxOpenRegions = 0, .files = &files});
        useProgram(*store, 1);
        storeBlocks(*store, {}, {2});
        store->save();
        files.inject(Fault::IoError, skipped);
        if (!errorOf([&] { store->compact(); }))
            break;
        // Looking at another region evicts the first.
        loadValues(*store, {16, 0, 0});
        storeBlocks(*store, {}, {3});
        store->save();
        for (int cut = 0; cut < 8; ++cut) {
            FakeFileSystem after = files;
            after.cutPower(random);
            EXPECT_EQ(loadValues(*Provider::open(kStore, {.files = &after}), {}), Blocks{3}) << skipped;
        }
    }
}

TEST(Crash, WritersDeleteTheirOwnLeftoversOnly) {
    FakeFileSystem files;
    Promises promises;
    run(files, promises, firstRun);
    const std::vector<std::string> leftovers{kRegionPath + ".tmp", kStore + "/manifest.tmp",
                                             kStore + "/overworld/extras.pile.tmp"};
    for (const std::string& path : leftovers)
        files.create(path);
    files.create(kStore + "/notes.tmp");

    checkPromises(files, promises);
    EXPECT_TRUE(files.exists(leftovers[0]));
    run(files, promises, [](Writer&) {});
    for (const std::string& path : leftovers)
        EXPECT_FALSE(files.exists(path)) << path;
    EXPECT_TRUE(files.exists(kStore + "/notes.tmp"));
}

TEST(Crash, AFullDiskBoundsMemoryAndCloseCanBeRetried) {
    FakeFileSystem files;
    const Store store = Provider::open(kStore, {.maxUnsavedBytes = 1000, .files = &files});
    useProgram(*store, 1);
    files.inject(Fault::Stop, 0);
    int accepted = 0;
    while (accepted < 100 && !errorOf([&] { storeBlocks(*store, {accepted, 0, 0}, {5}); }))
        ++accepted;
    EXPECT_LT(accepted, 16);

    files.inject(Fault::NoSpace, 0);
    EXPECT_THAT(messageOf([&] { store->close(); }), HasSubstr("No space left"));
    EXPECT_EQ(codeOf([&] { store->countChunks(); }), ErrorCode::Closed);
    EXPECT_NO_THROW(store->close());
    EXPECT_EQ(Provider::open(kStore, {.files = &files})->countChunks().all, accepted);
}

} // namespace
} // namespace woglac::region
