#include "runtime/world/crew.h"
#include "tests/support/test_world.h"

#include <gmock/gmock.h>

#include <set>
#include <thread>

namespace woglac::test {
namespace {

class Crews : public testing::Test {
protected:
    void visit(const ChunkGrid& grid, std::size_t column) {
        const std::lock_guard lock(mutex);
        for (int layer = 0; layer < grid.counts[2]; ++layer)
            chunks.push_back(grid.origin(column, layer));
    }

    void expectEachChunkOnce(const Box& area) {
        const ChunkGrid grid(area);
        std::multiset<Int3> expected;
        for (std::size_t column = 0; column < grid.columnCount(); ++column)
            for (int layer = 0; layer < grid.counts[2]; ++layer)
                expected.insert(grid.origin(column, layer));
        EXPECT_TRUE(std::multiset(chunks.begin(), chunks.end()) == expected);
        chunks.clear();
    }

    TestWorld world{"export Float v = 1;", interpreted()};
    std::mutex mutex;
    std::vector<Int3> chunks;
};

TEST_F(Crews, VisitEachChunkOnce) {
    Crew crew(world.engine(), 3);
    const auto inPart = [&](engine::Worker&, const ChunkGrid& part, std::size_t column) { visit(part, column); };
    for (const Box& area :
         {Box{{5, 5, 5}, {5, 5, 5}}, Box{{-1, 0, -40}, {70, 20, 300}}, Box{{-300, -270, -100}, {290, 300, 100}},
          Box{{INT32_MAX - 40, INT32_MIN, 0}, {INT32_MAX, INT32_MIN + 40, 0}}}) {
        const ChunkGrid grid(area);
        crew.forEachColumn(grid, [&](engine::Worker&, std::size_t column) { visit(grid, column); });
        expectEachChunkOnce(area);
        for (u32 shard = 0; shard < 2; ++shard)
            crew.forEachColumn(ChunkSet(area.low, area.high, {shard, 2}), inPart, {});
        expectEachChunkOnce(area);
    }
}

TEST_F(Crews, FinishOnePatchBeforeTheNext) {
    const ChunkGrid grid({{0, 0, 0}, {511, 511, 0}});
    Crew(world.engine(), 1).forEachColumn(grid, [&](engine::Worker&, std::size_t column) { visit(grid, column); });
    ASSERT_EQ(chunks.size(), 1024);
    for (std::size_t first = 0; first < chunks.size(); first += 64)
        EXPECT_EQ(chunks[first + 63] - chunks[first], (Int3{112, 112, 0}));
}

TEST_F(Crews, AllStopAtTheFirstFailure) {
    Crew crew(world.engine(), 4);
    const auto job = [](engine::Worker&, u64 index) {
        if (index == 100)
            throw std::length_error("the hundredth");
    };
    EXPECT_THROW(crew.forEach(u64{1} << 60, job), std::length_error);

    std::atomic<int> done = 0;
    crew.forEach(10, [&](engine::Worker&, u64) { ++done; });
    EXPECT_EQ(done, 10);
}

TEST_F(Crews, ReportProgressOnTheCallersThreadUntilStopped) {
    Crew crew(world.engine(), 2);
    const auto idle = [](engine::Worker&, u64) { std::this_thread::sleep_for(std::chrono::milliseconds(1)); };
    std::set<std::thread::id> reporters;
    crew.forEach(u64{1} << 60, idle, [&] {
        reporters.insert(std::this_thread::get_id());
        crew.stop();
    });
    EXPECT_THAT(reporters, testing::ElementsAre(std::this_thread::get_id()));
    EXPECT_THROW(crew.forEach(u64{1} << 60, idle, [] { throw std::length_error("report"); }), std::length_error);
}

} // namespace
} // namespace woglac::test
