#include "runtime/protocol/request_queue.h"
#include "tests/support/cases.h"
#include "tests/support/process.h"

#include <gmock/gmock.h>

#include <csignal>
#include <fcntl.h>
#include <sstream>
#include <unistd.h>

namespace woglac::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kIsSanitized = true;
#else
constexpr bool kIsSanitized = false;
#endif

TEST(LineSplitter, JoinsPiecesAndBoundsLongLines) {
    protocol::LineSplitter splitter;
    std::vector<std::string> lines;
    const auto keep = [&](std::string_view line) { lines.emplace_back(line); };
    for (const std::string& piece :
         std::vector<std::string>{"a\nb", "c\n\n", std::string(9000, 'x'), std::string(9000, 'x'), "\nend"})
        splitter.feed(piece, keep, keep);
    splitter.finish(keep);
    EXPECT_THAT(lines, ElementsAre("a", "bc", "", testing::SizeIs(protocol::kMaxLineBytes + 2), "end"));
}

std::vector<protocol::Request> takeAll(protocol::RequestQueue& queue, unsigned worker = 0) {
    std::vector<protocol::Request> taken;
    for (protocol::Batch batch; queue.take(worker, batch, false);)
        taken.insert(taken.end(), batch.requests.begin(), batch.requests.end());
    return taken;
}

TEST(RequestQueue, HandsOutSquaresInOrderOfFirstRequestAndEachInRowsFromThere) {
    using protocol::Request;
    const Request far{{256, 0, 0}, 0}, back{{0, 16, 0}, 0}, top{{32, 0, 16}, 0}, bottom{{32, 0, -16}, 1},
        farther{{272, 0, 0}, 0};
    protocol::RequestQueue squares(1, true), columns(1, false);
    for (protocol::RequestQueue* queue : {&squares, &columns})
        queue->add({{far, back, top, farther, bottom}});
    EXPECT_THAT(takeAll(squares), ElementsAre(far, farther, back, bottom, top));
    EXPECT_THAT(takeAll(columns), ElementsAre(far, back, bottom, top, farther));
}

TEST(RequestQueue, LetsAnIdleWorkerTakeOverHalfASquare) {
    protocol::RequestQueue queue(2, true);
    protocol::Batch all, first, second;
    for (const Int3& chunk : chunksIn({0, 0, 0}, {240, 240, 48}))
        all.requests.push_back({chunk, 0});
    queue.add(all);
    ASSERT_TRUE(queue.take(0, first, false) && queue.take(1, second, false));
    EXPECT_EQ(second.requests.front().origin, (Int3{128, 128, 0}));
    EXPECT_EQ(first.requests.size() + second.requests.size() + takeAll(queue, 1).size(), all.requests.size());
}

class Serving : public testing::Test {
protected:
    std::vector<std::string> flags(std::vector<std::string> more = {}) const {
        more.insert(more.begin(), {"-f", source_, "-m", "block.dirt=10"});
        return more;
    }

    /// The executable, started by a shell script in which it is `"$@"`.
    static std::vector<std::string> inShell(const std::string& script, const std::vector<std::string>& args) {
        std::vector<std::string> command = woglacCommand(args);
        command.insert(command.begin(), {"sh", "-c", script, "sh"});
        return command;
    }

    static std::string chunkOf(u16 block) {
        std::string payload;
        for (int cell = 0; cell < kChunkCells; ++cell)
            payload += {static_cast<char>(block), static_cast<char>(block >> 8)};
        return payload;
    }

