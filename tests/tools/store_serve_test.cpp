#include "tests/tools/store_support.h"

#include <csignal>
#include <sys/wait.h>

namespace woglac::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string kOrigin = requestsFor({{0, 0, 0}}), kBeside = requestsFor({{16, 0, 0}});
const std::string kAround = requestsFor(chunksIn({-16, -16, -48}, {16, 16, 32}));
constexpr const char* kSeams = "seams can appear";

class Serving : public StoreTest {
protected:
    /// Makes a world that is `block` from z = 1 up, so that the origin's chunk is mixed and the one above uniform.
    void fillWith(std::string_view block) const {
        setScript(fmt::format("export Block resultBlock = worldPos()::z() < 1 ? block.air : {};", block));
    }

    static u16 lastBlock(const std::string& payload) {
        return static_cast<u8>(payload.at(payload.size() - 2)) | static_cast<u8>(payload.back()) << 8;
    }

    /// The block at the top of the one chunk asked for. What the server says is left in `said`.
    u16 blockServed(std::string_view request, const Words& flags = {}) {
        const Outcome outcome = run(source + store + flags, request);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        said = outcome.err;
        return lastBlock(parseReplies(outcome.out).begin()->second);
    }

    std::string said;
};

TEST_F(Serving, RepliesAreTheSameWithAndWithoutAStore) {
    setScript(std::string(kHills) + R"(
        export Bool isCave = perlin3D(~1, #2) > 0;
        export Float2 slope = float2(height, 1 / height);
        export Float3 position = worldPos();
        export Float constant = 7;
        export Block cover = height > 0 ? block.dirt : block.gold;
    )");
    const std::vector<Int3> chunks = chunksIn({-16, -16, -48}, {16, 0, 32});
    std::string requests;
    for (const auto& [name, type] : std::map<std::string, Type>{{"resultBlock", Type::Block},
                                                                {"cover", Type::Block},
                                                                {"isCave", Type::Bool},
                                                                {"height", Type::Float},
                                                                {"constant", Type::Float},
                                                                {"slope", Type::Float2},
                                                                {"position", Type::Float3}})
        requests += requestsFor(chunks, name, type);
    const Replies expected = generated(requests);
    ASSERT_EQ(expected.size(), 7 * chunks.size());
    for (const std::string level : {"none", "fast", "default", "best"}) {
        EXPECT_TRUE(generated(requests, {"--store", level, "--compression", level}) == expected) << level;
        // Under another seed, only the store can give these.
        EXPECT_TRUE(generated(requests, {"--store", level, "-s", "1"}) == expected) << level;
    }
    EXPECT_FALSE(generated(requests, {"-s", "1"}) == expected);
    const std::string region = "/overworld/position.Float3/r.0.0.0.synr";
    EXPECT_LT(contents("best" + region).size(), contents("none" + region).size());
}

TEST_F(Serving, AnEditKeepsStoredChunksAndUndoingItRestoresTheVersion) {
    fillWith("block.stone");
    EXPECT_EQ(blockServed(kOrigin), 10);
    EXPECT_EQ(said, "");
    fillWith("block.dirt");
    EXPECT_EQ(blockServed(kOrigin + kOrigin), 10);
    EXPECT_EQ(occurrences(said, kSeams), 1);
    EXPECT_EQ(blockServed(kBeside), 11);
    fillWith("block.stone");
    EXPECT_EQ(blockServed(requestsFor({{32, 0, 0}})), 10);
    EXPECT_THAT(info(),
                AllOf(HasSubstr("version 1: 2 chunks"), HasSubstr("version 2: 1 chunk,"), Not(HasSubstr("version 3"))));
}

TEST_F(Serving, TheVersionFollowsAllThatShapesTheWorldAndNothingElse) {
    const auto vox = [](const char* name) { return readFile(examplePath("village").parent_path() / "vox" / name); };
    const auto writeSources = [&](const std::string& where) {
        folder.write(where + "world.woglac", R"(
            import "part.woglac";
            component hut { component include "hut.vox" { 1 -> block block.stone; } }
            export Block resultBlock = worldPos()::z() < level ? block.stone : block.air;)");
        folder.write(where + "part.woglac",
                     R"(input Float level = 3; export Float tint = image("map.png", float2(0));)");
        folder.write(where + "map.png", readFile(sourceFolder() / "docs/images/flat.png"));
        folder.write(where + "hut.vox", vox("well.vox"));
    };
    const auto versionsAfter = [&](const Words& flags) {
        served(kOrigin, flags);
        return occurrences(info(), "\nversion ");
    };
    writeSources("");
    writeSources("elsewhere/");
    EXPECT_EQ(versionsAfter({}), 1);
    EXPECT_EQ(versionsAfter({"-d", "elsewhere", "-t", "3", "--backend", "interpreter", "--set", "level=3.0"}), 1);
    EXPECT_EQ(versionsAfter({"-s", "5"}), 2);
    EXPECT_EQ(versionsAfter({"--set", "level=4"}), 3);
    EXPECT_EQ(versionsAfter({"-m", "block.stone=20"}), 4);
    folder.write("map.png", readFile(sourceFolder() / "docs/images/caves.png"));
    EXPECT_EQ(versionsAfter({}), 5);
    folder.write("hut.vox", vox("cottage.vox"));
    EXPECT_EQ(versionsAfter({}), 6);
    folder.write("part.woglac", "input Float level = 5;");
    EXPECT_EQ(versionsAfter({}), 7);
}

TEST_F(Serving, CommentsAndLayoutMakeNoChunkStale) {
    setScript("export Block resultBlock=worldPos()::z()< -3::abs()?block.stone:block.air;");
    served(kOrigin);
    succeed({"fmt", "world.woglac"});
    setScript("// The first world.\r\n" + contents("world.woglac"));
    blockServed(kOrigin + kBeside);
    EXPECT_EQ(said, "");
    EXPECT_THAT(info(), Not(HasSubstr("version 2")));

    setScript("export Block resultBlock=worldPos()::z()< - 3::abs()?block.stone:block.air;");
    blockServed(kOrigin);
    EXPECT_THAT(said, HasSubstr(kSeams));
}

// Release 1.0 wrote that store from that source. Neither is ever written again.
TEST_F(Serving, AStoreOfTheFirstReleaseStaysCurrentEvenIfItsSourceIsThenFormatted) {
    copy(sourceFolder() / "tests/tools/release-1.0", folder.path(),
         std::filesystem::copy_options::recursive | std::filesystem::copy_options::overwrite_existing);
    const std::string manifest = contents("world/manifest"), region = contents(kFirstRegion);
    const Words trim = Words{"store", "trim", "world", "--stale", "--dryRun"} + source;
    EXPECT_THAT(succeed(trim), HasSubstr("would drop 0 chunks of overworld and keep 2"));
    blockServed(kOrigin, {"--readOnly"});
    EXPECT_EQ(said, "");
    EXPECT_EQ(contents("world/manifest"), manifest);

    const Replies expected = generated(kOrigin + kBeside);
    EXPECT_TRUE(served(kOrigin + kBeside, {"--regenerate", "stale"}) == expected);
    EXPECT_EQ(run({"fmt", "--check", "world.woglac"}).status, 1);
    succeed({"fmt", "world.woglac"});
    EXPECT_TRUE(served(kOrigin + kBeside, {"--regenerate", "stale"}) == expected);
    EXPECT_EQ(contents(kFirstRegion), region);
    EXPECT_THAT(info(), Not(HasSubstr("version 2")));
}

TEST_F(Serving, RegeneratesOnlyWhatIsRequested) {
    fillWith("block.stone");
    served(kOrigin + kBeside);
    fillWith("block.dirt");
    EXPECT_EQ(blockServed(kOrigin, {"--regenerate", "stale"}), 11);
    EXPECT_EQ(said, "");
    EXPECT_EQ(blockServed(kOrigin), 11);
    EXPECT_EQ(blockServed(kBeside), 10);

    const std::string before = contents(kFirstRegion);
    served(kOrigin, {"--regenerate", "stale"});
    EXPECT_TRUE(contents(kFirstRegion) == before);
    served(kOrigin, {"--regenerate", "all"});
    EXPECT_FALSE(contents(kFirstRegion) == before);
}

TEST_F(Serving, StaleSparesImportedChunksAndAllDoesNot) {
    fillWith("block.gold");
    generated(kOrigin, {"--store", "other"});
    succeed({"store", "export-pile", "other", "a.pile"});
    succeed({"store", "import-pile", "world", "a.pile"});
    fillWith("block.dirt");
    EXPECT_EQ(blockServed(kOrigin, {"--regenerate", "stale"}), 12);
    EXPECT_EQ(blockServed(kOrigin, {"--regenerate", "all"}), 11);
}

TEST_F(Serving, BlocksFollowTheMappingWhileTheDiskStaysAsItIs) {
    const std::string above = requestsFor({{0, 0, 16}});
    fillWith("block.gold");
    served(kOrigin + above);
    const std::string before = contents(kFirstRegion);
    fillWith("block.stone");
    for (const std::string& request : {kOrigin, above}) {
        source = {"-f", "world.woglac", "-m", "block.stone=12"};
        EXPECT_EQ(blockServed(request + request), kUndefinedBlock);
        EXPECT_EQ(occurrences(said, "'block.gold'"), 1);
        EXPECT_EQ(blockServed(request, {"-m", "block.gold=700"}), 700);
    }
    EXPECT_TRUE(contents(kFirstRegion) == before);
}

TEST_F(Serving, AStoredStateTakesItsOwnIdOrElseThatOfItsBlock) {
    fillWith("block.gold[facing=x+]");
    EXPECT_EQ(blockServed(kOrigin, {"-m", "block.gold[facing=x+]=40"}), 40);
    fillWith("block.stone");
    EXPECT_EQ(blockServed(kOrigin, {"-m", "block.gold[facing=x+]=41"}), 41);
    EXPECT_EQ(blockServed(kOrigin), 12);
}

TEST_F(Serving, AutoMappingCoversStoredBlocksThatTheScriptDropped) {
    source = {"-f", "world.woglac", "--autoMapping"};
    fillWith("block.gold");
    EXPECT_EQ(blockServed(kOrigin), 2);
    fillWith("block.stone");
    EXPECT_EQ(blockServed(kOrigin), 3);
    EXPECT_THAT(said, AllOf(HasSubstr("block.gold=3,block.stone=2\n"), Not(HasSubstr("block.undefined"))));
    EXPECT_EQ(blockServed(kBeside), 2);
    fillWith("block.gold");
    EXPECT_EQ(blockServed(kOrigin), 2);
    EXPECT_EQ(blockServed(kBeside), 3);
    EXPECT_THAT(info(), Not(HasSubstr("version 3")));
}

TEST_F(Serving, AnExportKeepsItsChunksThroughChangesOfTypeAndDimensionality) {
    const std::string asFloat = "getData 0 0 0 value Float\n", asBool = "getData 0 0 0 value Bool\n";
    const std::string solid = "export Float value = worldPos()::z();", constant = "export Float value = 2;";
    for (const auto& [first, second] : {std::pair(solid, constant), std::pair(constant, solid)}) {
        std::filesystem::remove_all(folder.path() / "world");
        setScript(first);
        const Replies original = served(asFloat);
        setScript("export Bool value = worldPos()::z() > 3;");
        EXPECT_TRUE(served(asBool) == generated(asBool));
        setScript(second);
        EXPECT_TRUE(served(asFloat) == original);
    }
}

TEST_F(Serving, DimensionsAreApart) {
    fillWith("block.stone");
    served(kOrigin, {"--dimension", "nether"});
    fillWith("block.dirt");
    EXPECT_EQ(blockServed(kOrigin), 11);
    EXPECT_EQ(blockServed(kOrigin, {"--dimension", "nether"}), 10);
}

TEST_F(Serving, ReadOnlyWritesNothing) {
    EXPECT_TRUE(served(kAround, {"--readOnly"}) == generated(kAround));
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "world"));
    served(kOrigin);
    const std::string before = info();
    EXPECT_THAT(succeed(source + store + Words{"--readOnly", "-s", "4"}, kAround + "save\n"),
                testing::EndsWith("saved\n"));
    EXPECT_EQ(info(), before);
}

