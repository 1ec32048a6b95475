// The time that one tile of each noise takes in process, with every cell computed.
#include "tests/support/test_world.h"

#include <benchmark/benchmark.h>

namespace woglac::test {
namespace {

void computeTiles(benchmark::State& state, const std::string& type, const std::string& expression) {
    const TestWorld world("export " + type + " v = " + expression + ";");
    world.payload("v");
    i32 tiles = 0;
    for ([[maybe_unused]] auto round : state) {
        const Int3 origin{tiles % 64 * kChunkSide, tiles / 64 % 4096 * kChunkSide, 0};
        benchmark::DoNotOptimize(world.worker().tile(world.output("v").field, origin, nullptr));
        ++tiles;
    }
}

} // namespace
} // namespace woglac::test

int main(int argc, char** argv) {
    const auto add = [](const char* type, const char* expression) {
        benchmark::RegisterBenchmark(expression, woglac::test::computeTiles, type, expression)
            ->Unit(benchmark::kMicrosecond);
    };
    for (const char* expression :
         {"rand2D(#1)", "perlin2D(4, #1)", "osimplex2D(4, #1)", "valueNoise2D(4, #1, randPC(#2))",
          "voronoi2D(4, #1, 0, 2)", "voronoi2D(4, #1, 0, 1.5)", "rand3D(#1)", "perlin3D(4, #1)", "osimplex3D(4, #1)",
          "sin(rand3D(#1))", "pow(rand3D(#1), 1.5)"})
        add("Float", expression);
    add("Bool", "poissonDisc2DBool(#1, 3)");
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
}
