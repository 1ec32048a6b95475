#include "compiler/codegen/jit.h"
#include "compiler/ir/place.h"
#include "tests/support/test_world.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace woglac::test {
namespace {

using namespace ir;
using testing::ElementsAre;
using testing::HasSubstr;

const Kernel& kernelOf(const TestWorld& world, std::string_view name) {
    return world.plan().kernels[world.plan().fields[world.output(name).field].kernel.value()];
}

/// How many choices each instruction of a kind stands inside.
std::vector<int> depthsOf(const Kernel& kernel, Op op) {
    std::vector<int> depths;
    int depth = 0;
    for (const Instruction& at : kernel.code) {
        depth += at.op == Op::If ? 1 : at.op == Op::EndIf ? -1 : 0;
        if (at.op == op)
            depths.push_back(depth);
    }
    return depths;
}

std::vector<std::string> computedFields(const TestWorld& world) {
    std::vector<std::string> names;
    for (const Field& field : world.plan().fields)
        if (field.kernel)
            names.push_back(field.name);
    return names;
}

std::optional<u16> provenBlock(const TestWorld& world, Int3 origin) {
    std::vector<std::byte> payload(kChunkCells * sizeof(u16));
    return world.worker().generateUnlessUniform(world.output("v"), origin, payload.data());
}

TEST(Builder, FoldsOnlyWhatChangesNoResult) {
    Graph graph;
    const F32 x = toFloat(Place::own(graph).position[0]);
    EXPECT_EQ((F32(16777216.0f) + 1.0f + 1.0f).known(), 16777216.0f);
    EXPECT_TRUE((x * 1.0f).sameAs(x));
    EXPECT_TRUE((x / 4.0f).sameAs(x * 0.25f));
    EXPECT_TRUE((x + 1.0f).sameAs(1.0f + x));
    // These would lose -0, NaN, or a rounding.
    EXPECT_TRUE((x + 0.0f).is(Op::FAdd));
    EXPECT_TRUE((x * 0.0f).is(Op::FMul));
    EXPECT_TRUE((x / 3.0f).is(Op::FDiv));
    EXPECT_EQ(toInt(F32(NAN)).bits(), 0x80000000);
}

TEST(Schedule, PutsEachValueInItsOutermostLoop) {
    const TestWorld world("Float3 p = worldPos(); export Float v = p::x() * 3 + p::z() * 5;");
    const Kernel& kernel = kernelOf(world, "v");
    std::vector<Level> products, sums;
    for (const Instruction& at : kernel.code)
        if (at.op == Op::FMul || at.op == Op::FAdd)
            (at.op == Op::FMul ? products : sums).push_back(at.level);
    EXPECT_THAT(products, ElementsAre(Level::Z, Level::X));
    EXPECT_THAT(sums, ElementsAre(Level::Cell));
    EXPECT_THAT(toString(kernel), HasSubstr("  for each z:\n"));
}

TEST(Schedule, BranchesAroundACostlySideOnly) {
    const TestWorld world(R"(Float z = worldPos()::z() + worldPos()::x();
        export Float dear = z < 5 ? pow(z, 1.7) : 0;
        export Float cheap = z < 5 ? sqrt(z) : 0;
        export Bool late = pow(z, 1.7) > 2 && z < 5;)");
    EXPECT_THAT(depthsOf(kernelOf(world, "dear"), Op::Lanewise), ElementsAre(1));
    EXPECT_THAT(depthsOf(kernelOf(world, "cheap"), Op::FSqrt), ElementsAre(0));
    EXPECT_THAT(depthsOf(kernelOf(world, "late"), Op::Lanewise), ElementsAre(1));
}

TEST(Stages, ComputeAColumnOnceForAllItsChunks) {
    const TestWorld world(
        "export Block v = worldPos()::z() + perlin3D(1, #2) < perlin2D(4, #1) ? block.a : block.air;");
    EXPECT_THAT(computedFields(world), ElementsAre("v", "columns of v"));

    std::vector<engine::Instruments::Cost> costs;
    engine::Worker worker(world.engine(), {.costs = &costs});
    std::vector<std::byte> payload(kChunkCells * sizeof(u16));
    for (i32 z : {0, 64, -16, 16})
        worker.generate(world.output("v"), {0, 0, z}, payload.data());
    EXPECT_EQ(costs.back().runs, 1);
}

TEST(Stages, StoreWhatIsSharedOrSampledUnlessItIsCheap) {
    const TestWorld world(R"(Float hills = perlin2D(4, #1); Float rough = perlin2D(1, #2); Float dice = rand2D(#3);
        export Float a = hills + 1;
        export Float b = hills * rough::sampleOffset(float3(3, 0, 0)) + dice::sampleOffset(float3(1, 0, 0));)");
    EXPECT_THAT(computedFields(world), testing::UnorderedElementsAre("a", "b", "hills", "rough"));
}

TEST(Probes, SettleTheSkyAndTheDeepButNotTheSurface) {
    const TestWorld world(
        "export Block v = 40 - worldPos()::z() + perlin2D(4, #1) + osimplex3D(2, #2) * 9 > 0 ? block.a : block.air;");
    EXPECT_EQ(provenBlock(world, {0, 0, 64}), kAir);
    EXPECT_EQ(provenBlock(world, {0, 0, 0}), world.block("block.a"));
    EXPECT_EQ(provenBlock(world, {0, 0, 32}), std::nullopt);
}

TEST(Probes, BoundABlendOfBiomesByThoseThatArePresent) {
    const TestWorld world(R"(Float side = worldPos()::x(); Float z = worldPos()::z();
        biome param Float density ?= 40 - z + perlin3D(2, #1) * 9;
        biome low { condition side = -9000 +- 9000; }
        biome high { condition side = 9000 +- 9000; param density = 200 - z; }
        export Block v = biome(density, weighted, 2) > 0 ? block.a : block.air;)");
    EXPECT_EQ(provenBlock(world, {-4096, 0, 96}), kAir);
    EXPECT_EQ(provenBlock(world, {4096, 0, 96}), world.block("block.a"));
    EXPECT_EQ(provenBlock(world, {0, 0, 96}), std::nullopt);
}

TEST(Probes, AllowForRoundingInABlendOfEqualValues) {
    // Rounding puts such a blend to either side of the one value that goes into it.
    const TestWorld world(R"(Float kind = randPC(#1); biome param Float p ?= worldPos()::z() < 99 ? 0.7 : 5;
        biome a { condition kind = 0.2 +- 1; } biome b { condition kind = 0.8 +- 1; }
        export Block v = biome(p, weighted, 3) > 0.7 ? block.a : block.air;)");
    EXPECT_THAT(world.values<u16>("v"),
                testing::AllOf(testing::Contains(kAir), testing::Contains(world.block("block.a"))));
}

TEST(Probes, TrustNoColumnThatHoldsANaN) {
    const TestWorld world(R"(Float height = worldPos2D() == float2(3, 3) ? 0 / 0 : 50 + perlin2D(4, #1);
        export Block v = worldPos()::z() < height ? block.a : block.air;)");
    EXPECT_EQ(provenBlock(world, {16, 0, 0}), world.block("block.a"));
    EXPECT_EQ(provenBlock(world, {0, 0, 0}), std::nullopt);
    EXPECT_EQ(world.values<u16>("v")[3 + 16 * 3], kAir);
}

TEST(Guards, SpareANoiseOnlyWhereNothingButComparisonsReadsIt) {
    const TestWorld world(R"(Float density = 40 - worldPos()::z() + osimplex3D(2, #2) * 9;
        export Bool compared = density > 0;
        export Float used = density > 0 ? density : 0;
        export Bool alwaysOpen = osimplex3D(2, #2) > 0;)");
    // Only simplex noise rounds down here.
    EXPECT_THAT(depthsOf(kernelOf(world, "compared"), Op::FFloor), ElementsAre(1, 1, 1));
    EXPECT_THAT(depthsOf(kernelOf(world, "used"), Op::FFloor), ElementsAre(0, 0, 0));
    EXPECT_THAT(depthsOf(kernelOf(world, "alwaysOpen"), Op::FFloor), ElementsAre(0, 0, 0));
}

TEST(Lowering, FollowsAChainOfTenThousandVariables) {
    std::string source = "Float a0 = worldPos()::x();\n";
    for (int i = 1; i <= 10'000; ++i)
        source += fmt::format("Float a{} = sampleOffset(a{}, float3(1, 0, 0));\n", i, i - 1);
    EXPECT_EQ(TestWorld(source + "export Float v = a10000;").values<float>("v")[5], 10'005);
}

#ifdef __x86_64__
TEST(Codegen, UsesEachInstructionSetsWidestVectorsAndNeverFuses) {
    const TestWorld world("export Float v = osimplex3D(2, #1) * worldPos()::x() + 1;");
    using Cpu;
    for (const auto& [cpu, product] :
         {std::pair{Cpu::Sse2, "\tmulps\t%xmm"}, {Cpu::Avx2, "vmulps\t%ymm"}, {Cpu::Avx512, "vmulps\t%zmm"}}) {
        const std::string assembly = list(world.plan().kernels, codegen::Target::of(cpu), codegen::Listing::Assembly);
        EXPECT_THAT(assembly, testing::AllOf(HasSubstr(product), Not(HasSubstr("fmadd")), Not(HasSubstr("call"))));
    }
}
#endif

} // namespace
} // namespace woglac::test
