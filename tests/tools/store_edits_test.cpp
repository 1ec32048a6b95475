// Edits on the pipe, and the commands that choose chunks by area.

#include "tests/tools/store_support.h"

#include <nlohmann/json.hpp>

#include <set>

namespace woglac::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string kOrigin = requestsFor({{0, 0, 0}});

/// A chunk of two IDs by turns. With 10, its bytes include line feeds.
std::string striped(char first, char second) {
    std::string payload;
    while (payload.size() < 8192)
        payload += {first, '\0', second, '\0'};
    return payload;
}

std::string setData(i32 x, const std::string& payload) {
    return fmt::format("setData {} 0 0 resultBlock Block {}\n{}", x, payload.size(), payload);
}

class Editing : public StoreTest {
protected:
    std::string origin(const Words& flags = {}) const { return served(kOrigin, flags).begin()->second; }
};

TEST_F(Editing, ALaterRequestSeesAnEditAndSavedCoversIt) {
    {
        const Process server(woglacCommand(source + store), folder.path());
        server.write(setData(5, striped(10, 12)) + kOrigin + "save\n");
        EXPECT_EQ(server.readLine(), "data 0 0 0 resultBlock 8192");
        EXPECT_EQ(server.read(8192), striped(10, 12));
        EXPECT_EQ(server.readLine(), "saved");
    }
    EXPECT_EQ(origin({"--regenerate", "all", "-s", "3"}), striped(10, 12));
    EXPECT_EQ(origin({"-m", "block.stone=70,block.gold=71"}), striped(70, 71));
    EXPECT_THAT(info(), HasSubstr("overworld: 1 chunk (1 edited)"));
    EXPECT_EQ(nlohmann::json::parse(succeed({"store", "info", "--json", "world"})).at("editedChunks"), 1);
}

TEST_F(Editing, OneRecordFillsTheChunk) {
    served(setData(0, {12, 0}));
    EXPECT_EQ(origin(), striped(12, 12));
}

TEST_F(Editing, ABadEditIsRefusedAndItsPayloadSkipped) {
    const std::string payload = striped(10, 12);
    const std::vector<std::tuple<Words, std::string, std::string>> mistakes{
        {{}, setData(0, payload), "there is no store"},
        {store + Words{"--readOnly"}, setData(0, payload), "read-only"},
        {store, setData(0, payload + "ab"), "takes 8192 bytes, not 8194"},
        {store, "setData 0 0 0 nose Block 8192\n" + payload, "unknown export"},
        {store, "setData 0 0 0 height Block 8192\n" + payload, "has the type Float"},
        {store, "setData 0 0.5 0 resultBlock Block 8192\n" + payload, "coordinate"},
        {store, "setData 0 0 0 resultBlock Block many\n", "not a number of bytes"}};
    for (const auto& [flags, request, message] : mistakes) {
        const Outcome outcome = run(source + flags, request + kOrigin);
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, AllOf(HasSubstr("line 1: "), HasSubstr(message)));
        EXPECT_EQ(occurrences(outcome.err, "\n"), 1) << outcome.err;
        EXPECT_TRUE(parseReplies(outcome.out) == generated(kOrigin)) << message;
    }
    EXPECT_THAT(run(source + store, setData(0, payload).substr(0, 100)).err, HasSubstr("the input ends after"));
    EXPECT_THAT(info(), Not(HasSubstr("edited")));
}

TEST_F(Editing, ADamagedEditIsNotWrittenOver) {
    served(setData(0, striped(10, 12)));
    damageRecord(kFirstRegion);
    const std::string before = contents(kFirstRegion);
    const Outcome outcome = run(source + store, kOrigin);
    EXPECT_THAT(outcome.err, HasSubstr("stands in for this edit"));
    EXPECT_TRUE(parseReplies(outcome.out) == generated(kOrigin));
    EXPECT_EQ(contents(kFirstRegion), before);
}

TEST_F(Editing, PregenAndMergeLeaveAnEditAlone) {
    served(setData(0, striped(10, 12)));
    const Words pregen = Words{"pregen", "--from", "0,0,0", "--to", "16,0,0", "--regenerate", "all"} + source;
    EXPECT_THAT(succeed(pregen + store), StartsWith("generated 1 chunk and skipped 1"));
    succeed(pregen + Words{"--store", "plain"});
    EXPECT_THAT(succeed({"store", "merge", "plain", "world"}), HasSubstr("1 gave way to edits"));
    EXPECT_EQ(stored(kOrigin, "plain").begin()->second, striped(10, 12));
}

class Areas : public StoreTest {
protected:
    Words disc(const std::string& radius, const std::string& path = "world") const {
        return Words{"pregen", "--store", path, "--around", "-7,250", "--radius", radius, "--heights", "0,15"} + source;
    }

