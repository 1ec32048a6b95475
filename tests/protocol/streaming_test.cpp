#include "runtime/protocol/request_queue.h"
#include "tests/support/cases.h"
#include "tests/support/process.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <random>
#include <sstream>

namespace woglac::test {
namespace {

using Json = nlohmann::json;
using protocol::Request;
using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
std::vector<T> recordsOf(std::string_view payload) {
    std::vector<T> records(payload.size() / sizeof(T));
    std::memcpy(records.data(), payload.data(), payload.size());
    return records;
}

struct Reply {
    std::string header, payload;
};

Reply nextReply(const Process& server) {
    const std::map<std::string, std::size_t> sizeAt{{"info", 1}, {"surface", 4}, {"data", 5}, {"structures", 6}};
    const std::string header = server.readLine();
    std::istringstream stream(header);
    const std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
    const auto found = sizeAt.find(words.at(0));
    return {header, found == sizeAt.end() ? "" : server.read(std::stoul(words.at(found->second)))};
}

class Streaming : public testing::Test {
protected:
    std::vector<std::string> flags(std::vector<std::string> more = {}) const {
        more.insert(more.begin(),
                    {"-f", source_, "-s", "-5", "-m", "block.dirt=10", "--autoMapping", "--errorReplies"});
        return more;
    }

    Reply ask(const std::string& line, std::vector<std::string> more = {}) const {
        const Process server(woglacCommand(flags(std::move(more))));
        server.write(line + "\n");
        return nextReply(server);
    }

