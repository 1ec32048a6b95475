#include "compiler/support/stack.h"

#include <gtest/gtest.h>

#include <memory>
#include <thread>

namespace woglac::test {
namespace {

/// Goes down that many levels of 4 KiB each, calls `atBottom`, and counts the levels on the way back.
int descend(int levels, const std::function<void()>& atBottom) {
    return withStack([&] {
        [[maybe_unused]] volatile char ballast[4096] = {};
        if (levels > 0)
            return descend(levels - 1, atBottom) + 1;
        atBottom();
        return 0;
    });
}

constexpr int kPastFiveStacks = 11'000;

const char* stackPosition() { return static_cast<const char*>(__builtin_frame_address(0)); }

bool isNear(const char* a, const char* b) { return std::abs(a - b) < 64 << 10; }

TEST(Stacks, CarryADeepRecursionOnTheCallersThread) {
    const std::thread::id caller = std::this_thread::get_id();
    EXPECT_EQ(descend(kPastFiveStacks, [&] { EXPECT_EQ(std::this_thread::get_id(), caller); }), kPastFiveStacks);
    EXPECT_FALSE(hasStackRoom());
}

TEST(Stacks, AreMadeOnlyForWantOfRoom) {
    withStack([] {
        EXPECT_TRUE(isNear(stackPosition(), withStack(stackPosition)));
        EXPECT_TRUE(isNear(stackPosition(), withStack(stackPosition, Stack::kBytes / 2)));
        EXPECT_FALSE(isNear(stackPosition(), withStack(stackPosition, 2 * Stack::kBytes)));
    });
}

TEST(Stacks, PassOnResultsAndExceptions) {
    EXPECT_EQ(*withStack([] { return std::make_unique<int>(7); }), 7);
    EXPECT_THROW(descend(kPastFiveStacks, [] { throw std::length_error("deep"); }), std::length_error);
    EXPECT_FALSE(hasStackRoom());
}

TEST(Stacks, CanBeUsedAgainEvenByAnotherThread) {
    Stack stack;
    int runs = 0;
    const auto runOften = [&] {
        EXPECT_THROW(stack.run([] { throw std::length_error("again"); }), std::length_error);
        for (int i = 0; i < 100; ++i)
            stack.run([&] { runs += hasStackRoom(); });
    };
    runOften();
    std::thread(runOften).join();
    EXPECT_EQ(runs, 200);
}

TEST(HostStack, IsReachedFromAnyDepth) {
    const char* host = stackPosition();
    int calls = 0;
    const auto callback = [&] {
        EXPECT_TRUE(isNear(stackPosition(), host));
        EXPECT_FALSE(hasStackRoom());
        calls += descend(1, [] {});
    };
    onHostStack(callback);
    descend(kPastFiveStacks, [&] {
        onHostStack(callback);
        onHostStack(callback);
        EXPECT_FALSE(isNear(stackPosition(), host));
    });
    EXPECT_EQ(calls, 3);
}

TEST(HostStack, ThrowsBackToTheCaller) {
    const auto callBack = [] { EXPECT_THROW(onHostStack([] { throw std::length_error("host"); }), std::length_error); };
    EXPECT_EQ(descend(kPastFiveStacks, callBack), kPastFiveStacks);
}

} // namespace
} // namespace woglac::test