    /// The columns that have a block within the radius of the same centre.
    static std::vector<Int3> columnsWithin(i32 radius) {
        std::set<Int3> columns;
        for (i32 x = -radius; x <= radius; ++x)
            for (i32 y = -radius; y <= radius; ++y)
                if (x * x + y * y <= radius * radius)
                    columns.insert({(x - 7) & -16, (y + 250) & -16, 0});
        return {columns.begin(), columns.end()};
    }

    void expectExactly(const std::vector<Int3>& chunks) const {
        EXPECT_THAT(info(), HasSubstr(fmt::format("overworld: {} chunks", chunks.size())));
        EXPECT_TRUE(stored(requestsFor(chunks)) == generated(requestsFor(chunks)));
    }
};

TEST_F(Areas, ADiscHasTheColumnsThatItTouches) {
    succeed(disc("100"));
    expectExactly(columnsWithin(100));
    EXPECT_THAT(succeed({"pregen", "--store", "tall", "--around", "0,0", "--radius", "0", "-f", "world.woglac",
                         "--autoMapping"}),
                StartsWith("generated 24 chunks"));
}

TEST_F(Areas, TheShardsOfADiscCoverItOnce) {
    for (const char* shard : {"0/3", "1/3", "2/3"})
        EXPECT_THAT(succeed(disc("300") + Words{"--shard", shard}), HasSubstr("and skipped 0"));
    expectExactly(columnsWithin(300));
}

TEST_F(Areas, TrimKeepsAnAreaAndEdits) {
    succeed(disc("100"));
    served(setData(9000, striped(10, 12)));
    const std::size_t all = columnsWithin(100).size(), near = columnsWithin(40).size();
    const Words trim{"store", "trim", "world", "--around", "-7,250", "--radius", "40"};
    const std::string before = info();
    EXPECT_THAT(succeed(trim + Words{"--dryRun"}), StartsWith(fmt::format("would drop {} chunks", all - near)));
    EXPECT_EQ(info(), before);
    EXPECT_THAT(succeed(trim), HasSubstr(fmt::format("kept {}\n1 of those lie outside", near + 1)));
    EXPECT_THAT(succeed(trim + Words{"--dropEdits"}), StartsWith("dropped 1 chunk of overworld (1 edited"));
    expectExactly(columnsWithin(40));
    succeed({"store", "trim", "world", "--from", "-16,240", "--to", "0,240"});
    expectExactly({{-16, 240, 0}, {0, 240, 0}});
}

TEST_F(Areas, TrimDropsWhatIsStale) {
    served(requestsFor({{32, 0, 0}}), {"-s", "1"});
    served(requestsFor({{0, 0, 0}, {16, 0, 0}}));
    EXPECT_EQ(succeed(Words{"store", "trim", "world", "--stale"} + source),
              "dropped 1 chunk of overworld and kept 2\n");
    expectExactly({{0, 0, 0}, {16, 0, 0}});
}

TEST_F(Areas, RefuseBadUse) {
    succeed(disc("0"));
    const std::string before = info();
    const Words trim{"store", "trim", "world"};
    const std::vector<std::pair<Words, std::string>> mistakes{
        {trim, "say what to drop"},
        {trim + Words{"--stale"}, "--stale goes with"},
        {trim + Words{"--around", "0,0"}, "go together"},
        {trim + Words{"--around", "0,0", "--radius", "1", "--dimension", "ned"}, "only overworld"},
        {Words{"store", "trim", "typo", "--around", "0,0", "--radius", "1"}, "no such store"},
        {Words{"pregen"} + store + source, "name an area"},
        {disc("100001"), "--radius"},
        {source + Words{"--store=", "--readOnly"}, "--store"},
        {source + Words{"-s", "1", "--seedText", "x"}, "either --seed or --seedText"}};
    for (const auto& [args, message] : mistakes) {
        const Outcome outcome = run(args);
        EXPECT_EQ(outcome.status, 1) << message;
        EXPECT_THAT(outcome.err, HasSubstr(message));
    }
    EXPECT_EQ(info(), before);
    EXPECT_FALSE(exists(folder.path() / "--readOnly"));
}

TEST_F(Areas, ANameInBracketsIsTakenAsTyped) {
    succeed(disc("0", "[old]"));
    succeed(disc("100", "old"));
    EXPECT_EQ(succeed({"store", "merge", "world", "[old]"}), "copied 1 chunk and skipped 0\n");
}

TEST_F(Areas, AnyTextIsASeed) {
    EXPECT_TRUE(generated(kOrigin, {"--seedText", "abc"}) == generated(kOrigin, {"-s", "-1527000031757436742"}));
    EXPECT_TRUE(generated(kOrigin, {"--seedText", "12"}) == generated(kOrigin, {"-s", "12"}));
}

} // namespace
} // namespace woglac::test
