// The library as a guest in a process that has loaded the shared LLVM before it, and the example clients.

#include "tests/capi/support.h"
#include "tests/support/process.h"

#include <gmock/gmock.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>

#include <csignal>
#include <cstring>
#include <dlfcn.h>
#include <set>
#include <sstream>

namespace woglac::test {
namespace {

using namespace testing;

Outcome run(std::vector<std::string> command) { return Process(std::move(command)).wait(); }

TEST(Host, SeesExactlyTheFunctionsOfTheHeader) {
    std::set<std::string> declared{"WOGLAC_1.0"}, exported{"WOGLAC_1.0"};
    std::istringstream header(readFile(WOGLAC_SOURCE_DIR "/tools/capi/woglac.h"));
    for (std::string word; header >> word;)
        if (word.starts_with("woglac_") && word.find('(') != std::string::npos)
            declared.insert(word.substr(0, word.find('(')));
    std::istringstream symbols(run({"nm", "-D", "--defined-only", "--format=just-symbols", WOGLAC_LIBRARY}).out);
    for (std::string name; symbols >> name;)
        exported.insert(name.substr(0, name.find('@')));
    EXPECT_THAT(declared, Contains("woglac_generate"));
    EXPECT_EQ(exported, declared);
}

TEST(Host, GetsNoAllocatorAndNoLlvmFromTheLibrary) {
    EXPECT_THAT(run({"readelf", "--dynamic", WOGLAC_LIBRARY}).out,
                AllOf(HasSubstr("[libwoglac.so.1]"), Not(HasSubstr("malloc")), Not(HasSubstr("LLVM"))));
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
    const woglac_store_options options{.size = sizeof options, .path = folder.path().c_str()};
    woglac_store* store = nullptr;
    check(woglac_store_open(world.get(), &options, &store));
    EXPECT_EQ(handlers(), before);
    check(woglac_store_close(store));
    for (void* handler : before) {
        Dl_info owner{.dli_fname = ""};
        dladdr(handler, &owner);
        EXPECT_THAT(owner.dli_fname, Not(HasSubstr("libwoglac"))) << "loading the library has set a handler";
    }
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
