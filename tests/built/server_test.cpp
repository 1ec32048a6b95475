// A standalone server's flags, protocol and store.

#include "tests/built/support.h"

#include <csignal>
#include <random>

namespace woglac::test {
namespace {

using namespace testing;

constexpr const char* kSource = R"(
    input Float sea = 2;
    export Float height = perlin2D(~2, #1) * 12;
    Float z = worldPos()::z();
    component Post {
        node (0, 0, 0) foot;
        block (0, 0, 0) (1, 0, 3) = block.log[axis=x];
    }
    rule Posts { rule -> Post::foot; }
    Block posts = spawn2D(Posts, ~1, #2, height, rand2D(#3) < 0.02);
    Block land = posts ?: (z < height ? block.stone : z < sea ? block.water : block.air);
    export Block resultBlock = land == block.log[axis=y] ? block.gold : land;
)";

class BuiltServer : public Test {
protected:
    static void SetUpTestSuite() {
        sources = std::make_unique<TempFolder>();
        flags = {"-f", sources->write("world.woglac", kSource), "--set", "sea=4"};
        server = std::make_unique<Standalone>(testedSystem());
        server->add(flags);
        server->link();
    }

    Outcome built(const Words& args, std::string_view input = "") const {
        return runCommand(server->command(args), input, folder.path());
    }
    Outcome compiled(const Words& args, std::string_view input = "") const {
        return runWoglac(flags + args, input, folder.path());
    }

    /// An edit that does not compress, and so soon has its region written anew.
    std::string noise() {
        std::string bytes(kChunkCells * sizeof(u16), '\0');
        for (std::size_t at = 0; at < bytes.size(); at += sizeof(u16))
            bytes[at] = static_cast<char>(random() % 4);
        return bytes;
    }
    static std::string edit(int x, const std::string& blocks) {
        return fmt::format("setData {} 0 0 resultBlock Block {}\n{}", x, blocks.size(), blocks);
    }

    static inline std::unique_ptr<TempFolder> sources;
    static inline std::unique_ptr<Standalone> server;
    static inline Words flags;

    TempFolder folder;
    std::mt19937 random{1};
    const std::string storeName = "世界 мир/é";
    const Words store{"--autoMapping", "--store", storeName};
    const std::string someChunks = requestsFor(chunksIn({-16, -16, -16}, {16, 16, 0}));
};

TEST_F(BuiltServer, TakesItsSeedAndMappingWhenItStarts) {
    std::set<Replies> worlds;
    for (const Words& given : {Words{"--autoMapping"},
                               {"--autoMapping", "-s", "-9000000000"},
                               {"--autoMapping", "--seedText", "Šumava ⛰"},
                               {"-m", "block.log=7,block.stone=65535,block.water=0,block.gold=300"},
                               {"-m", "block.log=1,block.stone=5,block.water=5,block.gold=6"}}) {
        const Replies replies = parseReplies(built(given, someChunks).out);
        EXPECT_TRUE(replies == parseReplies(compiled(given, someChunks).out)) << given.back();
        EXPECT_TRUE(worlds.insert(replies).second) << given.back();
    }
}

TEST_F(BuiltServer, AnswersEveryKindOfRequest) {
    const Words args{"--autoMapping", "--errorReplies", "--compactReplies"};
    for (const char* request :
         {"getInfo\r\n", "getSurface 0 0 resultBlock -64 64 step=2\n", "getStructures 0 0 40 40 resultBlock\n",
          "getData 0 0 900 resultBlock Block", "getData \x1a 0 0 height Float\n"}) {
        const std::string expected = compiled(args, request).out;
        EXPECT_GT(expected.size(), 20) << request;
        EXPECT_EQ(expected.starts_with("error"), std::string_view(request).find('\x1a') != std::string_view::npos)
            << expected;
        EXPECT_TRUE(built(args, request).out == expected) << request;
    }
    for (const char* list : {"--exportList", "--blockList"})
        EXPECT_EQ(built({list}).out, compiled({list}).out);
}

TEST_F(BuiltServer, TakesTheFlagsThatItWasBuiltWithAndObjectsToOthers) {
    const Words mapping{"-m", "block.log=2,block.stone=3,block.water=4,block.gold=5"};
    EXPECT_EQ(built(mapping + flags + Words{"-d", "nowhere", "-t", "2", "--codeCache=off"}).err, "");
    EXPECT_THAT(built(mapping + Words{"-f", "other.woglac"}).err,
                HasSubstr("'other.woglac' is ignored: this world was built from world.woglac"));
    for (const auto& [args, message] : {std::pair{mapping + Words{"--set", "sea=5"}, "the input 'sea' cannot be set"},
                                        {Words(), "error: block.stone has no ID"},
                                        {{"--functionList"}, "needs the compiler"}}) {
        const Outcome outcome = built(args);
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr(message));
    }
}

TEST_F(BuiltServer, EndsWhenItsReaderGoesAway) {
    Process running(server->command({"--autoMapping"}));
    running.closeOutput();
    running.write(someChunks);
    EXPECT_EQ(running.wait().status, 0);
}

TEST_F(BuiltServer, SharesAStoreWithTheCompiler) {
    const std::string first = noise(), second = noise();
    ASSERT_EQ(built(store, someChunks + edit(64, first)).status, 0);
    ASSERT_EQ(compiled(store, edit(80, second)).status, 0);
    EXPECT_EQ(runWoglac({"store", "verify", storeName}, "", folder.path()).status, 0);
    EXPECT_THAT(
        runWoglac(Words{"store", "trim", storeName, "--stale", "--dryRun", "--autoMapping"} + flags, "", folder.path())
            .out,
        HasSubstr("would drop 0 chunks"));

    Replies expected = parseReplies(compiled({"--autoMapping"}, someChunks).out);
    expected["64 0 0 resultBlock"] = first;
    expected["80 0 0 resultBlock"] = second;
    // With another seed, whatever is not stored would differ.
    const Words reading = store + Words{"--readOnly", "-s", "1"};
    const std::string requests = someChunks + requestsFor({{64, 0, 0}, {80, 0, 0}});
    EXPECT_TRUE(parseReplies(built(reading, requests).out) == expected);
    EXPECT_TRUE(parseReplies(compiled(reading, requests).out) == expected);
}

TEST_F(BuiltServer, LocksItsStoreAndKeepsWhatWasSavedWhenItIsKilled) {
    Process running(server->command(store), folder.path());
    const std::filesystem::path layer = folder.path() / storeName / "overworld/resultBlock.Block";
    Replies expected;
    std::set<std::uintmax_t> sizes;
    bool hasShrunk = false;
    for (int round = 0; round < 40; ++round) {
        for (int x = 0; x < (round == 20 ? 256 : 64); x += kChunkSide)
            running.write(edit(x, expected[fmt::format("{} 0 0 resultBlock", x)] = noise()));
        running.write("save\n");
        ASSERT_EQ(running.readLine(), "saved");
        const std::uintmax_t size = file_size(layer / "r.0.0.0.synr");
        hasShrunk |= !sizes.empty() && size < *sizes.rbegin();
        sizes.insert(size);
    }
    EXPECT_TRUE(hasShrunk) << "the open region was never replaced";
    EXPECT_THAT(built(store).err, HasSubstr("already in use"));

    kill(running.id(), SIGKILL);
    running.wait();
    const Outcome after = built(store, requestsFor(chunksIn({0, 0, 0}, {240, 0, 0})));
    EXPECT_TRUE(parseReplies(after.out) == expected) << after.err;
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(layer), {}), 1);
}

