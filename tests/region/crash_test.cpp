#include "tests/region/fake_file_system.h"
#include "tests/region/support.h"

#include "runtime/region/index.h"

namespace woglac::region {
namespace {

using Fault = FakeFileSystem::Fault;
using testing::HasSubstr;

const std::string kStore = "/store";
const std::string kRegionPath = kStore + "/overworld/resultBlock.Block/r.0.0.0.synr";

/// Chunk numbers, mapped to the program that made them and a tag of their content.
using RegionState = std::map<int, std::pair<int64_t, uint16_t>>;

/// The states that each of two regions may be in: the acknowledged one, and any whose save began since.
struct Promises {
    std::array<std::set<RegionState>, 2> regions{{{{}}, {{}}}};
    std::set<int64_t> times{Settings().time};
};

/// The first chunks take 0.7 KiB each, so that a few of them span pages. The others only fill the index.
const Blocks& contentOf(int chunk, uint16_t tag) {
    static std::map<std::pair<bool, uint16_t>, Blocks> contents;
    Blocks& blocks = contents[{chunk < 8, tag}];
    for (const size_t count = chunk < 8 ? 256 : 1; blocks.size() < count;)
        blocks.push_back(uint16_t(tag + blocks.size()));
    return blocks;
}

/// Throws if anything in the region is damaged.
RegionState observe(Provider& store, int region) {
    const LayerHandle layer = store.layer({}).value();
    const Manifest manifest = store.manifest().value();
    RegionState state;
    std::array<uint16_t, 256> blocks{};
    for (const ChunkListing& chunk : store.listRegion(layer, {region, 0, 0}).value().chunks) {
        store.loadPinned(layer, chunk.pos, std::as_writable_bytes(std::span(blocks))).check();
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
    Writer(FakeFileSystem& files, Promises& promised, bool streaming = false)
        : store(Provider::open(kStore, {.level = CompressionLevel::None, .files = &files}).value()),
          promises(promised) {
        store->setStreamingSaves(streaming).check();
        states = {observe(*store, 0), observe(*store, 1)};
    }

    void use(uint8_t seed) { useProgram(*store, program = seed); }

    void put(int region, int first, int count, uint16_t tag) {
        const LayerHandle layer = store->layer({}).value();
        for (int chunk = first; chunk < first + count; ++chunk) {
            store->store(layer, chunkAt({region, 0, 0}, chunk), valuesOf(contentOf(chunk, tag))).check();
            states[region][chunk] = {program, tag};
        }
        changed.insert(region);
    }

    void remove(int region, int chunk) {
        store->remove(store->layer({}).value(), chunkAt({region, 0, 0}, chunk)).check();
        states[region].erase(chunk);
        changed.insert(region);
    }

    void setTime(int64_t value) {
        store->saveSettings({.time = value}).check();
        time = value;
    }

    void save() {
        for (const int region : changed)
            promises.regions[region].insert(states[region]);
        if (time)
            promises.times.insert(*time);
        if (const Status saved = store->save(); !saved.ok() && retries) {
            EXPECT_TRUE(store->isDirty());
            EXPECT_EQ(store->lastSaveError().value().message, saved.error().message);
            EXPECT_EQ(observe(*store, 0), states[0]);
            store->save().check();
            EXPECT_FALSE(store->isDirty() || store->lastSaveError());
        } else {
            saved.check();
        }
        for (const int region : std::exchange(changed, {}))
            promises.regions[region] = {states[region]};
        if (time)
            promises.times = {*time};
        afterSave();
    }

    bool retries = false;
    std::function<void()> afterSave = [] {};

private:
    Store store;
    Promises& promises;
    std::array<RegionState, 2> states;
    std::set<int> changed;
    std::optional<int64_t> time;
    uint8_t program = 0;
};

/// Creates regions, commits past the end and into freed pages, and outgrows a head.
void firstRun(Writer& writer) {
    writer.use(1);
    writer.put(0, 0, 8, 100);
    writer.save();
    writer.use(2);
    writer.put(0, 0, 6, 200);
    writer.remove(0, 7);
    writer.put(1, 0, 1, 200);
    writer.save();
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

/// Runs until the injected fault, or to the end.
void run(FakeFileSystem& files, Promises& promises, void (*script)(Writer&), bool streaming = false) {
    const Status status = guarded([&] {
        Writer writer(files, promises, streaming);
        script(writer);
    });
    if (!files.faulted())
        status.check();
}

void checkPromises(FakeFileSystem& files, const Promises& promises) {
    const Store store = Provider::open(kStore, {.readOnly = true, .files = &files}).value();
    for (const int region : {0, 1})
        if (!promises.regions[region].contains(observe(*store, region)))
            fail(ErrorCode::Malformed, "region {} is in a state that was not promised", region);
    if (!promises.times.contains(store->settings().value().time))
        fail(ErrorCode::Malformed, "the settings are in a state that was not promised");
}

void checkAfterPowerCut(FakeFileSystem files, const Promises& promises, std::minstd_rand& random) {
    files.cutPower(random);
    checkPromises(files, promises);
}

/// Lets the second run finish, after stopping it at each of its operations if `exhaustive`.
void recover(const FakeFileSystem& crashed, const Promises& promised, bool exhaustive, std::minstd_rand& random) {
    for (size_t stop = exhaustive ? 0 : SIZE_MAX;; ++stop) {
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
/// came at a sync, where the most is unsynced. Fails on the first broken promise.
Status crashEverywhere(const std::optional<FakeFileSystem::SyncPoint>& ignoredSync, bool streaming, bool crashTwice) {
    return guarded([&] {
        std::minstd_rand random(1);
        for (size_t stop = 0;; ++stop) {
            FakeFileSystem files;
            Promises promises;
            files.ignoredSync = ignoredSync;
            files.inject(Fault::Stop, stop);
            run(files, promises, firstRun, streaming);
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
    });
}

TEST(Crash, LosesNothingAcknowledgedEvenDuringRecovery) { EXPECT_NO_THROW(crashEverywhere({}, false, true).check()); }

TEST(Crash, LosesNothingAcknowledgedWithStreamingSaves) { EXPECT_NO_THROW(crashEverywhere({}, true, false).check()); }

TEST(Crash, EverySyncIsNeeded) {
    FakeFileSystem files;
    Promises promises;
    run(files, promises, firstRun);
    files.bytesOf(kRegionPath)[0] ^= 1;
    run(files, promises, secondRun);

    std::set<SyncReason> reasons;
    for (const FakeFileSystem::SyncPoint& point : files.seenSyncs) {
        reasons.insert(point.first);
        EXPECT_FALSE(crashEverywhere(point, false, false).ok() && crashEverywhere(point, false, true).ok())
            << "nothing is lost without sync " << int(point.first) << ' ' << point.second;
    }
    EXPECT_EQ(reasons.size(), size_t(SyncReason::Head) + 1);
}

TEST(Crash, AFailedSaveKeepsItsChangesForTheNextTry) {
    std::minstd_rand random(2);
    for (const Fault fault : {Fault::NoSpace, Fault::IoError}) {
        for (size_t skipped = 0;; ++skipped) {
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
    for (size_t skipped = 0;; ++skipped) {
        FakeFileSystem files;
        const Store store = Provider::open(kStore, {.maxOpenRegions = 0, .files = &files}).value();
        useProgram(*store, 1);
        storeBlocks(*store, {}, {2}).check();
        store->save().check();
        files.inject(Fault::IoError, skipped);
        if (store->compact().ok())
            break;
        // Looking at another region evicts the first.
        loadValues(*store, {16, 0, 0});
        storeBlocks(*store, {}, {3}).check();
        store->save().check();
        for (int cut = 0; cut < 8; ++cut) {
            FakeFileSystem after = files;
            after.cutPower(random);
            EXPECT_EQ(loadValues(*Provider::open(kStore, {.files = &after}).value(), {}), Blocks{3}) << skipped;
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
    const Store store = Provider::open(kStore, {.maxUnsavedBytes = 1000, .files = &files}).value();
    useProgram(*store, 1);
    files.inject(Fault::Stop, 0);
    int accepted = 0;
    while (accepted < 100 && storeBlocks(*store, {accepted, 0, 0}, {5}).ok())
        ++accepted;
    EXPECT_LT(accepted, 16);

    files.inject(Fault::NoSpace, 0);
    EXPECT_THAT(store->close().error().message, HasSubstr("No space left"));
    EXPECT_EQ(codeOf(store->chunkCount()), ErrorCode::Closed);
    EXPECT_TRUE(store->close().ok());
    EXPECT_EQ(Provider::open(kStore, {.files = &files}).value()->chunkCount().value(), accepted);
}

} // namespace
} // namespace woglac::region
