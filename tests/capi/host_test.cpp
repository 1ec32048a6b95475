// The library as a guest in a process that has loaded the shared LLVM before it, and the example clients.

#include "tests/capi/support.h"
#include "tests/support/process.h"

#include <gmock/gmock.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>

#include <csignal>
#include <cstring>
#include <dlfcn.h>
#include <regex>
#include <set>
#include <sstream>
#include <sys/prctl.h>
#include <thread>

namespace woglac::test {
namespace {

using namespace testing;

Outcome run(std::vector<std::string> command) { return Process(std::move(command)).wait(); }

std::set<std::string> exportsOf(const std::string& library) {
    std::set<std::string> names;
    std::istringstream symbols(run({"nm", "-D", "--defined-only", "--format=just-symbols", library}).out);
    for (std::string name; symbols >> name;)
        if (!name.starts_with("WOGLAC_1."))
            names.insert(name.substr(0, name.find('@')));
    return names;
}

TEST(Host, SeesExactlyTheFunctionsOfTheHeader) {
    std::set<std::string> declared;
    std::istringstream header(readFile(WOGLAC_SOURCE_DIR "/tools/capi/woglac.h"));
    for (std::string word; header >> word;)
        if (word.starts_with("woglac_") && word.find('(') != std::string::npos)
            declared.insert(word.substr(0, word.find('(')));
    EXPECT_THAT(declared, Contains("woglac_generate"));
    EXPECT_EQ(exportsOf(WOGLAC_LIBRARY), declared);
    EXPECT_EQ(exportsOf(WOGLAC_RUNTIME), declared);
}

TEST(Host, NeedsOnlyTheRuntimesOfCAndCxx) {
    for (const auto& [library, soname] :
         {std::pair{WOGLAC_LIBRARY, "[libwoglac.so.1]"}, {WOGLAC_RUNTIME, "[libwoglac_runtime.so.1]"}}) {
        const std::string dynamic = run({"readelf", "--dynamic", library}).out;
        EXPECT_THAT(dynamic, HasSubstr(soname));
        const std::regex needed(R"(NEEDED.*\[(.*)\.so)");
        const std::vector<std::string> names(std::sregex_token_iterator(dynamic.begin(), dynamic.end(), needed, 1), {});
        EXPECT_THAT(names, AllOf(Contains("libc"), Each(MatchesRegex("lib(c|m|gcc_s|stdc..|(a|ub|t)san)|ld-linux.*"))));
    }
}

TEST(Host, FindsNoCompilerInTheRuntime) {
    const auto has = [](const char* library, const char* part) {
        return run({"nm", "--demangle", library}).out.find(part) != std::string::npos;
    };
    for (const char* part : {"llvm::", "antlr4::", "mayExecuteMemory"}) {
        EXPECT_TRUE(has(WOGLAC_LIBRARY, part)) << part;
        EXPECT_FALSE(has(WOGLAC_RUNTIME, part)) << part;
    }
}

TEST(Host, KeepsItsOwnLlvm) {
    const std::vector<u16> before = generate<u16>(compileExample("meadow"), "resultBlock", {0, 0, 96});
    EXPECT_EQ(LLVMGetFirstTarget(), nullptr) << "the library has registered a target with the host's LLVM";
    ASSERT_FALSE(LLVMInitializeNativeTarget());
    EXPECT_NE(LLVMGetFirstTarget(), nullptr);
    EXPECT_EQ(generate<u16>(compileExample("meadow"), "resultBlock", {0, 0, 96}), before);
}

TEST(Host, GetsACodeCacheOnlyWhereItNamesOne) {
    const TempFolder folder;
    setenv("XDG_CACHE_HOME", folder.path().c_str(), 1);
    const std::string source = folder.write("a.woglac", "export Float v = rand3D(#1);"),
                      named = folder.path() / "named";
    for (const char* cache : {static_cast<const char*>(nullptr), named.c_str()}) {
        const char* file = source.c_str();
        const OwnedWorld world = compile({.files = &file, .file_count = 1, .code_cache = cache});
        // Enough for the kernel to grow hot.
        for (i32 chunk = 0; chunk < 5000; ++chunk)
            generate<float>(world, "v", {0, 0, 16 * chunk});
        EXPECT_EQ(std::distance(std::filesystem::recursive_directory_iterator(folder.path()), {}),
                  cache != nullptr ? 3 : 1);
    }
}

TEST(Host, KeepsItsSignalHandlers) {
    const auto handlers = [] {
        std::vector<void*> all;
        for (int number = 1; number < NSIG; ++number)
            if (struct sigaction action{}; sigaction(number, nullptr, &action) == 0)
                all.push_back(reinterpret_cast<void*>(action.sa_handler));
        return all;
    };
    std::signal(SIGPIPE, SIG_DFL);
    const std::vector<void*> before = handlers();
    const OwnedWorld world = compileExample("village");
    generate<u16>(world, "resultBlock", {48, 64, 96});
    const TempFolder folder;
    const OwnedStore store = openStore(world, {.path = folder.path().c_str()});
    EXPECT_EQ(handlers(), before);
    for (void* handler : before) {
        Dl_info owner{.dli_fname = ""};
        dladdr(handler, &owner);
        EXPECT_THAT(owner.dli_fname, Not(HasSubstr("libwoglac"))) << "loading the library has set a handler";
    }
}

/// The statements of `EXPECT_EXIT` run in a child, and so may change their process for good.
class HostWithAStore : public Test {
protected:
    OwnedStore open() const { return openStore(world, {.path = folder.path().c_str()}); }