TEST_F(BuiltServer, SavesWhenItIsInterrupted) {
    Process running(server->command(store), folder.path());
    const std::string blocks = noise();
    running.write(edit(0, blocks) + requestsFor({{0, 0, 0}}));
    running.readLine();
    EXPECT_TRUE(running.read(blocks.size()) == blocks);
    kill(running.id(), SIGINT);
    EXPECT_EQ(running.wait().status, 0);
    EXPECT_TRUE(parseReplies(compiled(store, requestsFor({{0, 0, 0}})).out).at("0 0 0 resultBlock") == blocks);
}

TEST_F(BuiltServer, NeverMixesUpExportsThatDifferInTheirCapitals) {
    Standalone twins(testedSystem());
    twins.add({"-f", folder.write("twins.woglac", "export Float height = 1; export Float Height = 2;")});
    twins.link();
    const std::string requests = "getData 0 0 0 height Float\ngetData 0 0 0 Height Float\n";
    const Outcome outcome = runCommand(twins.command(store), requests, folder.path());
    if (testedSystem() == "windows-x64")
        EXPECT_THAT(outcome.err, HasSubstr("differ only in their capitals"));
    else
        EXPECT_EQ(parseReplies(runCommand(twins.command(store), requests, folder.path()).out),
                  parseReplies(runCommand(twins.command({}), requests).out));
}

} // namespace
} // namespace woglac::test
