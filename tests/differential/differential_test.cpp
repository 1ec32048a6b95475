#include "tests/differential/random_program.h"
#include "tests/support/test_world.h"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

namespace woglac::test {
namespace {

constexpr u32 kGroups = 8;

u32 fromEnvironment(const char* name, u32 otherwise) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::stoul(text) : otherwise;
}

std::vector<std::pair<std::string, WorldOptions>> setUpsFor(u32 seed) {
    std::vector<std::pair<std::string, WorldOptions>> setUps;
    setUps.emplace_back("interpreter", WorldOptions{.interprets = true});
    for (const auto& [name, cpu] : codegen::kCpuNames)
        if (cpu != codegen::Cpu::Native && codegen::hostSupports(cpu))
            setUps.emplace_back(name, WorldOptions{.target = codegen::Target::of(cpu), .engine = {.callsUntilHot = 0}});

    // LLVM can lower AVX-512's kind of code for any CPU, so it is tested on machines without it too.
    WorldOptions wide{.target = {.lanes = 16, .hasMaskRegisters = true}, .engine = {.cacheBytes = 1 << 18}};
    const SwitchInfo& fastPath = kSwitches[seed % kSwitches.size()];
    wide.switches.*fastPath.member = false;
    setUps.emplace_back(fmt::format("16 lanes without {}", fastPath.name), wide);
    return setUps;
}

class RandomPrograms : public testing::TestWithParam<u32> {};

/// `WOGLAC_PROGRAMS` and `WOGLAC_FIRST_PROGRAM` choose other seeds, for a long run.
TEST_P(RandomPrograms, GiveTheSameBytesInEverySetUp) {
    WorldOptions plain{.interprets = true};
    for (const SwitchInfo& fastPath : kSwitches)
        plain.switches.*fastPath.member = false;

    const u32 first = fromEnvironment("WOGLAC_FIRST_PROGRAM", 0);
    for (u32 seed = first + GetParam(); seed < first + fromEnvironment("WOGLAC_PROGRAMS", 48); seed += kGroups) {
        const RandomProgram program = randomProgram(seed);
        SCOPED_TRACE(fmt::format("program {}:\n{}", seed, program.source));
        const TestWorld reference(program.source, plain);
        std::map<std::pair<std::string, Int3>, std::string> expected;
        for (const ir::Output& output : reference.plan().outputs)
            for (const Int3& chunk : program.chunks)
                expected[{output.name, chunk}] = reference.payload(output.name, chunk);

        for (const auto& [name, options] : setUpsFor(seed)) {
            const TestWorld world(program.source, options);
            for (const auto& [key, payload] : expected)
                ASSERT_TRUE(world.payload(key.first, key.second) == payload)
                    << fmt::format("{}: {} at {}", name, key.first, key.second);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomPrograms, testing::Range(0u, kGroups));

} // namespace
} // namespace woglac::test