    woglac_status fetch(woglac_store* store, i32 x) const {
        std::array<u16, kChunkCells> blocks{};
        std::size_t size = 0;
        return woglac_store_fetch(store, exportOf(world), x, 0, 96, blocks.data(), sizeof blocks, &size);
    }

    TempFolder folder;
    OwnedWorld world = compileExample("meadow");
};

TEST_F(HostWithAStore, MayCallFromTheDestructorOfAGlobal) {
    const auto useAtExit = [&] {
        // It is made before anything of the library's that lasts, and so is destroyed after.
        static std::function<void()> late;
        std::atexit([] { late(); });
        late = [this, store = open().release()] {
            const bool fetches = fetch(store, 0) == WOGLAC_OK && fetch(store, 4096) == WOGLAC_OK;
            const bool explains =
                fetch(nullptr, 0) == WOGLAC_ERROR_ARGUMENT && Value(woglac_last_error(), HasSubstr("store"));
            const bool compiles = generate<float>(compileText("export Float v = 7;"), "v") == std::vector{7.0f};
            _exit(fetches && explains && compiles && woglac_store_close(store) == WOGLAC_OK ? 0 : 1);
        };
        fetch(nullptr, 0);
        std::exit(2);
    };
    EXPECT_EXIT(useAtExit(), ExitedWithCode(0), "");
}

TEST_F(HostWithAStore, MayStartProcessesWhileItReopens) {
    const std::jthread shell([](const std::stop_token& stop) {
        while (!stop.stop_requested())
            EXPECT_EQ(std::system("true"), 0);
    });
    for (int round = 0; round < 200; ++round)
        ASSERT_NO_THROW(open());
}

TEST_F(HostWithAStore, MayCloseItInAChild) {
    OwnedStore store = open();
    check(fetch(store.get(), 0));
    const auto inChild = [&] {
        const bool refuses = fetch(store.get(), 0) != WOGLAC_OK && Value(woglac_last_error(), HasSubstr("child"));
        _exit(refuses && woglac_store_close(store.release()) == WOGLAC_OK ? 0 : 1);
    };
    EXPECT_EXIT(inChild(), ExitedWithCode(0), "");
    EXPECT_THAT(runWoglac({"store", "info", folder.path()}).err, HasSubstr("in use"));
    check(woglac_store_close(store.release()));
    EXPECT_THAT(runWoglac({"store", "info", folder.path()}).out, HasSubstr("overworld: 1 chunk"));
}

TEST_F(HostWithAStore, MayWaitForSignalsThatItBlocksLater) {
    const auto waitForSignal = [&] {
        const OwnedStore store = open();
        sigset_t signals;
        sigemptyset(&signals);
        sigaddset(&signals, SIGTERM);
        pthread_sigmask(SIG_BLOCK, &signals, nullptr);
        kill(getpid(), SIGTERM);
        int number = 0;
        _exit(sigwait(&signals, &number) == 0 && number == SIGTERM ? 0 : 1);
    };
    EXPECT_EXIT(waitForSignal(), ExitedWithCode(0), "");
}

TEST(Host, ThatForbidsExecutableMemoryIsToldTheWaysOut) {
    constexpr int kSetMdwe = 65, kGetMdwe = 66, kRefuseExecGain = 1;
    if (prctl(kGetMdwe, 0, 0, 0, 0) < 0)
        GTEST_SKIP() << "this needs Linux 6.3";
    const auto compileBothWays = [] {
        prctl(kSetMdwe, kRefuseExecGain, 0, 0, 0);
        const char* text = "export Float v = 7;";
        const bool refuses =
            Value([&] { compileText(text); }, ThrowsMessage<std::runtime_error>(HasSubstr("WOGLAC_INTERPRET")));
        _exit(refuses && generate<float>(compileText(text, {.flags = WOGLAC_INTERPRET}), "v").at(0) == 7 ? 0 : 1);
    };
    EXPECT_EXIT(compileBothWays(), ExitedWithCode(0), Eq(""));
}

class Clients : public TestWithParam<std::string> {
protected:
    static Outcome count(const std::string& source, const std::string& seed) {
        if (GetParam() == "C")
            return run({WOGLAC_C_CLIENT, source, seed});
        const std::string script = WOGLAC_SOURCE_DIR "/examples/clients/count_blocks.py";
        return run({"python3", script, "--woglac", woglacCommand({})[0], source, seed});
    }

