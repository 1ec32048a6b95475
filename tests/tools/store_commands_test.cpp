#include "tests/tools/store_support.h"

#include <nlohmann/json.hpp>

#include <csignal>
#include <fcntl.h>
#include <random>
#include <set>
#include <thread>

namespace woglac::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class StoreCommands : public StoreTest {
protected:
    Words pregen(const std::string& from, const std::string& to, const std::string& path = "world") const {
        return Words{"pregen", "--store", path, "--from", from, "--to", to} + source;
    }

    bool exists(const std::string& name) const { return std::filesystem::exists(folder.path() / name); }

    /// Waits for a running command to have saved something.
    void awaitFile(const std::string& name) const {
        for (int tries = 0; tries < 60'000 && !exists(name); ++tries)
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        ASSERT_TRUE(exists(name));
    }

    u64 chunksIn(const std::string& path) const {
        return nlohmann::json::parse(succeed({"store", "info", "--json", path})).at("chunks");
    }

    static std::string requestsBetween(Int3 first, Int3 last) { return requestsFor(test::chunksIn(first, last)); }
};

TEST_F(StoreCommands, PregenStoresBothCornersAndSkipsWhatExists) {
    const Outcome first = run(pregen("-1,-17,-20", "16,15,0"));
    EXPECT_THAT(first.out, StartsWith("generated 27 chunks and skipped 0"));
    EXPECT_EQ(first.err, "");
    const std::string requests = requestsBetween({-16, -32, -32}, {16, 0, 0});
    EXPECT_TRUE(stored(requests) == generated(requests));
    EXPECT_THAT(succeed(pregen("16,15,0", "-1,-17,-20")), StartsWith("generated 0 chunks and skipped 27"));
    EXPECT_THAT(succeed(pregen("-1,-17,-20", "32,15,0")), StartsWith("generated 9 chunks and skipped 27"));
    EXPECT_THAT(succeed(pregen("0,0,0", "0,0,0") + Words{"-s", "1", "--regenerate", "stale"}),
                StartsWith("generated 1 "));
    EXPECT_THAT(succeed(pregen("2147483647,-2147483648,0", "2147483630,-2147483648,0")), StartsWith("generated 2 "));
}

TEST_F(StoreCommands, InfoDescribesWhatPregenStored) {
    succeed(pregen("0,0,-1", "31,15,0") +
            Words{"--export", "height", "--export", "resultBlock", "--dimension", "end", "-s", "-7"});
    EXPECT_THAT(info(), AllOf(HasSubstr("dimension end: 8 chunks"), HasSubstr("height: Float, 4 chunks in 2 regions"),
                              HasSubstr("blocks 0,0,-16 to 31,15,15"), HasSubstr("seed -7")));
    const auto json = nlohmann::json::parse(succeed({"store", "info", "world", "--json"}));
    EXPECT_EQ(json.at("chunks"), 8);
    EXPECT_EQ(json.at("exports").at(1).at("name"), "resultBlock");
    EXPECT_EQ(json.at("exports").at(1).at("lowestChunk").dump(), "[0,0,-1]");
    EXPECT_EQ(json.at("versions").at(0).at("fingerprint").get<std::string>().size(), 64);
}

TEST_F(StoreCommands, PregenShowsProgressOnATerminalAndStopsOnCtrlC) {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ASSERT_TRUE(terminal >= 0 && unlockpt(terminal) == 0);
    Process job(Words{"sh", "-c", R"(exec "$@" 2>"$0")", ptsname(terminal)} +
                    woglacCommand(pregen("0,0,0", "999999,999999,15")),
                folder.path());
    std::string shown;
    for (char next = 0; !shown.ends_with(" left") && read(terminal, &next, 1) == 1;)
        shown += next;
    EXPECT_THAT(shown, AllOf(HasSubstr("of 3906250000 chunks (0%)"), HasSubstr(" left")));
    kill(job.id(), SIGINT);
    const Outcome outcome = job.wait();
    close(terminal);
    EXPECT_EQ(outcome.status, 128 + SIGINT);
    EXPECT_THAT(outcome.out, StartsWith(fmt::format("generated {} chunks", chunksIn("world"))));
    succeed({"store", "verify", "world"});
}

TEST_F(StoreCommands, PregenFailsOnAFullDiskOrADamagedRegion) {
    const Outcome full = Process(onFullDisk(pregen("0,0,0", "999999,999999,15")), folder.path()).wait();
    EXPECT_EQ(full.status, 1);
    EXPECT_THAT(full.err, HasSubstr("the disk failed"));

    folder.write(kFirstRegion, "rubbish");
    const Outcome damaged = run(pregen("-1,0,0", "16,0,0"));
    EXPECT_EQ(damaged.status, 1);
    EXPECT_THAT(damaged.out, StartsWith("generated 1 "));
    EXPECT_THAT(damaged.err, HasSubstr("2 chunks in damaged regions"));
}

TEST_F(StoreCommands, ShardsRunByGnuParallelMergeToASingleRun) {
    const std::string from = "-20,-40,-17", to = "270,20,20";
    succeed(pregen(from, to, "whole"));
    const Words shards{"0", "1", "2", "3", "4"};
    const Words command =
        Words{"env", "PARALLEL_HOME=" + folder.path().string(), "parallel", "--will-cite", "--quote", "-j2"} +
        woglacCommand(pregen(from, to, "shard{}")) + Words{"--shard", "{}/5", ":::"} + shards;
    Process parallel(command, folder.path());
    parallel.closeInput();
    const Outcome outcome = parallel.wait();
    ASSERT_EQ(outcome.status, 0) << outcome.err;

    Words merge{"store", "merge", "world"};
    std::set<std::string> regions;
    for (const std::string& shard : shards) {
        merge.push_back("shard" + shard);
        for (const auto& file :
             std::filesystem::directory_iterator(folder.path() / merge.back() / "overworld/resultBlock.Block"))
            EXPECT_TRUE(regions.insert(file.path().filename()).second) << file.path();
    }
    EXPECT_EQ(succeed(merge), "copied 380 chunks and skipped 0\n");
    EXPECT_EQ(info(), info("whole"));
    const std::string requests = requestsBetween({-32, -48, -32}, {256, 16, 16});
    EXPECT_TRUE(stored(requests) == generated(requests));
    EXPECT_THAT(succeed(pregen("0,0,0", "0,0,0", "spare") + Words{"--shard", "0/2"}), StartsWith("generated 0 "));
}

TEST_F(StoreCommands, MergeReconcilesVersions) {
    const Words other{"-s", "2", "-m", "block.stone=99"};
    succeed(pregen("0,0,0", "16,0,0", "a"));
    succeed(pregen("16,0,0", "32,0,0", "b") + other);
    const Outcome outcome = run({"store", "merge", "world", "a", "b"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("disagree on 1 chunk;"));
    const std::string ofA = requestsBetween({0, 0, 0}, {16, 0, 0}), ofB = requestsFor({{32, 0, 0}});
    EXPECT_TRUE(stored(ofA) == generated(ofA));
    EXPECT_TRUE(stored(ofB) == generated(ofB, {"-s", "2"}));
}

TEST_F(StoreCommands, VerifyNamesEachDamagedChunk) {
    succeed(pregen("-16,0,0", "16,0,0"));
    EXPECT_EQ(succeed({"store", "verify", "world"}), "checked 3 chunks in 2 regions\n");
    damageRecord(kFirstRegion);
    damageRecord("world/overworld/resultBlock.Block/r.-1.0.0.synr");
    const Outcome outcome = run({"store", "verify", "world"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("chunk (-1, 0, 0)"), HasSubstr("r.0.0.0.synr: chunk (")));
    EXPECT_EQ(occurrences(outcome.out, "damaged: "), 2);
}

TEST_F(StoreCommands, CompactRecompressesAndKeepsTheChunks) {
    succeed(pregen("0,0,0", "127,127,15") + Words{"--compression", "none"});
    const std::size_t before = contents(kFirstRegion).size();
    succeed({"store", "compact", "world", "--compression", "best"});
    EXPECT_LT(contents(kFirstRegion).size(), before);
    const std::string requests = requestsBetween({0, 0, 0}, {112, 112, 0});
    EXPECT_TRUE(stored(requests) == generated(requests));
}

TEST_F(StoreCommands, PileFilesCarryAWorldInEveryForm) {
    succeed(pregen("-16,0,-32", "16,16,16"));
    const std::string requests = requestsBetween({-16, 0, -32}, {16, 16, 16});
    const Replies expected = generated(requests);
    std::set<std::string> files;
    for (const Words& form :
         {Words{}, Words{"--layout", "legacy"}, Words{"--streaming"}, Words{"--compression", "none"}}) {
        const std::string copy = fmt::format("copy{}", files.size());
        EXPECT_THAT(succeed(Words{"store", "export-pile", "world", "overworld.pile"} + form),
                    StartsWith("exported 24 chunks"));
        EXPECT_TRUE(files.insert(contents("overworld.pile")).second);
        succeed({"store", "import-pile", copy, "overworld.pile"});
        EXPECT_TRUE(stored(requests, copy) == expected);
    }
    EXPECT_EQ(run({"store", "import-pile", "wrong", "overworld.pile", "--layout", "legacy"}).status, 1);
}

TEST_F(StoreCommands, PileOptionsChooseTheDimensionHeightsAndNames) {
    succeed(pregen("0,0,-16", "0,0,0") + Words{"--dimension", "nether"});
    const Words exporting{"store", "export-pile", "world", "nether.pile", "--compression", "none"};
    EXPECT_EQ(run(exporting).status, 1);
    EXPECT_FALSE(exists("nether.pile"));
    folder.write("names.txt", "\xef\xbb\xbf# UID name\r\nblock.stone minecraft:netherrack\r\n");
    EXPECT_THAT(succeed(exporting + Words{"--sections", "-1,-1", "--names", "names.txt"}), HasSubstr("left out 1"));
    EXPECT_THAT(contents("nether.pile"), AllOf(HasSubstr("minecraft:netherrack"), Not(HasSubstr("minecraft:stone"))));
    succeed({"store", "import-pile", "copy", "nether.pile", "--names", "names.txt", "--dimension", "deep"});
    const std::string request = requestsFor({{0, 0, -16}});
    EXPECT_TRUE(stored(request, "copy", {"--dimension", "deep"}) == generated(request));
}

TEST_F(StoreCommands, APileExportListsItsGuessesAndATablesMisspellings) {
    succeed(pregen("0,0,-16", "0,0,0"));
    folder.write("names.txt", "block.stoen, minecraft:granite # rock\n");
    const Words exporting{"store", "export-pile", "world", "out.pile", "--names", "names.txt"};
    EXPECT_THAT(run(exporting).err,
                AllOf(HasSubstr("did you mean 'stone'?"), testing::ContainsRegex("block.stone +minecraft:stone")));
    folder.write("names.txt", "block.stone, minecraft:granite # rock\n");
    EXPECT_THAT(run(exporting).err, Not(HasSubstr("minecraft:stone\n")));
}

TEST_F(StoreCommands, ABadImportMakesNoStore) {
    folder.write("text.pile", "Pile of words");
    EXPECT_EQ(run({"store", "import-pile", "new", "text.pile"}).status, 1);
    EXPECT_FALSE(exists("new"));
}

TEST_F(StoreCommands, RefusesBadUse) {
    succeed(pregen("0,0,0", "0,0,0", "real"));
    folder.write("text.pile", "This is no world.");
    const Words small = pregen("0,0,0", "1,1,1");
    const std::vector<std::pair<Words, std::string>> mistakes{
        {source + Words{"--readOnly"}, "--readOnly needs --store"},
        {source + Words{"--store", ""}, "--store"},
        {source + Words{"--store", "text.pile"}, "text.pile"},
        {source + store + Words{"--dimension", "../up"}, "cannot name a dimension"},
        {source + store + Words{"--compression", "9"}, "none|fast|default|best"},
        {source + store + Words{"--regenerate", "some"}, "none|stale|all"},
        {Words{"pregen", "--from", "0,0,0", "--to", "0,0,0"} + source, "--store is required"},
        {pregen("0,0", "1,1,1"), "--from"},
        {pregen("-2000000000,-2000000000,0", "2000000000,2000000000,0"), "limit of 2^40"},
        {small + Words{"--shard", "2/2"}, "--shard"},
        {small + Words{"--shard", "1"}, "--shard"},
        {small + Words{"--export", "depth"}, "does not export \"depth\""},
        {{"store"}, "subcommand"},
        {{"store", "info", "world"}, "no such store"},
        {{"store", "verify", "world"}, "no such store"},
        {{"store", "compact", "world"}, "no such store"},
        {{"store", "merge", "world", "real", "absent"}, "absent: there is no such store"},
        {{"store", "merge", "real", "./real"}, "into itself"},
        {{"store", "import-pile", "world", "absent.pile"}, "absent.pile"},
        {{"store", "import-pile", "real", "text.pile"}, "text.pile"},
        {{"store", "export-pile", "real", "text.pile", "--export", "height"}, "no Block export 'height'"},
        {{"store", "export-pile", "real", "text.pile", "--sections", "3,1"}, "--sections"}};
    for (const auto& [args, message] : mistakes) {
        const Outcome outcome = run(args);
        EXPECT_EQ(outcome.status, 1) << message;
        EXPECT_EQ(outcome.out, "") << message;
        EXPECT_THAT(outcome.err, HasSubstr(message));
        EXPECT_FALSE(exists("world")) << message;
    }
    EXPECT_EQ(contents("text.pile"), "This is no world.");
}

/// Serving and pregeneration take turns to be killed, `WOGLAC_KILLS` times in all. Both go over regions that hold
/// acknowledged chunks, and replace chunks in them, so that commits reuse freed space.
TEST_F(StoreCommands, KillsLeaveStoresThatVerifyAndKeepWhatWasAcknowledged) {
    constexpr int kKillsPerStore = 10;
    const char* wanted = std::getenv("WOGLAC_KILLS");
    std::mt19937 random(1);
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const Words replacing{"--regenerate", "all", "--backend", "interpreter"};
    std::string acknowledged;
    for (int round = 0; round < (wanted ? std::stoi(wanted) : 6); ++round) {
        SCOPED_TRACE(round);
        if (round % kKillsPerStore == 0) {
            std::filesystem::remove_all(folder.path() / "world");
            acknowledged.clear();
        }
        if (round % 2 == 0) {
            Process server(woglacCommand(source + store + replacing), folder.path());
            const auto ask = [&] {
                std::vector<Int3> chunks(24);
                for (Int3& chunk : chunks)
                    chunk = {below(32) * 16, below(32) * 16, below(4) * 16 - 32};
                server.write(requestsFor(chunks) + "save\n");
                for (std::size_t i = 0; i < chunks.size(); ++i)
                    EXPECT_EQ(server.read(server.readLine().starts_with("data ") ? 8192 : 0).size(), 8192);
                return requestsFor(chunks);
            };
            // The last save begins as its replies are read, and the kill falls within as long as the one before took.
            std::chrono::steady_clock::duration lastSave{};
            for (int saves = 1 + below(3); saves > 0; --saves) {
                acknowledged += ask();
                const auto start = std::chrono::steady_clock::now();
                ASSERT_EQ(server.readLine(), "saved");
                lastSave = std::chrono::steady_clock::now() - start;
            }
            ask();
            std::this_thread::sleep_for(lastSave * below(100) / 100);
        } else {
            // Uncompressed floats fill the saver's backlog at once, so it is writing nearly all the time.
            const Words flags{"--export",      "resultBlock", "--export",     "height",
                              "--compression", "none",        "--regenerate", "all"};
            std::filesystem::remove_all(folder.path() / "world/overworld/height.Float");
            const Process job(woglacCommand(pregen("0,0,-32", "511,999999,31") + flags), folder.path());
            awaitFile("world/overworld/height.Float");
            std::this_thread::sleep_for(std::chrono::microseconds(below(40'000)));
        }
        succeed({"store", "verify", "world"});
        ASSERT_TRUE(stored(acknowledged) == generated(acknowledged));
    }
}

} // namespace
} // namespace woglac::test
