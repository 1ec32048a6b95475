// Built worlds against the executable, whose bytes the conformance tests pin. WOGLAC_ALL_CASES=1 runs every case.

#include "compiler/support/cpu.h"
#include "tests/built/support.h"

namespace woglac::test {
namespace {

namespace fs = std::filesystem;

/// NaN, infinities and overflow are where machines differ, and structures that fail throw on a stack of our own.
bool isDelicate(const fs::path& source) {
    return std::ranges::any_of(
        std::array{"nan", "special", "extreme", "out-of-range", "far", "dead-ends"},
        [&](const char* word) { return source.stem().string().find(word) != std::string::npos; });
}

std::vector<fs::path> chosenCases() {
    constexpr int kSpread = 10;
    std::set<fs::path> all;
    for (const fs::path& file : fs::recursive_directory_iterator(sourceFolder() / "tests/conformance/cases"))
        if (file.extension() == ".woglac" && !file.filename().string().starts_with('_') && Case(file).errorLine == 0)
            all.insert(file);
    for (const char* name : kExampleNames)
        all.insert(examplePath(name));
    std::vector<fs::path> chosen;
    for (int index = 0; const fs::path& file : all)
        if (index++ % kSpread == 0 || isDelicate(file) || std::getenv("WOGLAC_ALL_CASES") != nullptr)
            chosen.push_back(file);
    return chosen;
}

std::string requestsOf(const Case& program) {
    std::string requests;
    for (const auto& [name, type] : program.testedExports()) {
        requests += requestsFor(program.chunks, name, type);
        const auto [x, y, z] = program.chunks.front();
        for (const char* options : {"step=2", "bare", "step=4 bare"})
            requests += fmt::format("getData {} {} {} {} {} {}\n", x, y, z, name, nameOf(type), options);
    }
    return requests;
}

void expectSameBytes(const std::vector<Case>& programs) {
    Standalone server(testedSystem());
    for (const Case& program : programs)
        server.add(program.flags);
    server.link();
    for (std::size_t world = 0; world < programs.size(); ++world) {
        const Case& program = programs[world];
        const std::string requests = requestsOf(program);
        const Replies expected = parseReplies(runWoglac(program.flags, requests).out);
        ASSERT_FALSE(expected.empty());
        for (const auto& [name, cpu] : kCpuNames) {
            if (testedSystem() == "linux-arm64" ? cpu != Cpu::Native : cpu == Cpu::Native || !hostSupports(cpu))
                continue;
            const Outcome outcome =
                runCommand(server.command(program.flags + Words{"--cpu", std::string(name)}, world), requests);
            const std::string subject = fmt::format("{} on {}", fmt::join(program.flags, " "), name);
            EXPECT_EQ(outcome.status, 0) << subject << outcome.err;
            Replies actual = parseReplies(outcome.out);
            for (const auto& [key, payload] : expected)
                EXPECT_TRUE(actual[key] == payload) << subject << ": " << key;
        }
    }
}

TEST(BuiltCases, GiveTheSameBytes) {
    const std::vector<fs::path> sources = chosenCases();
    ASSERT_GT(sources.size(), 20);
    expectSameBytes(std::vector<Case>(sources.begin(), sources.end()));
}

TEST(BuiltOverworld, GivesTheSameBytes) {
    std::vector<Case> programs;
    for (const char* source : {"tests/bench/worlds/overworld.woglac", "examples/overworld/overworld.woglac"}) {
        Case& program = programs.emplace_back(sourceFolder() / source);
        program.exports = {{"resultBlock", Type::Block}};
        program.chunks = chunksIn({-32, -32, -32}, {32, 32, 128});
    }
    expectSameBytes(programs);
}

} // namespace
} // namespace woglac::test