TEST_F(Serving, MendsADamagedRecord) {
    for (const std::string& request : {kOrigin, requestsFor({{0, 0, 64}})}) {
        std::filesystem::remove_all(folder.path() / "world");
        const Replies expected = served(request);
        damageRecord(kFirstRegion);
        const Outcome outcome = run(source + store, request);
        EXPECT_EQ(outcome.status, 0);
        EXPECT_THAT(outcome.err, AllOf(HasSubstr("warning"), HasSubstr("chunk (0, 0, ")));
        EXPECT_TRUE(parseReplies(outcome.out) == expected);
        succeed({"store", "verify", "world"});
    }
}

TEST_F(Serving, LeavesADamagedIndexOrManifestAlone) {
    const Replies expected = served(kAround);
    const std::string rubbish(9000, 'x');
    folder.write(kFirstRegion, rubbish);
    Outcome outcome = run(source + store, kAround);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(occurrences(outcome.err, "r.0.0.0.synr"), 1) << outcome.err;
    EXPECT_TRUE(parseReplies(outcome.out) == expected);
    EXPECT_THAT(run(source + store + Words{"--errorReplies"}, kOrigin + "save\n").out,
                HasSubstr("error 2 cannot save"));
    EXPECT_EQ(contents(kFirstRegion), rubbish);

    folder.write("world/manifest", rubbish);
    outcome = run(source + store, kOrigin);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr("world/manifest"));
    EXPECT_EQ(contents("world/manifest"), rubbish);
}

