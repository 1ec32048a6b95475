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
    for (const auto& [name, cpu] : kCpuNames)
        if (cpu != Cpu::Native && hostSupports(cpu))
            setUps.emplace_back(name, WorldOptions{.target = codegen::Target::of(cpu), .engine = {.callsUntilHot = 0}});

    // LLVM can lower AVX-512's kind of code for any CPU, so it is tested on machines without it too.
    WorldOptions wide{.target = {.lanes = 16, .hasMaskRegisters = true}, .engine = {.cacheBytes = 1 << 18}};
    const SwitchInfo& fastPath = kSwitches[seed % kSwitches.size()];
    wide.switches.*fastPath.member = false;
    setUps.emplace_back(fmt::format("16 lanes without {}", fastPath.name), wide);
    return setUps;
}

void expectSameBytesInEverySetUp(const RandomProgram& program, u32 seed) {
    WorldOptions plain{.interprets = true};
    for (const SwitchInfo& fastPath : kSwitches)
        plain.switches.*fastPath.member = false;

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

TEST(HardPrograms, KeepAStoredPerChunkValueUniform) {
    expectSameBytesInEverySetUp({R"(Float h = perlin2D(4, #1) * 30; Float low = minPC(h) - 3;
        Float p = valueNoisePC(4, #1, randPC(#2)) * 2 + 1;
        export Float a = sampleOffset(h, float3(low, 0, 0)) + sampleOffset(low, float3(16, 0, 0));
        export Float b = sampleAt(perlin3D(2, #3), float3(0, 0, low));
        export Float c = voronoi2D(2, #1, 0, p) + valueNoise2D(2, #3, p);)",
                                 {{32, 48, 0}}},
                                0);
}

TEST(HardPrograms, ShareAParamBetweenAStructureAndOneThatReadsIt) {
    expectSameBytesInEverySetUp(
        {R"(component cube { param Block under; node (0, 0, 0) e; block (0, 0, 0) (3, 3, 3) = under ?: block.wood; }
        rule Tree { param under = worldPos()::z() < 2 ? block.dirt : block.undefined; rule -> cube::e; }
        Block trees = spawn2D(Tree, 1, #1, 0, rand2D(#1) < 0.02);
        rule Hut { param under = sampleAt(trees, worldPos2D()); rule -> cube::e; }
        export Block v = spawn2D(Hut, 1, #2, 0, rand2D(#3) < 0.02) ?: trees;)",
         {{32, 48, 0}}},
        0);
}

TEST(HardPrograms, GuardANoiseThatDependsOnAGuardedOne) {
    expectSameBytesInEverySetUp({R"(Float z = worldPos()::z(); Float t = randPC(#1);
        biome param Float d ?= osimplex3D(1, #1) > 0.2 + z * 0.1 ? 5 : 1;
        biome a { condition t = 0 +- 1; } biome b { condition t = 1 +- 1; param d = 9; }
        Float w = biome(d, weighted, 2);
        export Bool v = sampleOffset(rand3D(#4), float3(w, 0, 0)) > z * 0.1 && w > 3;)",
                                 {{32, 48, 0}}},
                                0);
}

class RandomPrograms : public testing::TestWithParam<u32> {};

/// `WOGLAC_PROGRAMS` and `WOGLAC_FIRST_PROGRAM` choose other seeds, for a long run.
TEST_P(RandomPrograms, GiveTheSameBytesInEverySetUp) {
    const u32 first = fromEnvironment("WOGLAC_FIRST_PROGRAM", 0);
    for (u32 seed = first + GetParam(); seed < first + fromEnvironment("WOGLAC_PROGRAMS", 48); seed += kGroups)
        expectSameBytesInEverySetUp(randomProgram(seed), seed);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomPrograms, testing::Range(0u, kGroups));

} // namespace
} // namespace woglac::test
