// Noise at a position, and the noises that are made of sites.
#include "compiler/support/hash.h"
#include "tests/support/test_world.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

namespace woglac::test {
namespace {

TEST(NoiseAt, IsTheShortFormAtAWholePosition) {
    for (int edition : {1, 2}) {
        for (const std::string call :
             {"rand2D(#1", "perlin2D(3, #1", "osimplex2D(1.5, #1", "fbm2D(2, #1, 3", "ridged2D(2, #1",
              "voronoi2D(3, #1, 2, 1.5", "rand3D(#1", "perlin3D(3, #1", "osimplex3D(1.5, #1", "fbm3D(2, #1, 3",
              "ridged3D(2, #1", "voronoi3D(0.7, #1, 0"}) {
            const char* here = call.find("2D") != std::string::npos ? "-(0 - worldPos2D())" : "-(0 - worldPos())";
            const TestWorld world(fmt::format(
                "pragma edition = {0}; export Float a = {1}); export Float b = {1}, {2});", edition, call, here));
            for (const Int3 origin : {Int3{}, Int3{-16, -48, -16}, Int3{(1 << 24) - 16, -(1 << 24), 4096}})
                EXPECT_TRUE(world.payload("a", origin) == world.payload("b", origin))
                    << call << " in edition " << edition;
        }
    }
}

TEST(NoiseAt, MovesWithoutStepsAcrossBlocksChunksAndCells) {
    for (const char* call : {"perlin2D(1, #1, p::xy())", "perlin3D(1, #1, p)", "voronoi2D(1, #1, 1, 2, p::xy())",
                             "voronoi3D(1, #1, 1, p)"}) {
        const std::vector<float> values =
            TestWorld(
                fmt::format("Float3 p = float3(dot(worldPos(), float3(1, 16, 256)) / 100 - 20); export Float v = {};",
                            call))
                .values<float>("v");
        for (std::size_t i = 1; i < values.size(); ++i)
            ASSERT_NEAR(values[i], values[i - 1], 0.004) << call << ' ' << i;
        EXPECT_GT(std::set(values.begin(), values.end()).size(), 4000) << call;
    }
}

TEST(NoiseAt, HasThePositionsDimensionality) {
    const TestWorld world(
        "export Float c = perlin3D(1, #1, float3(1.5)); export Float solid = perlin2D(1, #1, worldPos()::xy());");
    EXPECT_EQ(world.output("c").dim, Dim::Constant);
    EXPECT_EQ(world.output("solid").dim, Dim::Solid);
}

TEST(Voronoi3D, FindsTheNearestOfTheStatedSites) {
    const TestWorld world(R"(export Float edge = voronoi3D(0.25, #7, 0); export Float near = voronoi3D(0.25, #7, 1);
        export Float ratio = voronoi3D(0.25, #7, 2); export Float own = voronoi3D(0.25, #7, 11);)");
    const Int3 origin{-16, 0, 32};
    const auto valuesOf = [&](const char* name) { return world.values<float>(name, origin); };
    const std::vector<float> edge = valuesOf("edge"), near = valuesOf("near"), ratio = valuesOf("ratio"),
                             own = valuesOf("own");
    forEachPoint(chunkBox(origin), [&](Int3 at) {
        std::vector<std::pair<double, u32>> sites;
        const Int3 home{at[0] >> 2, at[1] >> 2, at[2] >> 2};
        forEachPoint({home + Int3{-2, -2, -2}, home + Int3{2, 2, 2}}, [&](Int3 cube) {
            const u32 h =
                hash::finish(hash::of(0u, 0, 7) + cube[0] * 0x9e3779b1 + cube[1] * 0x85ebca77 + cube[2] * 0xc2b2ae3d);
            const auto to = [&](int axis) {
                return cube[axis] + ((h >> 10 * axis & 1023) + 0.5) / 1024 - at[axis] / 4.0;
            };
            sites.emplace_back(std::hypot(to(0), to(1), to(2)), h);
        });
        std::ranges::partial_sort(sites, sites.begin() + 2);
        const u32 cell = cellOf(at);
        EXPECT_NEAR(near[cell], sites[0].first, 1e-6);
        EXPECT_NEAR(edge[cell], sites[1].first - sites[0].first, 1e-6);
        EXPECT_NEAR(ratio[cell], sites[0].first / sites[1].first, 1e-6);
        EXPECT_EQ(own[cell], hash::unit(hash::finish(sites[0].second)));
    });
}

TEST(Site2D, IsTheStatedBlockOfEachSquare) {
    for (const auto& [spacing, margin] : {std::pair{7, 2}, {32, 0}, {2048, 400}, {1, 0}, {6, 3}}) {
        const TestWorld world(fmt::format("export Float2 v = site2D({}, {}, #3);", spacing, margin));
        const i32 kept = std::min(margin, (spacing - 1) / 2);
        for (const Int3 at : {Int3{}, Int3{-1, -1, 0}, Int3{6, 7, 0}, Int3{-4097, 123456, 0}}) {
            const auto cornerOf = [&, size = spacing](int axis) {
                return static_cast<i32>(std::floor(1.0 * at[axis] / size)) * size;
            };
            const auto site = world.at<std::array<float, 2>>("v", at);
            for (int axis = 0; axis < 2; ++axis) {
                const u32 random = hash::of(0u, 0, 3, cornerOf(0), cornerOf(1), axis) >> 1;
                EXPECT_EQ(site[axis], cornerOf(axis) + kept + static_cast<i32>(random % (spacing - 2 * kept)))
                    << spacing;
            }
        }
    }
}

} // namespace
} // namespace woglac::test
