#include "runtime/engine/cache.h"

#include <gmock/gmock.h>

#include <thread>

namespace woglac::test {
namespace {

const int kWorker = 0;

engine::CacheKey keyAt(i32 column) { return {ir::FieldId{0}, {16 * column, 0, 0}}; }

engine::Cached number(int value, std::size_t bytes) { return {std::make_shared<int>(value), bytes}; }

TEST(Cache, StaysWithinItsBudgetAndKeepsWhatIsInUse) {
    engine::Cache cache(1 << 20);
    const engine::CacheKey favourite{ir::FieldId{1}};
    int computed = 0;
    std::vector<std::weak_ptr<const void>> all;
    for (i32 i = 0; i < 5000; ++i) {
        all.push_back(cache.get(keyAt(i), &kWorker, [&] { return number(i, 1000); }).value);
        cache.get(favourite, &kWorker, [&] { return number(++computed, 1000); });
    }
    EXPECT_THAT(std::ranges::count_if(all, [](const auto& entry) { return !entry.expired(); }),
                testing::AllOf(testing::Gt(250), testing::Lt(525)));
    EXPECT_EQ(computed, 1);
}

TEST(Cache, GrowsOnlyForAClientThatComesBack) {
    engine::Cache cache(std::size_t{512} << 20);
    std::vector<std::weak_ptr<const void>> all(8000);
    const auto computedInOnePass = [&] {
        int computed = 0;
        for (i32 i = 0; i < 8000; ++i)
            all[i] = cache.get(keyAt(i), &kWorker, [&] { return number(++computed, 16 << 10); }).value;
        return computed;
    };
    EXPECT_EQ(computedInOnePass(), 8000);
    EXPECT_LE(std::ranges::count_if(all, [](const auto& entry) { return !entry.expired(); }), 2048);
    computedInOnePass();
    EXPECT_LT(computedInOnePass(), 400);
}

TEST(Cache, ComputesEachValueOnceAmongThreads) {
    engine::Cache cache(1 << 20);
    std::atomic<int> computed = 0;
    const auto askForAll = [&] {
        const int self = 0;
        for (i32 i = 0; i < 200; ++i) {
            const engine::Cached found = cache.get(keyAt(i), &self, [&] {
                ++computed;
                std::this_thread::yield();
                return number(i, 8);
            });
            EXPECT_EQ(*static_cast<const int*>(found.value.get()), i);
        }
    };
    {
        const std::array<std::jthread, 3> threads{std::jthread(askForAll), std::jthread(askForAll),
                                                  std::jthread(askForAll)};
    }
    EXPECT_EQ(computed, 200);
}

TEST(Cache, ForgetsAComputationThatThrew) {
    engine::Cache cache(1 << 20);
    EXPECT_THROW(cache.get({}, &kWorker, []() -> engine::Cached { throw std::bad_alloc(); }), std::bad_alloc);
    EXPECT_EQ(cache.get({}, &kWorker, [] { return number(1, 8); }).bytes, 8);
}

TEST(Cache, CountsWhatAValueGrowsBy) {
    engine::Cache cache(1 << 20);
    const std::weak_ptr<void> value = cache.get({}, &kWorker, [] { return number(1, 8); }).value;
    cache.charge({}, &kWorker, 1 << 20);
    ASSERT_FALSE(value.expired()) << "another value has been charged for";
    cache.charge({}, value.lock().get(), 1 << 20);
    EXPECT_TRUE(value.expired());
}

TEST(Cache, NeverLetsAWorkerWaitForItself) {
    engine::Cache cache(1 << 20);
    const std::function<engine::Cached()> again = [&] { return cache.get({}, &kWorker, again); };
    EXPECT_THAT(again, testing::ThrowsMessage<std::logic_error>(testing::HasSubstr("waits for itself")));
}

} // namespace
} // namespace woglac::test
