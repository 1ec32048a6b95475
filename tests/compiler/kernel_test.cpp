#include "compiler/ir/place.h"
#include "tests/support/cases.h"
#include "tests/support/test_world.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace woglac::test {
namespace {

using namespace ir;
using testing::ElementsAre;

const Kernel& kernelOf(const TestWorld& world, std::string_view name) {
    return world.plan().kernels[world.plan().fields[world.output(name).field].as<Computed>()->kernel];
}

/// How many choices each instruction of a kind stands inside.
std::vector<int> depthsOf(const Kernel& kernel, Op op) {
    std::vector<int> depths;
    int depth = 0;
    for (const Instruction& at : kernel.code) {
        depth += at.op == Op::If || at.op == Op::Unless ? 1 : at.op == Op::EndIf ? -1 : 0;
        if (at.op == op)
            depths.push_back(depth);
    }
    return depths;
}

std::vector<std::string> computedFields(const TestWorld& world) {
    std::vector<std::string> names;
    for (const Field& field : world.plan().fields)
        if (field.as<Computed>())
            names.push_back(field.name);
    return names;
}

/// The one block that bounds give a chunk, before any cell is computed.
std::optional<u16> provenBlock(const TestWorld& world, Int3 origin) {
    engine::Tiles& tiles = world.worker().tiles();
    const engine::Columns::Scope scope(tiles.columns());
    const auto allocate = [&](std::size_t bytes) { return tiles.columns().allocateTemporary(bytes); };
    const auto result = withStack([&] { return tiles.compute(world.output("v").field, origin, nullptr, allocate); });
    return std::holds_alternative<u32>(result) ? std::optional<u16>(std::get<u32>(result)) : std::nullopt;
}

WorldOptions withoutPruning() {
    WorldOptions options;
    options.switches.prune = false;
    return options;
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

TEST(Schedule, BranchesAroundACostlySideOnly) {
    const TestWorld world(R"(Float z = worldPos()::z() + worldPos()::x();
        export Float dear = z < 5 ? pow(z, 1.7) : 0;
        export Float cheap = z < 5 ? sqrt(z) : 0;
        export Bool late = pow(z, 1.7) > 2 && z < 5;)",
                          withoutPruning());
    EXPECT_THAT(depthsOf(kernelOf(world, "dear"), Op::Lanewise), ElementsAre(1));
    EXPECT_THAT(depthsOf(kernelOf(world, "cheap"), Op::FSqrt), ElementsAre(0));
    EXPECT_THAT(depthsOf(kernelOf(world, "late"), Op::Lanewise), ElementsAre(1));
}

TEST(Stages, ComputeAColumnOnceForAllItsChunks) {
    const TestWorld world(
        "export Block v = worldPos()::z() + perlin3D(1, #2) < perlin2D(4, #1) ? block.a : block.air;");
    EXPECT_THAT(computedFields(world), ElementsAre("v", "columns of v"));

    engine::Instruments::Costs costs;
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

TEST(Bounds, SettleTheSkyAndTheDeepButNotTheSurface) {
    const TestWorld world(
        "export Block v = 40 - worldPos()::z() + perlin2D(4, #1) + osimplex3D(2, #2) * 9 > 0 ? block.a : block.air;");
    EXPECT_EQ(provenBlock(world, {0, 0, 64}), kAir);
    EXPECT_EQ(provenBlock(world, {0, 0, 0}), world.block("block.a"));
    EXPECT_EQ(provenBlock(world, {0, 0, 32}), std::nullopt);
}

TEST(Bounds, SurvivePowersSamplesAndDoubtfulTerms) {
    for (const char* solid :
         {"pow(z / height, 2.5) + perlin3D(2, #2) * 0.1 < 1", "exp((height - z) * 0.05) + perlin3D(2, #2) * 0.1 > 1",
          "log(z / height) + perlin3D(2, #2) * 0.1 < 0", "height - z + mod(z, 3) + atan2(z, height) > 0",
          "density + clamp(sqrt(perlin3D(1, #3)), 0, 1) * 0 > 0 || density > 3",
          "density::sampleOffset(float3(1, 0, 1)) > 0",
          "density::sampleOffset(float3(perlin3D(2, #4), 0, perlin3D(2, #5)) * 9) > 0",
          "(density > 0)::sampleOffset(float3(0, 0, rand2D(#6) * 7))"}) {
        const TestWorld world(fmt::format(R"(Float z = worldPos()::z(); Float height = 100 + perlin2D(4, #1) * 9;
            Float density = height - z + osimplex3D(2, #2) * 9;
            export Block v = {} ? block.a : block.air;)",
                                          solid));
        for (const auto& [z, block] : {std::pair{16, world.block("block.a")}, {192, kAir}})
            EXPECT_EQ(provenBlock(world, {0, 0, z}), block) << solid;
    }
}

TEST(Bounds, BoundABlendOfBiomesByThoseThatArePresent) {
    const TestWorld world(R"(Float side = worldPos()::x(); Float z = worldPos()::z();
        biome param Float density ?= 40 - z + perlin3D(2, #1) * 9;
        biome low { condition side = -9000 +- 9000; }
        biome high { condition side = 9000 +- 9000; param density = 200 - z; }
        export Block v = biome(density, weighted, 2) > 0 ? block.a : block.air;)");
    EXPECT_EQ(provenBlock(world, {-4096, 0, 96}), kAir);
    EXPECT_EQ(provenBlock(world, {4096, 0, 96}), world.block("block.a"));
    const std::vector<Int3> between = chunksIn({0, 0, 48}, {0, 0, 192});
    EXPECT_THAT(std::ranges::count_if(between, [&](Int3 chunk) { return !provenBlock(world, chunk); }),
                testing::AllOf(testing::Ge(1), testing::Le(6)));
}

TEST(Bounds, AllowForRoundingInABlendOfEqualValues) {
    // Rounding puts such a blend to either side of the one value that goes into it.
    const TestWorld world(R"(Float kind = randPC(#1); biome param Float p ?= worldPos()::z() < 99 ? 0.7 : 5;
        biome a { condition kind = 0.2 +- 1; } biome b { condition kind = 0.8 +- 1; }
        export Block v = biome(p, weighted, 3) > 0.7 ? block.a : block.air;)");
    EXPECT_THAT(world.values<u16>("v"),
                testing::AllOf(testing::Contains(kAir), testing::Contains(world.block("block.a"))));
}

TEST(Bounds, TrustNoColumnThatHoldsANaN) {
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
        export Bool alwaysOpen = osimplex3D(2, #2) > 0;)",
                          withoutPruning());
    EXPECT_THAT(depthsOf(kernelOf(world, "compared"), Op::Lanewise), ElementsAre(1));
    EXPECT_THAT(depthsOf(kernelOf(world, "used"), Op::Lanewise), ElementsAre(0));
    EXPECT_THAT(depthsOf(kernelOf(world, "alwaysOpen"), Op::Lanewise), ElementsAre(0));
}

TEST(Lowering, FollowsAChainOfTenThousandVariables) {
    std::string source = "Float a0 = worldPos()::x();\n";
    for (int i = 1; i <= 10'000; ++i)
        source += fmt::format("Float a{} = sampleOffset(a{}, float3(1, 0, 0));\n", i, i - 1);
    EXPECT_EQ(TestWorld(source + "export Float v = a10000;").values<float>("v")[5], 10'005);
}

} // namespace
} // namespace woglac::test