TEST_F(Serving, SavedFollowsEveryEarlierReplyAndSurvivesAKill) {
    const std::vector<Int3> chunks = chunksIn({-96, -96, -16}, {96, 96, 0});
    {
        const Process server(woglacCommand(source + store + Words{"-t", "4"}), folder.path());
        server.write("save\r\n" + requestsFor(chunks) + " save\n");
        std::size_t replies = 0;
        for (int saves = 0; saves < 2;) {
            const std::string line = server.readLine();
            ASSERT_NE(line, "");
            line == "saved" ? ++saves : replies += server.read(8192).size() / 8192;
        }
        EXPECT_EQ(replies, chunks.size());
        EXPECT_THAT(run(source + store).err, HasSubstr("in use"));
    }
    EXPECT_TRUE(stored(requestsFor(chunks)) == generated(requestsFor(chunks)));
}

TEST_F(Serving, AClientMaySendAllItsSavesBeforeItReads) {
    std::string requests;
    for (const Int3& chunk : chunksIn({0, 0, 0}, {1008, 1008, 0}))
        requests += requestsFor({chunk}) + "save\n";
    EXPECT_EQ(occurrences(succeed(source + store, requests), "saved\n"), 4096);
}

TEST_F(Serving, SaveIsABadRequestWithoutAStore) {
    const Outcome outcome = run(source + Words{"--errorReplies"}, "save\n" + kOrigin);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("line 1: there is no store"));
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("error 1 "), HasSubstr("data 0 0 0")));
    const Outcome wordy = run(source + store, "save now\n");
    EXPECT_EQ(wordy.status, 1);
    EXPECT_EQ(wordy.out, "");
}