    TempFolder folder;
};

TEST_P(Clients, CountWhatTheServerGives) {
    const std::string source = examplePath("village");
    std::map<u16, u64> counts;
    const std::string requests = requestsFor(chunksIn({-64, -64, 0}, {48, 48, 240}));
    for (const auto& [header, payload] : parseReplies(runWoglac(Case(source).flags, requests).out)) {
        std::array<u16, kChunkCells> ids{};
        std::memcpy(ids.data(), payload.data(), sizeof ids);
        for (const u16 id : ids)
            ++counts[id];
    }
    std::string expected;
    const OwnedWorld world = compileExample("village");
    for (std::size_t i = 0; const woglac_block* block = woglac_block_at(world.get(), i); ++i)
        if (counts.contains(block->id))
            expected += std::string(block->uid) + ' ' + std::to_string(counts[block->id]) + '\n';
    ASSERT_GT(counts.size(), 4);
    EXPECT_THAT(count(source, "52"), FieldsAre(0, expected, _, _));
}

TEST_P(Clients, CountEveryCellOfAConstantExport) {
    EXPECT_THAT(count(folder.write("a.woglac", "export Block resultBlock = block.clay;"), "-1"),
                FieldsAre(0, "block.clay 4194304\n", "", _));
}

TEST_P(Clients, SayWhatIsWrong) {
    EXPECT_THAT(count(folder.write("a.woglac", "export Block resultBlock = clay;"), "1"),
                FieldsAre(1, "", HasSubstr("a.woglac:1:28: error"), _));
    EXPECT_THAT(count(folder.write("b.woglac", "export Float resultBlock = 1;"), "1"),
                FieldsAre(1, "", AllOf(HasSubstr("resultBlock"), Not(HasSubstr("Traceback"))), _));
}

INSTANTIATE_TEST_SUITE_P(Example, Clients, Values("C", "Python"), [](const auto& each) { return each.param; });

} // namespace
} // namespace woglac::test