    TempFolder folder_;
    std::string source_ = folder_.write("a.woglac", R"(
        export Block resultBlock = worldPos()::z() < 20 + perlin2D(2, #1) * 4 ? block.dirt : block.air;
        export Float noise = randC(#1);
        export Float2 odd = float2(0 / 0, -(0 / 0));
        rule r; export Rule secret = r;)");
};

TEST_F(Serving, AnswersEachRequestBeforeTheNextIsSent) {
    Process server(woglacCommand(flags()));
    for (int round = 0; round < 3; ++round) {
        server.write(" getData\t-1 +17  5 resultBlock Block\r\n\n");
        EXPECT_EQ(server.readLine(), "data -16 16 0 resultBlock 8192");
        EXPECT_EQ(server.read(8192), chunkOf(10));
    }
    server.write("getData 0 0 0 odd Float2");
    server.closeInput();
    const Outcome outcome = server.wait();
    EXPECT_EQ(outcome.out, std::string("data 0 0 0 odd 8\n\0\0\xc0\x7f\0\0\xc0\x7f", 25));
    EXPECT_EQ(outcome.status, 0);
}

TEST_F(Serving, NamesEachBadRequestAndGoesOn) {
    const Outcome outcome = runWoglac(
        flags({"--errorReplies"}),
        "fetch\x1b 1\n\ngetData 0 0\ngetData 0 1.5 0 noise Float\ngetData 0 0 0 nose Float\ngetData 0 0 0 noise Block\n"
        "getData 0 0 0 secret Rule\n" +
            std::string(5000, ' ') + "\ngetData 0 0 0 noise Float\n");
    EXPECT_EQ(outcome.status, 1);
    for (const char* expected :
         {"error 1 unknown command \"fetch\\x1b\"\n", "error 3 too few words", "error 4 the coordinate \"1.5\"",
          "error 5 unknown export \"nose\"", "error 6 'noise' has the type Float", "error 7 'secret' is a Rule",
          "error 8 the line is longer than the limit of 4 KiB", "data 0 0 0 noise 4\n"})
        EXPECT_THAT(outcome.out, HasSubstr(expected));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 7);
}

TEST_F(Serving, ClipsAHugeNameInAMessage) {
    const std::string source =
        folder_.write("huge.woglac", "export Float " + std::string(9 << 20, 'n') + " = 1; export Float a = 1;");
    const Outcome outcome = runWoglac({"-f", source, "--errorReplies"}, "getData 0 0 0 b Float\n");
    EXPECT_EQ(outcome.out, "error 1 unknown export \"b\"; the program exports " + std::string(64, 'n') + "..., a\n");
    EXPECT_EQ(outcome.status, 1);
}

TEST_F(Serving, EndsAtOnceWithoutAnInput) {
    EXPECT_THAT(Process(inShell(R"(exec "$@" <&-)", flags())).wait(), testing::FieldsAre(0, "", "", testing::_));
}

TEST_F(Serving, LeavesAnIgnoredInterruptIgnored) {
    Process server(inShell(R"(trap '' INT; exec "$@")", flags({"--store", folder_.path() / "store"})));
    for (int round = 0; round < 3; ++round) {
        server.write("save\n");
        ASSERT_EQ(server.readLine(), "saved");
        kill(server.id(), SIGINT);
    }
    server.closeInput();
    EXPECT_EQ(server.wait().status, 0);
}

TEST_F(Serving, FollowsALongChainOfVariablesOnASmallStack) {
    std::string chain = "export Float v = a30000; Float a0 = 0;";
    for (int i = 1; i <= 30'000; ++i)
        chain += "Float a" + std::to_string(i) + " = a" + std::to_string(i - 1) + " + 1;\n";
    Process server(inShell(R"(ulimit -s 256; exec "$@")", {"-f", folder_.write("chain.woglac", chain)}));
    server.write("getData 0 0 0 v Float\n");
    server.closeInput();
    EXPECT_EQ(server.wait().out, std::string("data 0 0 0 v 4\n\0\x60\xea\x46", 19));
}

TEST_F(Serving, CopesWithLittleAddressSpace) {
    if (kIsSanitized)
        GTEST_SKIP() << "sanitizers reserve terabytes";
    const std::string requests = requestsFor(chunksIn({0, 0, 16}, {496, 496, 16}));
    const std::string input = folder_.write("requests", requests);
    const Outcome outcome = Process(inShell(R"(ulimit -v 1000000; exec "$@" <)" + input, flags({"-t", "64"}))).wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(parseReplies(outcome.out) == parseReplies(runWoglac(flags(), requests).out));

    const std::string picture = folder_.write("huge.png", "");
    std::filesystem::resize_file(picture, 1000 << 20);
    const std::string source = folder_.write("b.woglac", R"(export Float v = image("huge.png", float2(0));)");
    EXPECT_THAT(Process(inShell(R"(ulimit -v 1000000; exec "$@")", {"-f", source})).wait(),
                testing::FieldsAre(1, "", HasSubstr("out of memory"), testing::_));
}

TEST_F(Serving, ExitsQuietlyWhenTheClientHangsUp) {
    Process server(woglacCommand(flags()));
    server.closeOutput();
    const Outcome outcome = server.wait();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
}

TEST_F(Serving, ReportsAnOutputThatCannotBeWritten) {
    Process server(inShell(R"(exec "$@" > /dev/full)", flags()));
    server.write(requestsFor({{0, 0, 0}}));
    const Outcome outcome = server.wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("No space left on device"));
}

/// A reader such as `tee` may pass the lent pages on to another pipe, and they must not change while they wait there.
TEST_F(Serving, NeverRewritesPagesThatItHasLent) {
    const std::string requests = requestsFor(chunksIn({0, 0, 16}, {1008, 496, 16}));
    const std::string expected = runWoglac(flags({"-t", "1", "--disable=splice"}), requests).out;

    Process server(woglacCommand(flags({"-t", "1"})));
    server.write(requests);
    server.closeInput();
    std::array<int, 2> parking{};
    ASSERT_EQ(pipe(parking.data()), 0);
    const ssize_t parked = splice(server.outputDescriptor(), nullptr, parking[1], nullptr, 32768, 0);
    ASSERT_GT(parked, 0);
    const std::string rest = server.wait().out;
    std::string first(parked, '\0');
    ASSERT_EQ(read(parking[0], first.data(), first.size()), parked);
    std::ranges::for_each(parking, close);
    EXPECT_TRUE(parseReplies(first + rest) == parseReplies(expected));
}

TEST_F(Serving, SendsUniformChunksOfMoreBlocksThanItKeepsPagesFor) {
    std::string chain = "export Block v = ";
    for (int i = 0; i < 300; ++i)
        chain += "worldPos()::z() < " + std::to_string(16 * (i + 1)) + " ? block.b" + std::to_string(1000 + i) + " : ";
    const Replies replies =
        parseReplies(runWoglac({"--autoMapping", "-f", folder_.write("many.woglac", chain + "block.air;")},
                               requestsFor(chunksIn({0, 0, 0}, {0, 0, 16 * 299}), "v"))
                         .out);
    for (int i = 0; i < 300; ++i)
        ASSERT_TRUE(replies.at("0 0 " + std::to_string(16 * i) + " v") == chunkOf(2 + i)) << i;
}

using Flags = Serving;

TEST_F(Flags, ReadSeedsAsDecimalAndKeep32Bits) {
    const auto noiseFor = [&](const char* seed) {
        return runWoglac(flags({"-s", seed}), "getData 0 0 0 noise Float").out;
    };
    EXPECT_EQ(noiseFor("010"), noiseFor("10"));
    EXPECT_EQ(noiseFor("-1"), noiseFor("4294967295"));
    EXPECT_NE(noiseFor("1"), noiseFor("4294967297"));
}

TEST_F(Flags, RefuseWhatIsWrongByName) {
    for (const auto& [more, cause] :
         std::vector<std::pair<std::vector<std::string>, std::string>>{{{"--colour"}, "--colour"},
                                                                       {{"--exportList", "--blockList"}, "only one"},
                                                                       {{"-s", "12abc"}, "12abc"},
                                                                       {{"-t", "-1"}, "threads"},
                                                                       {{"--cacheSize", "1G"}, "MiB"},
                                                                       {{"--cpu", "z80"}, "sse2"},
                                                                       {{"--disable", "all"}, "lazy"},
                                                                       {{"-m", "dirt=3"}, "block.NAME=ID"},
                                                                       {{"-m", "block.a=65536"}, "65535"}}) {
        const Outcome outcome = runWoglac(flags(more));
        EXPECT_EQ(outcome.status, 1) << cause;
        EXPECT_EQ(outcome.out, "");
        EXPECT_THAT(outcome.err, HasSubstr(cause));
    }
    EXPECT_THAT(runWoglac({"-f", source_}).err, HasSubstr("a.woglac:2:81: error: block.dirt has no ID"));
}

TEST_F(Flags, MapBlocksAutomaticallyAroundThoseGiven) {
    const std::string source =
        folder_.write("b.woglac", "export Block v = false ? block.zinc : true ? block.moss : block.clay;");
    EXPECT_EQ(runWoglac({"-f", source, "--blockList"}).out, "block.clay\nblock.moss\nblock.zinc\n");
    const Outcome outcome =
        runWoglac({"-f", source, "--autoMapping", "-m", " block.zinc=9, block.other=3 ,", "-m", "block.zinc=2"},
                  "getData 0 0 0 v Block");
    EXPECT_THAT(outcome.err, HasSubstr("block.clay=4,block.moss=5\n"));
    EXPECT_EQ(outcome.out, std::string("data 0 0 0 v 2\n\5\0", 17));
}

TEST_F(Flags, ListExportsAndEachStageWithoutAMapping) {
    EXPECT_EQ(runWoglac({"-f", source_, "--exportList"}).out,
              "resultBlock: Block\nnoise: Float\nodd: Float2\nsecret: Rule\n");
    for (const auto& [stage, text] : {std::pair{"ir", "perlin2D("},
                                      {"kernel", "kernel \"resultBlock\" solid"},
                                      {"llvm", "define void @resultBlock"},
                                      {"asm", "resultBlock:"}})
        EXPECT_THAT(runWoglac({"-f", source_, "--emit", stage}).out, HasSubstr(text));
}

TEST_F(Flags, ListAllOfALongListingIntoAPipeThatDoesNotBlock) {
    const std::vector<std::string> args{"-f", examplePath("continents"), "--emit", "llvm"};
    std::vector<std::string> command = woglacCommand(args);
    command.insert(command.begin(),
                   {"python3", "-c", "import os, sys; os.set_blocking(1, False); os.execv(sys.argv[1], sys.argv[1:])"});
    const std::string whole = runWoglac(args).out;
    ASSERT_GT(whole.size(), 1 << 17);
    EXPECT_TRUE(Process(command).wait().out == whole);
}

TEST(FunctionList, GivesEachOverloadAsTypesAndNames) {
    std::istringstream lines(runWoglac({"--functionList"}).out);
    int overloads = 0;
    for (std::string line; std::getline(lines, line);) {
        if (line != "```woglac")
            continue;
        for (; std::getline(lines, line) && line != "```"; ++overloads)
            EXPECT_THAT(line, testing::MatchesRegex(R"(\w+ \w+\((\w+ \w+(, )?)*\))"));
    }
    EXPECT_GT(overloads, 100);
}

TEST(Manual, HasTheCurrentFunctionList) {
    EXPECT_TRUE(runWoglac({"--functionList"}).out == readFile(WOGLAC_SOURCE_DIR "/docs/functions.md"))
        << "run: ./dev run --functionList > docs/functions.md";
}

} // namespace
} // namespace woglac::test