TEST_F(Serving, SigtermSavesEvenIfTheClientHasStoppedReading) {
    Process server(woglacCommand(source + store), folder.path());
    server.write(kOrigin);
    server.readLine();
    const std::string payload = server.read(8192);
    server.write(requestsFor(chunksIn({0, 0, 0}, {1008, 1008, 0})));
    server.readLine();
    kill(server.id(), SIGTERM);
    siginfo_t ended{};
    ASSERT_EQ(waitid(P_PID, server.id(), &ended, WEXITED | WNOWAIT), 0);
    const Outcome outcome = server.wait();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
    EXPECT_TRUE(stored(kOrigin).begin()->second == payload);
}

TEST_F(Serving, GoesOnWhenTheDiskIsFull) {
    const Replies before = served(kOrigin);
    Process server(onFullDisk(source + store + Words{"--errorReplies"}), folder.path());
    server.write(kBeside + "save\n");
    server.readLine();
    server.read(8192);
    EXPECT_THAT(server.readLine(), AllOf(HasSubstr("error 2 cannot save"), HasSubstr("r.0.0.0.synr")));
    server.write(kAround);
    server.closeInput();
    const Outcome outcome = server.wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("File too large"));
    EXPECT_TRUE(parseReplies(outcome.out) == generated(kAround));
    succeed({"store", "verify", "world"});
    EXPECT_TRUE(stored(kOrigin) == before);

    Process withoutSave(onFullDisk(source + store), folder.path());
    withoutSave.write(kBeside);
    withoutSave.closeInput();
    EXPECT_EQ(withoutSave.wait().status, 1);
}

} // namespace
} // namespace woglac::test
