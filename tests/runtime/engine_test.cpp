#include "compiler/codegen/jit.h"
#include "tests/support/cases.h"
#include "tests/support/test_world.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <thread>

namespace woglac::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// Fields that sample each other, Poisson discs, biomes, and a structure that reads another.
constexpr const char* kTangle = R"(pragma biomeGridSize = 32;
    Float heat = randPC(#1); biome param Float lift ?= 4;
    biome warm { condition heat = 0.2 +- 0.3; param lift = 12; } biome cold { condition heat = 0.8 +- 0.3; }
    Float h = (biome(lift, weighted, 2) + perlin2D(2, #3) * 8)::sampleAvg2D(3)::sampleAvg2D(20);
    component post { node (0, 0, 0) foot; block (0, 0, 0) (2, 2, 3 + randL(#1) * 20) = block.post; }
    rule toPost { rule -> post::foot; }
    Block posts = spawn2D(toPost, 1, #4, h, poissonDisc2DBool(#5, 4));
    component tent { condition !bool(posts); node (0, 0, 0) foot; block (-9, 0, 2) (9, 2, 5) = posts ?: block.cloth; }
    rule toTent { rule -> tent::foot; rule -> void; }
    export Block v = spawn2D(toTent, 1, #2, h, rand2D(#6) < 0.02) ?: posts;)";

TEST(Workers, AgreeWhateverTheThreadsOrderOrCache) {
    const std::vector<Int3> chunks = chunksIn({-64, -64, 0}, {48, 48, 16});
    const TestWorld alone(kTangle);
    std::map<Int3, std::string> expected;
    for (const Int3& chunk : chunks)
        expected[chunk] = alone.payload("v", chunk);

    for (std::size_t cacheBytes : {0, 1 << 26}) {
        WorldOptions options = withCacheOf(cacheBytes);
        options.engine.tiering = engine::Tiering::InBackground;
        const TestWorld shared(kTangle, options);
        shared.engine().code().expect(1000, 1'000'000);
        std::vector<std::jthread> threads;
        for (std::size_t stride : {1, 37, 127}) {
            threads.emplace_back([&, stride] {
                engine::Worker worker(shared.engine());
                std::string payload(kChunkCells * sizeof(u16), '\0');
                for (std::size_t i = 0; i < chunks.size(); ++i) {
                    const Int3& chunk = chunks[i * stride % chunks.size()];
                    worker.generate(shared.output("v"), chunk, reinterpret_cast<std::byte*>(payload.data()));
                    EXPECT_TRUE(payload == expected.at(chunk));
                }
            });
        }
    }
}

std::string smoothedTimes(int levels, std::string_view noise) {
    std::string source = fmt::format("Float a0 = {};\n", noise);
    for (int i = 1; i <= levels; ++i)
        source += fmt::format("Float a{} = a{}::sampleAvg2D(1);\n", i, i - 1);
    return source + fmt::format("export Float v = a{};", levels);
}

TEST(NestedSampling, ComputesEachTileOnceEvenWithoutACache) {
    const TestWorld world(smoothedTimes(24, "perlin2D(2, #1)"), withCacheOf(0));
    engine::Instruments::Costs costs;
    std::vector<std::byte> payload(kColumnCells * sizeof(float));
    engine::Worker(world.engine(), {.costs = &costs}).generate(world.output("v"), {}, payload.data());
    // The noise is needed in a diamond of 1,201 tiles.
    EXPECT_LE(costs[ir::FieldId{0}].runs, 1201);
}

TEST(NestedSampling, IsRefusedPastTheLimit) {
    EXPECT_THAT([] { const TestWorld world(smoothedTimes(40, "perlin3D(2, #1)")); },
                testing::ThrowsMessage<std::runtime_error>(
                    testing::ContainsRegex("test.woglac:[0-9]+:[0-9]+: error: .*limit of 256 MiB")));
}

TEST(NestedSampling, IsRefusedPastTheLimitInAStructureToo) {
    std::string source = smoothedTimes(40, "perlin3D(2, #1)");
    source.resize(source.find("export"));
    source += R"(component c { node (0, 0, 0) e; block (0, 0, 0) (3, 3, 3) = a40 > 0 ? block.a : block.b; }
        rule R { rule -> c::e; }
        export Block v = spawn2D(R, 0, #1, 0, worldPos2D() == float2(0));)";
    EXPECT_THAT([&] { const TestWorld world(source); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("limit of 256 MiB")));
}

TEST(Workers, StartATallColumnAfreshWhenItOutgrowsTheCache) {
    const std::string source = "export Float v = osimplex3D(2, #1)::sampleOffset(float3(0, 0, 5));";
    const TestWorld small(source, withCacheOf(0)), large(source);
    for (i32 z = 0; z < 16 * 400; z += 16)
        ASSERT_TRUE(small.payload("v", {0, 0, z}) == large.payload("v", {0, 0, z})) << z;
}

TEST(Workers, ShareTheTilesOfAColumn) {
    const TestWorld world("export Float v = worldPos()::z() + perlin2D(4, #1);");
    world.payload("v");
    engine::Instruments::Costs costs;
    std::vector<std::byte> payload(kChunkCells * sizeof(float));
    engine::Worker(world.engine(), {.costs = &costs}).generate(world.output("v"), {0, 0, 16}, payload.data());
    EXPECT_THAT(costs, ElementsAre(testing::Field(&engine::Instruments::Cost::runs, 1),
                                   testing::Field(&engine::Instruments::Cost::runs, 0)));
}

class Tiering : public testing::Test {
protected:
    struct Counting : ir::Backend {
        explicit Counting(int& count) : compiled(count) {}
        ir::KernelFunction recall(const ir::Kernel&) override { return nullptr; }
        ir::KernelFunction compile(const ir::Kernel& kernel) override {
            ++compiled;
            return jit->compile(kernel);
        }

        int& compiled;
        std::unique_ptr<ir::Backend> jit = codegen::makeJit(codegen::Target::of(Cpu::Native), "");
    };

    int chunksUntilCompiled(u64 toCome) const {
        int compiled = 0, chunks = 0;
        engine::Engine engine(world.plan(), std::make_unique<Counting>(compiled));
        engine.code().expect(1000, toCome);
        engine::Worker worker(engine);
        std::vector<std::byte> payload(kChunkCells * sizeof(float));
        for (; compiled == 0 && chunks < 100'000; ++chunks)
            worker.generate(world.output("v"), {0, 0, 16 * chunks}, payload.data());
        return chunks;
    }

    TestWorld world{"export Float v = rand3D(#1);"};
};

TEST_F(Tiering, CompilesWhatIsHotAndSoonerIfMuchIsToCome) {
    const int unforeseen = chunksUntilCompiled(0);
    EXPECT_THAT(unforeseen, AllOf(testing::Gt(100), testing::Lt(100'000)));
    EXPECT_LT(chunksUntilCompiled(1'000'000), unforeseen / 8);
}

TEST(Workers, ThrowWhatFailsBeneathARunningKernel) {
    struct FailsLater : ir::Backend {
        std::unique_ptr<ir::Backend> jit = codegen::makeJit(codegen::Target::of(Cpu::Native), "");
        ir::KernelFunction recall(const ir::Kernel&) override { return nullptr; }
        ir::KernelFunction compile(const ir::Kernel& kernel) override {
            return kernel.name == "v" ? jit->compile(kernel) : throw std::bad_alloc();
        }
    };
    const TestWorld world("export Float v = perlin2D(2, #1)::sampleOffset(float3(1));");
    engine::Engine engine(world.plan(), std::make_unique<FailsLater>(), compiledAtOnce().engine);
    std::vector<std::byte> payload(kColumnCells * sizeof(float));
    EXPECT_THROW(engine::Worker(engine).generate(world.output("v"), {}, payload.data()), std::bad_alloc);
}

/// Grows `far` from x = 0 and from x = 1, and paints a dot at x = 2.
std::vector<std::string> warningsOf(std::string_view rules, std::string_view radius = "1") {
    const TestWorld world(fmt::format(R"(component dot {{ node (0, 0, 0) at; block (0, 0, 0) = block.dot; }}
        {}
        rule start {{ rule -> dot::at !1 {{ condition worldPos()::x() == 2; }} rule -> far !2; }}
        export Block v = spawn2D(start, {}, #1, 0, worldPos()::y() == 0 && worldPos()::x() >= 0 && worldPos()::x() < 3);)",
                                      rules, radius));
    const std::vector<u16> blocks = world.values<u16>("v");
    EXPECT_THAT(std::span(blocks).first(3), ElementsAre(kUndefinedBlock, kUndefinedBlock,
                                                        radius == "1" ? world.block("block.dot") : kUndefinedBlock));
    world.engine().warnings().summarise();
    return world.warnings();
}

auto reportsOnce(const std::string& line, const std::string& cause, const std::string& count = "2") {
    return ElementsAre(AllOf(HasSubstr("test.woglac:" + line + ":"),
                             HasSubstr("warning: the structure of rule 'start' at (0, 0, 0)"), HasSubstr(cause)),
                       HasSubstr("left out " + count + " times"));
}

TEST(FailedStructures, AreReportedOnceByRuleLineAndPosition) {
    EXPECT_THAT(warningsOf("rule far { condition false; }"), reportsOnce("3", "no option left"));
    EXPECT_THAT(warningsOf("rule far { rule -> far; }"), reportsOnce("2", "rule 'far' at the limit of 4096"));
    EXPECT_THAT(
        warningsOf("rule far { param Float n ?= 0; param n = n + 1; condition n < 20; rule -> far; rule -> far; }"),
        reportsOnce("2", "16384 rounds"));
    EXPECT_THAT(warningsOf("rule far { param Block timber; rule -> void; }"), reportsOnce("2", "'Block timber'"));
    EXPECT_THAT(warningsOf("component big { node (0, 0, 0) at; block (0, 0, 0) (float3(999 + randL(#1))) = block.dot; "
                           "} rule far { rule -> big::at; }"),
                reportsOnce("2", "2^28"));
    EXPECT_THAT(warningsOf("rule far { rule -> void; }", "65 + randC(#1)"), reportsOnce("4", "limit of 64", "3"));
}

TEST(NodeParams, OfOneNameDoNotMakeAStructureWaitForItself) {
    constexpr const char* kSource = R"(
        component trunk {{ param ComponentNode tip; node (0, 0, 0) e; block (localPos(worldPos(tip))) = block.log; }}
        component marker {{ node (0, 0, 3) top; }}
        rule Tree {{ param tip = marker.top; rule -> trunk::e; }}
        Block trees = spawn2D(Tree, 1, #1, 0, worldPos2D() == float2(0));
        Float shift = bool(trees) ? 2 : 0;
        component hut {{ node (0, 0, 0) e; node (shift, shift + 1, 0) door; }}
        rule Hut {{ param {} = hut.door; rule -> hut::e; }}
        export Block v = spawn2D(Hut, 1, #2, 0, worldPos2D() == float2(8)) ?: trees;)";
    const TestWorld same(fmt::format(kSource, "tip")), renamed(fmt::format(kSource, "other"));
    EXPECT_EQ(same.values<u16>("v")[cellOf({0, 0, 3})], same.block("block.log"));
    EXPECT_TRUE(same.payload("v") == renamed.payload("v"));
}

/// ac-worldgen differs: in the origin's chunk, its blocks see the `localPos()` of the provisional frame.
TEST(EntryPosition, DoesNotPinLocalPos) {
    const TestWorld world(R"(rule R { rule -> c::door; }
        component c {
            node (localPos()::x() + 3, 0, 0) door;
            block (0, 0, 0) (15, 0, 0) = localPos()::x()::mod(4) == 0 ? block.a : block.b;
        }
        export Block v = spawn2D(R, ~1, #1, 0, worldPos()::xy() == float2(8, 0));)");
    std::string row;
    for (const i32 chunk : {0, 16}) {
        const std::vector<u16> blocks = world.values<u16>("v", {chunk, 0, 0});
        for (const u16 block : std::span(blocks).first(16))
            row += block == world.block("block.a") ? 'a' : block == world.block("block.b") ? 'b' : '.';
    }
    EXPECT_EQ(row, ".....abbbabbbabbbabbb...........");
}

TEST(FieldParams, PassThroughThousandsOfFrames) {
    const TestWorld world(R"(component link {
            param Float n ?= 0; param Float sum ?= worldPos()::x() + localSeed() * 0;
            param n = n + 1; param sum = sum + 1;
            node (0, 0, 0) in; node (0, 0, 1) -> climb;
            block (0, 0, -n) (15, 0, -n) = n < 2999 ? block.undefined : sum == 2999 + 7 ? block.hit : block.air;
        }
        rule climb { rule -> link::in { param Float n ?= 0; condition n < 3000; } rule -> void; }
        export Block v = spawn2D(climb, 0, #1, 0, worldPos2D() == 0);)");
    const std::vector<u16> blocks = world.values<u16>("v");
    EXPECT_THAT(std::span(blocks).subspan(6, 3), ElementsAre(kAir, world.block("block.hit"), kAir));
}

constexpr const char* kThicket = R"(component link {{
        param Float n ?= 0; param n = n + 1; condition n < {};
        node (0, 0, 0) in; node (0, 0, 1) -> climb;
        block (-16, -16, 0) = randL(#1) < 0.5 ? block.a : block.b; block (16, 16, 0) = block.c; block (0, 9, 0) = block.d;
        block (0, -9, 0) = block.e; block (9, 0, 0) = block.f; block (-9, 0, 0) = block.g;
    }}
    rule climb {{ rule -> link::in; rule -> void; }}
    export Block v = spawn2D(climb, {}, #1, 0, true);)";

TEST(SpawnOnEveryColumn, PaintsTheSameWhenTheGrovesCannotAllBeHeld) {
    const std::string source = fmt::format(fmt::runtime(kThicket), 30, 1);
    EXPECT_TRUE(TestWorld(source).payload("v") == TestWorld(source, withCacheOf(0)).payload("v"));
}

TEST(SpawnOnEveryColumn, MeetsTheLimitForOneColumn) {
    const TestWorld world(fmt::format(fmt::runtime(kThicket), 1000, 0));
    EXPECT_NE(world.values<u16>("v")[9], kUndefinedBlock);
    EXPECT_THAT(world.warnings(), ElementsAre(HasSubstr("limit of 64 MiB")));
}

} // namespace
} // namespace woglac::test