    TempFolder folder_;
    std::string source_ = folder_.write("a.woglac", R"(
        input Float level = 0.1; input Float2 wind = float2(1, -2); input Bool wet = true;
        namespace soil { input Block top = block.dirt; }
        biome plain {} biome marsh {}
        component hut {
            node (0, 0, 0) (y-) door { pragma marker; }
            node (1, 2, 3) loot { pragma marker; }
            node (0, 4, 0) (y+) unmarked;
            block (-1, 0, 0) (1, 4, 2) = block.wood;
        }
        component yard { node (0, 0, 0) middle; node (5, 0, 0) (x+) -> Hut; }
        rule Hut { rule -> hut::door; }
        rule Farm { rule -> yard::middle; }
        rule Nothing { condition false; rule -> yard::middle; }
        Bool isSite = floorMod(worldPos2D(), 100) == float2(20, 30);
        Block farms = spawn2D(Farm, 1, #1, 50, isSite) ?: spawn2D(Nothing, 1, #1, 0, isSite);
        export Block resultBlock = farms ?: worldPos()::z() <= floor(worldPos()::x() / 8) ? soil.top : block.air;
        export Block flat = worldPos2D()::x() < 4 ? block.dirt : block.undefined;
        export Float3 place = worldPos();
        export Float ofColumn = minPC(worldPos2D()::x());
        export Float one = 1;
        export Rule secret = Hut;)");
};

TEST_F(Streaming, GivesCoarseRecordsFromARoundedCorner) {
    const Reply reply = ask("getData -1 200 70 place Float3 bare step=4");
    EXPECT_EQ(reply.header, "data -64 192 64 place 49152 step=4 bare");
    EXPECT_THAT((recordsOf<std::array<float, 3>>(reply.payload)[1 + 2 * 16 + 3 * 256]), ElementsAre(-60, 200, 76));
    EXPECT_EQ(ask("getData 0 0 0 one Float step=4096").header, "data 0 0 0 one 4 step=4096");
    EXPECT_EQ(ask("getData 0 0 0 ofColumn Float step=1").header, "data 0 0 0 ofColumn 4 step=1");
    const std::vector<float> columns = recordsOf<float>(ask("getData 0 0 0 ofColumn Float step=8").payload);
    ASSERT_EQ(columns.size(), 256);
    EXPECT_THAT(std::span(columns).first(4), ElementsAre(0, 0, 16, 16));
}

TEST_F(Streaming, LeavesStructuresOutOfBareChunks) {
    const auto count = [&](const char* options) {
        return std::ranges::count(
            recordsOf<u16>(ask(fmt::format("getData 20 30 50 resultBlock Block {}", options)).payload), 2);
    };
    EXPECT_EQ(count(""), 45);
    EXPECT_EQ(count("step=2"), 3 * 1 * 2);
    EXPECT_EQ(count("bare") + count("step=2 bare"), 0);
}

TEST_F(Streaming, KeepsCoarseAndBareChunksOutOfTheStore) {
    const std::vector<std::string> stored = flags({"--store", folder_.path() / "store"});
    const std::string plain = "getData 20 30 50 resultBlock Block\n",
                      bare = "getData 20 30 50 resultBlock Block bare\n";
    EXPECT_TRUE(runWoglac(stored, bare).out == runWoglac(flags(), bare).out);
    EXPECT_TRUE(runWoglac(stored, plain).out == runWoglac(flags(), plain).out);
    EXPECT_TRUE(runWoglac(stored, bare).out == runWoglac(flags(), bare).out);
}

TEST_F(Streaming, FindsTheSurfaceWithinTheHeightsGiven) {
    const Reply reply = ask("getSurface 5 -1 resultBlock 3 9 step=8");
    EXPECT_EQ(reply.header, "surface 0 -128 resultBlock 1536 step=8");
    const std::vector<i32> heights = recordsOf<i32>(reply.payload.substr(0, 1024));
    const std::vector<u16> blocks = recordsOf<u16>(reply.payload.substr(1024));
    EXPECT_THAT(std::span(heights).first(12), ElementsAre(2, 2, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9));
    EXPECT_THAT(std::span(blocks).first(4), ElementsAre(0, 0, 0, 10));
    EXPECT_THAT(std::span<const i32>(recordsOf<i32>(ask("getSurface 0 0 flat -65000 536").payload)).subspan(3, 2),
                ElementsAre(536, -65001));
}

TEST_F(Streaming, ListsStructuresWithTheirPiecesAndMarkers) {
    const Reply reply = ask("getStructures 120 129 20 30 resultBlock");
    EXPECT_THAT(reply.header, testing::StartsWith("structures 120 129 20 30 resultBlock "));
    const Json list = Json::parse(reply.payload);
    ASSERT_EQ(list.size(), 2);
    EXPECT_EQ(list[0],
              Json::parse(R"({"rule": "Farm", "origin": [20, 30, 50], "low": [26, 29, 50], "high": [30, 31, 52],
        "pieces": [{"component": "yard", "low": null, "high": null},
                   {"component": "hut", "low": [26, 29, 50], "high": [30, 31, 52]}],
        "markers": [{"name": "door", "component": "hut", "position": [26, 30, 50], "facing": "x-"},
                    {"name": "loot", "component": "hut", "position": [28, 29, 53], "facing": null}]})"));
    EXPECT_EQ(list[1]["origin"], Json({120, 30, 50}));
    EXPECT_EQ(ask("getStructures 21 30 119 129 resultBlock").payload, "[]");
    EXPECT_EQ(ask("getStructures 0 0 200 200 flat").payload, "[]");
}

TEST_F(Streaming, SendsAListThatIsLongerThanItsBuffers) {
    source_ = folder_.write("many.woglac", R"(component c { node (0, 0, 0) n; block (0, 0, 0) = block.dirt; }
        rule r { rule -> c::n; } export Block v = spawn2D(r, 0, #1, 0, true);)");
    EXPECT_EQ(Json::parse(ask("getStructures 0 0 159 159 v").payload).size(), 160 * 160);
}

TEST_F(Streaming, DescribesTheWorld) {
    Json info = Json::parse(ask("getInfo", {"--set", "wet=false"}).payload);
    EXPECT_EQ("woglac " + info["version"].get<std::string>() + "\n", runWoglac({"--version"}).out);
    info.erase("version");
    EXPECT_EQ(info, Json::parse(R"({"seed": -5, "biomes": ["plain", "marsh"],
        "blocks": {"block.air": 0, "block.undefined": 1, "block.wood": 2, "block.dirt": 10},
        "inputs": {"level": 0.1, "wind": [1, -2], "wet": false, "soil.top": "block.dirt"},
        "exports": [{"name": "resultBlock", "type": "Block", "records": 4096}, {"name": "flat", "type": "Block", "records": 256},
            {"name": "place", "type": "Float3", "records": 4096}, {"name": "ofColumn", "type": "Float", "records": 1},
            {"name": "one", "type": "Float", "records": 1}, {"name": "secret", "type": "Rule", "records": 0}]})"));
}

TEST_F(Streaming, ShortensRepliesWhoseRecordsAreEqual) {
    for (const auto& [request, header] : {std::pair{"0 0 -64 resultBlock Block", "0 0 -64 resultBlock 2"},
                                          {"0 0 -640 resultBlock Block step=2", "0 0 -640 resultBlock 2 step=2"},
                                          {"-16 0 0 flat Block", "-16 0 0 flat 2"},
                                          {"0 0 0 resultBlock Block", "0 0 0 resultBlock 8192"}}) {
        const Reply reply = ask(fmt::format("getData {}", request), {"--compactReplies"});
        EXPECT_EQ(reply.header, fmt::format("data {}", header));
        EXPECT_EQ(recordsOf<u16>(reply.payload).at(0), 10);
    }
}

TEST_F(Streaming, NamesWhatIsWrongWithEachNewLine) {
    std::string crowd = "focus";
    for (int i = 0; i < 65; ++i)
        crowd += " 0 0";
    for (const auto& [line, cause] : std::initializer_list<std::pair<std::string, const char*>>{
             {"getData 0 0 0 one Float step=3", "the step \"3\" is not a power of two from 1 to 4096"},
             {"getData 0 0 0 one Float step=8192", "\"8192\""},
             {"getData 0 0 0 one Float step=", "the step \"\""},
             {"getData 0 0 0 one Float bare bare", "bare is given twice"},
             {"getData 0 0 0 one Float far", "unknown option \"far\""},
             {"getSurface 0 0 one 0 1", "only a Block has a surface"},
             {"getSurface 0 0 flat 5 4", "ZLOW, 5, is above ZHIGH, 4"},
             {"getSurface 0 0 flat 0 65537", "65537 apart"},
             {"getSurface 0 0 flat 0", "too few words; expected getSurface"},
             {"getStructures 0 0 0 4096 flat", "4097 blocks along y"},
             {"getStructures -2147483648 0 2147483647 0 flat", "4294967296 blocks along x"},
             {"getStructures 0 0 1 1 nose", "unknown export"},
             {"getInfo now", "too many words"},
             {"focus 1 2 3", "lacks its Y"},
             {"focus 1 y", "the coordinate \"y\""},
             {crowd, "65 points"},
             {"cancel", "too few words"},
             {"cancel 0 0 0 one Float", "unknown option \"Float\""}})
        EXPECT_THAT(ask(line).header, testing::AllOf(testing::StartsWith("error 1 "), HasSubstr(cause)));
}

TEST_F(Streaming, ServesAChunkAtTheFocusAheadOfAllThatWaitsOrIsReady) {
    const std::string crowd = requestsFor(chunksIn({0, 0, -128}, {1008, 1008, 112}));
    const std::string wanted = "getData 9000 9000 1120 resultBlock Block\n", focus = "focus -9000 0 9000 9000\n";
    for (const char* threads : {"1", "4"}) {
        const Process server(woglacCommand(flags({"-t", threads})));
        server.write(crowd + wanted);
        nextReply(server);
        // The padding is more than the pipe holds, so the focus has been read when this returns.
        server.write(focus + std::string(4 << 20, '\n'));
        int before = 0;
        while (!nextReply(server).header.starts_with("data 8992 8992 1120 "))
            ++before;
        EXPECT_LT(before, 300) << threads;
    }
}

TEST_F(Streaming, AnswersEachRequestOnceWhateverIsCancelled) {
    const std::vector<Int3> chunks = chunksIn({0, 0, 0}, {496, 496, 112});
    Process server(woglacCommand(flags({"-t", "2", "--store", folder_.path() / "store"})));
    server.write(requestsFor(chunks) + "getData 9000 0 0 place Float3 step=2 bare\ngetSurface 9000 0 flat 0 0\n" +
                 "cancel 9001 1 1 place step=2 bare\nfocus 400 400\ncancel all\nsave\n" + std::string(4 << 20, '\n'));
    std::map<std::string, std::size_t> kinds;
    std::set<std::string> seen;
    for (Reply reply = nextReply(server); reply.header != "saved"; reply = nextReply(server)) {
        ++kinds[reply.header.substr(0, reply.header.find(' '))];
        seen.insert(
            reply.header.substr(reply.header.find(' '), reply.header.find(" resultBlock") - reply.header.find(' ')));
    }
    EXPECT_EQ(kinds["data"] + kinds["cancelled"], chunks.size() + 1);
    EXPECT_EQ(seen.size(), chunks.size() + 2);
    EXPECT_GT(kinds["cancelled"], chunks.size() / 2);
    EXPECT_EQ(kinds["surface"], 1);
    EXPECT_TRUE(seen.contains(" 8992 0 0 place step=2 bare"));
}

std::vector<Int3> takeAll(protocol::RequestQueue& queue, bool areCancelled = false) {
    std::vector<Int3> taken;
    for (protocol::Batch batch; queue.take(0, batch, false); queue.retire({&batch.ticket, 1}))
        for (const Request& request : batch.isCancelled == areCancelled ? batch.requests : std::vector<Request>())
            taken.push_back(request.origin);
    return taken;
}

TEST(RequestQueue, ServesTheNearestToAnyPointUntilTheFocusEnds) {
    const Request a{{0, 0, 0}}, b{{96, 0, 0}}, c{{1024, 0, 0}}, wide{{2048, 0, 0}, 0, {7}};
    protocol::RequestQueue queue(1, true);
    queue.add({{a, b, c, wide}});
    queue.setFocus({{{120, 0}, {1024, 50}, {4000, 100}}});
    EXPECT_THAT(takeAll(queue), ElementsAre(wide.origin, b.origin, c.origin, a.origin));
    queue.add({{a, c, b}});
    queue.setFocus({});
    EXPECT_THAT(takeAll(queue), ElementsAre(a.origin, b.origin, c.origin));
}

TEST(RequestQueue, HandsOutEachRequestOnceAmidAnyOrders) {
    std::mt19937 random(1);
    const auto coordinate = [&] { return static_cast<i32>(random() % 24) * 16 - 64; };
    protocol::RequestQueue queue(3, true);
    std::multiset<Int3> waiting;
    std::vector<u64> tickets;
    const auto take = [&] {
        protocol::Batch batch;
        if (!queue.take(random() % 3, batch, false))
            return false;
        for (const Request& request : batch.requests)
            EXPECT_TRUE(waiting.extract(request.origin));
        tickets.push_back(batch.ticket);
        return true;
    };
    for (int round = 0; round < 3000; ++round) {
        const Request some{{coordinate(), coordinate(), 0}};
        protocol::Batch batch;
        switch (random() % 8) {
        case 0:
            for (u32 count = random() % 20 == 0 ? 900 : 20; count > 0; --count)
                waiting.insert(batch.requests.emplace_back(Request{{coordinate(), coordinate(), 0}}).origin);
            queue.add(batch);
            break;
        case 1:
            queue.setFocus(random() % 2 == 0 ? protocol::Focus() : protocol::Focus{{{coordinate(), coordinate()}}});
            break;
        case 2:
            queue.cancel({some});
            while (waiting.contains(some.origin) && queue.take(0, batch, false)) {
                ASSERT_TRUE(batch.isCancelled);
                for (const Request& request : batch.requests)
                    ASSERT_TRUE(request.origin == some.origin && waiting.extract(some.origin));
                tickets.push_back(batch.ticket);
            }
            ASSERT_FALSE(waiting.contains(some.origin));
            break;
        case 3: queue.retire(std::exchange(tickets, {})); break;
        default: take();
        }
    }
    while (take()) {
    }
    EXPECT_THAT(waiting, testing::IsEmpty());
}

TEST(RingClient, FollowsTheGroundAndCoversEachPlaceOnce) {
    const TempFolder folder;
    const std::string source = folder.write(
        "slope.woglac",
        "export Block resultBlock = worldPos()::z() <= 20 + worldPos()::x() / 10 ? block.dirt : block.air;");
    const Outcome outcome = Process({"python3", sourceFolder() / "examples/clients/stream_rings.py", "--woglac",
                                     woglacCommand({})[0], source, "1"})
                                .wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("at 360 0 56 on block.dirt"));
    EXPECT_THAT(outcome.out, HasSubstr(fmt::format("cover {} columns", 6 * 64 * 6 * 64)));
}

} // namespace
} // namespace woglac::test
