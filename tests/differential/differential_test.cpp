#include "compiler/codegen/jit.h"
#include "tests/differential/random_program.h"
#include "tests/support/test_world.h"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <set>

namespace woglac::test {
namespace {

constexpr u32 kGroups = 8;

std::vector<std::pair<std::string, WorldOptions>> setUpsFor(u32 seed) {
    std::vector<std::pair<std::string, WorldOptions>> setUps;
    setUps.emplace_back("interpreter", interpreted());
    for (const auto& [name, cpu] : kCpuNames) {
        WorldOptions options = compiledAtOnce();
        options.target = codegen::Target::of(cpu);
        if (cpu != Cpu::Native && hostSupports(cpu))
            setUps.emplace_back(name, options);
    }

    // LLVM can lower AVX-512's kind of code for any CPU, so it is tested on machines without it too.
    WorldOptions wide = compiledAtOnce();
    wide.target = {.lanes = 16, .hasMaskRegisters = true};
    wide.engine.cacheBytes = 1 << 18;
    const SwitchInfo& fastPath = kSwitches[seed % kSwitches.size()];
    wide.switches.*fastPath.member = false;
    setUps.emplace_back(fmt::format("16 lanes without {}", fastPath.name), wide);
    return setUps;
}

void expectSameBytesInEverySetUp(const RandomProgram& program, u32 seed) {
    WorldOptions plain = interpreted();
    for (const SwitchInfo& fastPath : kSwitches)
        plain.switches.*fastPath.member = false;

    // In half of them, some states share an ID.
    if (seed % 2 == 0)
        plain.blockMappings = {"block.stair=2,block.stair[facing=y+,hinge=left]=3,block.log=3"};

    static const Cpu widest = simdCpu();
    SCOPED_TRACE(fmt::format("program {}:\n{}", seed, program.source));
    const TestWorld reference(program.source, plain);
    std::map<std::pair<std::string, Int3>, std::string> expected;
    for (const ir::Output& output : reference.plan().outputs)
        for (const Int3& chunk : program.chunks)
            expected[{output.name, chunk}] = reference.payload(output.name, chunk);

    for (auto& [name, options] : setUpsFor(seed)) {
        options.blockMappings = plain.blockMappings;
        simdCpu() = options.target.cpu == Cpu::Native ? widest : options.target.cpu;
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

TEST_P(RandomPrograms, GiveTheSameBytesInEverySetUp) {
    for (u32 seed : seedsOfGroup(GetParam(), kGroups))
        expectSameBytesInEverySetUp(randomProgram(seed), seed);
}

#ifdef __x86_64__
TEST_P(RandomPrograms, CompileForAvx512OnAnyMachine) {
    for (u32 seed : seedsOfGroup(GetParam(), kGroups)) {
        const TestWorld world(randomProgram(seed).source);
        EXPECT_TRUE(list(world.plan(), codegen::Target::of(Cpu::Avx512), codegen::Listing::Assembly).find("zmm") !=
                    std::string::npos)
            << seed;
    }
}
#endif

INSTANTIATE_TEST_SUITE_P(Seeds, RandomPrograms, testing::Range(0u, kGroups));

bool variesIn(const std::vector<Int3>& chunks, const TestWorld& world, const ir::Output& output) {
    const std::size_t size = recordBytes(output.type);
    std::set<std::string> records;
    for (const Int3& chunk : chunks) {
        const std::string payload = world.payload(output.name, chunk);
        for (std::size_t at = 0; at < payload.size(); at += size)
            records.insert(payload.substr(at, size));
        if (records.size() > 1)
            return true;
    }
    return false;
}

TEST(RandomProgram, HasExportsThatVaryAndStructuresThatPaint) {
    int exports = 0, varying = 0, spawns = 0, painting = 0;
    for (u32 seed : seedsOfGroup(0, 1)) {
        const RandomProgram program = randomProgram(seed);
        const TestWorld world(program.source, interpreted());
        for (const ir::Output& output : world.plan().outputs) {
            const bool varies = variesIn(program.chunks, world, output);
            const bool isSpawn = output.name.starts_with("spawned");
            exports += 1;
            varying += varies;
            spawns += isSpawn;
            painting += isSpawn && varies;
        }
    }
    EXPECT_GT(varying, exports * 3 / 4);
    EXPECT_GT(spawns, 10);
    EXPECT_GT(painting, spawns * 3 / 4);
}

} // namespace
} // namespace woglac::test
