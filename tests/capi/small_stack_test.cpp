// The library in a host whose job system has small stacks, or fibers.

#include "tests/capi/support.h"
#include "tests/support/process.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <dlfcn.h>
#include <functional>
#include <pthread.h>
#include <ucontext.h>

namespace {

int threadsStarted = 0;

} // namespace

#ifndef WOGLAC_IS_SANITIZED
/// Counts the threads that anything in this process starts. Sanitizers take this name for themselves.
extern "C" [[gnu::visibility("default")]] int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                                                             void* (*start)(void*), void* argument) noexcept {
    ++threadsStarted;
    return reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"))(thread, attributes, start,
                                                                                           argument);
}
#endif

namespace woglac::test {
namespace {

constexpr std::size_t kStackBytes = 256 << 10;

#ifdef __SANITIZE_THREAD__
// ThreadSanitizer keeps the whole call stack of each allocation, so its memory grows with the square of the depth.
constexpr int kChained = 1500, kNested = 400;
#else
constexpr int kChained = 30'000, kNested = 4000;
#endif

/// A host that uses all three callbacks, with programs that are as deep as they can be.
class Host {
public:
    /// `inCallback` runs in each callback.
    explicit Host(std::function<void()> inCallback) : inCallback_(std::move(inCallback)) {
        for (int i = 1; i <= kChained; ++i)
            library_ += fmt::format("Float a{} = a{} + 1;\n", i, i - 1);
        library_ += fmt::format("export Float chained = a{};\n", kChained);
        std::string opening, closing;
        for (int i = 0; i < kNested; ++i) {
            opening += "true ? ";
            closing += " : 0";
        }
        library_ += fmt::format("export Float nested = {}{}7{}{};", std::string(250, '('), opening, closing,
                                std::string(250, ')'));
    }

    void run() {
        stack_ = static_cast<const char*>(__builtin_frame_address(0));
        const int threadsBefore = threadsStarted;
        const OwnedWorld world = compileWorld();
        EXPECT_THAT(generate<float>(world, "chained"), testing::ElementsAre(kChained));
        EXPECT_THAT(generate<float>(world, "nested"), testing::ElementsAre(7));
        generate<u16>(world, "endless");
        EXPECT_EQ(calls_, (std::vector<std::string>{"read_file", "on_diagnostic", "on_warning"}));
        EXPECT_EQ(threadsStarted, threadsBefore);
        fetchFromAStore(world);
#ifndef WOGLAC_IS_SANITIZED
        EXPECT_EQ(threadsStarted, threadsBefore + 1) << "a store has its saver";
#endif
    }

private:
    OwnedWorld compileWorld() {
        constexpr std::string_view kText = R"(import "library";
            Float a0 = 0; Float idle = 0;
            component link { node (0, 0, 0) bottom; node (0, 0, 1) -> climb; block (0, 0, 0) = block.link; }
            rule climb { rule -> link::bottom; }
            export Block endless = spawn2D(climb, 0, #1, 0, worldPos2D() == 0);)";
        const woglac_source source{"main", kText.data(), kText.size()};
        const auto read = [](void* context, const char*, const void** bytes, size_t* size) {
            const std::string& library = called(context, "read_file").library_;
            *bytes = library.data();
            *size = library.size();
            return true;
        };
        return compile(
            {.sources = &source,
             .source_count = 1,
             .flags = WOGLAC_AUTO_MAPPING | WOGLAC_LINT,
             .context = this,
             .read_file = read,
             .on_diagnostic = [](void* context, const woglac_diagnostic*) { called(context, "on_diagnostic"); },
             .on_warning = [](void* context, const char*) { called(context, "on_warning"); }});
    }

    static void fetchFromAStore(const OwnedWorld& world) {
        const TempFolder folder;
        const woglac_store_options options{.size = sizeof options, .path = folder.path().c_str()};
        woglac_store* store = nullptr;
        check(woglac_store_open(world.get(), &options, &store));
        float value = 0;
        std::size_t size = 0;
        check(woglac_store_fetch(store, exportOf(world, "nested"), 0, 0, 0, &value, sizeof value, &size));
        EXPECT_EQ(value, 7);
        check(woglac_store_close(store));
    }

    static Host& called(void* context, const char* name) {
        Host& host = *static_cast<Host*>(context);
        const auto depth = static_cast<std::size_t>(host.stack_ - static_cast<const char*>(__builtin_frame_address(0)));
        EXPECT_LT(depth, kStackBytes) << name << " is not on the host's stack";
        host.calls_.emplace_back(name);
        host.inCallback_();
        return host;
    }

    std::function<void()> inCallback_;
    std::string library_;
    const char* stack_ = nullptr;
    std::vector<std::string> calls_;
};

TEST(SmallStack, OfAThreadIsEnough) {
    Host host([] {});
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kStackBytes);
    const auto start = [](void* context) -> void* {
        static_cast<Host*>(context)->run();
        return nullptr;
    };
    pthread_t thread{};
    ASSERT_EQ(pthread_create(&thread, &attributes, start, &host), 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
}

TEST(SmallStack, OfAFiberThatYieldsInCallbacksIsEnough) {
#ifdef WOGLAC_IS_SANITIZED
    GTEST_SKIP() << "sanitizers cannot follow swapcontext";
#endif
    static ucontext_t scheduler, fiber;
    static Host host([] { swapcontext(&fiber, &scheduler); });
    std::vector<char> stack(kStackBytes, '#');
    getcontext(&fiber);
    fiber.uc_stack = {.ss_sp = stack.data(), .ss_size = stack.size()};
    fiber.uc_link = &scheduler;
    makecontext(&fiber, [] { host.run(); }, 0);

    for (int callback = 0; callback < 3; ++callback) {
        swapcontext(&scheduler, &fiber);
        // Other jobs use the library meanwhile.
        EXPECT_THAT(generate<float>(compileExample("meadow"), "height"), testing::Not(testing::IsEmpty()));
    }
    swapcontext(&scheduler, &fiber);
    EXPECT_GT(std::string_view(stack.data(), stack.size()).find_first_not_of('#'), kStackBytes / 2);
}

} // namespace
} // namespace woglac::test
