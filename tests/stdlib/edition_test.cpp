// What edition 2 corrects.
#include "compiler/support/hash.h"
#include "tests/support/test_world.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>
#include <set>

namespace woglac::test {
namespace {

using Samples = std::vector<float>;

TestWorld inEdition(int edition, const std::string& source, i64 seed = 0) {
    WorldOptions options = interpreted();
    options.seed = seed;
    return TestWorld(fmt::format("pragma edition = {}; {}", edition, source), options);
}

/// 4,096 values round the origin, about a feature apart if the scale is 1.
Samples samplesOf(int edition, const std::string& call, i64 seed = 0, int sign = 1) {
    const std::string source =
        fmt::format("Float3 p = (worldPos() - 7.5) * {}; Float2 q = p::xy() + float2(p::z() * 16, 0);"
                    "export Float v = {};",
                    sign * 11.3, call);
    return inEdition(edition, source, seed).values<float>("v");
}

double correlation(const Samples& a, const Samples& b) {
    const auto dot = [](const Samples& x, const Samples& y) {
        return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
    };
    return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
}

TEST(EditionTwo, HasUnrelatedNoisesForNearSeedsAndWorlds) {
    EXPECT_LT(correlation(samplesOf(1, "osimplex2D(1, #2, q)"), samplesOf(1, "osimplex2D(1, #3, q)")), -0.5);
    for (const char* call : {"osimplex2D(1, #{}, q)", "osimplex3D(1, #{}, p)", "fbm2D(1, #{}, 3, q)",
                             "fbm3D(1, #{}, 3, p)", "voronoi3D(1, #{}, 11, p * 2) - 0.5"}) {
        std::vector<Samples> all;
        for (int world = 0; world < 4; ++world)
            for (int seed = 0; seed < 6; ++seed)
                all.push_back(samplesOf(2, fmt::format(fmt::runtime(call), seed), world));
        for (std::size_t i = 0; i < all.size(); ++i)
            for (std::size_t j = 0; j < i; ++j)
                EXPECT_LT(std::abs(correlation(all[i], all[j])), 0.1) << call << ' ' << i << ' ' << j;
    }
}

TEST(EditionTwo, DoesNotSwapSitesBetweenWorlds) {
    const auto siteOf = [](int world, int seed) {
        return inEdition(2, fmt::format("export Float2 v = site2D(4096, 0, #{});", seed), world).payload("v");
    };
    EXPECT_NE(siteOf(0, 1), siteOf(1, 0));
    EXPECT_NE(siteOf(1, 1), siteOf(2, 2));
}

TEST(EditionTwo, HasUnrelatedOctaves) {
    for (int seed = 0; seed < 8; ++seed) {
        const Samples second = samplesOf(2, fmt::format("fbm2D(2, #{0}, 2, q) * 1.5 - osimplex2D(2, #{0}, q)", seed));
        for (int other = 0; other < 8; ++other)
            EXPECT_LT(std::abs(correlation(second, samplesOf(2, fmt::format("osimplex2D(1, #{}, q)", other)))), 0.1);
    }
}

TEST(EditionTwo, HasAnOriginLikeAnyOtherPlace) {
    for (const char* call : {"osimplex2D(1, #1, q)", "osimplex3D(1, #1, p)"})
        for (int world = 0; world < 8; ++world)
            EXPECT_LT(std::abs(correlation(samplesOf(2, call, world), samplesOf(2, call, world, -1))), 0.1) << call;

    std::array<double, 2> squares{};
    for (int world = 0; world < 300; ++world) {
        const TestWorld one = inEdition(2, "export Float v = fbm2D(~16, #1, 3);", world);
        squares[0] += std::pow(one.at<float>("v", {}), 2);
        squares[1] += std::pow(one.at<float>("v", {5000, 777, 0}), 2);
    }
    EXPECT_NEAR(squares[0] / squares[1], 1, 0.3);
}

TEST(EditionTwo, KeepsItsSimplexNoiseFrozen) {
    u32 sum = 0;
    for (const char* call : {"fbm2D(1, #5, 2, q)", "fbm3D(1, #5, 2, p)"})
        for (const float value : samplesOf(2, call, 9))
            sum = hash::step(asBits(value), sum);
    EXPECT_EQ(sum, 662629727);
}

struct Disc {
    i32 x, y;
    float radius;
};

std::vector<Disc> discsIn(const std::string& radius, i32 side) {
    const TestWorld world =
        inEdition(2, fmt::format("export Float r = {} + 0 * rand2D(#1); export Bool v = poissonDisc2DBool(#1, {});",
                                 radius, radius));
    std::vector<Disc> discs;
    forEachPoint({{-side / 32, -side / 32, 0}, {side / 32 - 1, side / 32 - 1, 0}}, [&](Int3 chunk) {
        const Int3 origin = chunk * kChunkSide;
        const std::vector<u8> marks = world.values<u8>("v", origin);
        for (i32 cell = 0; cell < kColumnCells; ++cell)
            if (marks[cell] != 0)
                discs.push_back({origin[0] + cell % 16, origin[1] + cell / 16, world.values<float>("r", origin)[cell]});
    });
    return discs;
}

TEST(EditionTwo, HasDiscsThatKeepApartAndFillThePlane) {
    for (const auto& [radius, side] :
         {std::pair{"1", 128}, {"2.8", 320}, {"5", 512}, {"64", 2048}, {"20 + perlin2D(9, #2) * 26", 768}}) {
        const std::vector<Disc> discs = discsIn(radius, side);
        double covered = 0;
        for (const Disc& a : discs) {
            covered += 3.1416 * a.radius * a.radius / side / side;
            for (const Disc& b : std::span(&discs.front(), &a))
                ASSERT_GT(std::hypot(a.x - b.x, a.y - b.y), a.radius + b.radius) << radius;
        }
        EXPECT_GT(covered, 0.4) << radius;
    }
}

TEST(EditionTwo, ShowsNoChunkGridInItsDiscs) {
    std::array<double, 32> counts{};
    for (const Disc& disc : discsIn("3", 1536)) {
        ++counts[disc.x & 31];
        ++counts[disc.y & 31];
    }
    const double mean = std::reduce(counts.begin(), counts.end()) / counts.size();
    EXPECT_THAT(counts, testing::Each(testing::DoubleNear(mean, 4 * std::sqrt(mean))));
}

TEST(EditionTwo, PlacesDiscsInTheStatedOrder) {
    constexpr float kRadius = 3;
    std::set<std::array<i64, 3>> tries;
    forEachPoint({{-96, -96, 0}, {95, 95, 0}}, [&](Int3 at) {
        const u32 ofColumn = hash::of(hash::step(1, 0u), at[0] & ~15, at[1] & ~15);
        const u32 rank = hash::finish(hash::step(cellOf(at), ofColumn));
        if (static_cast<float>(rank >> 8) * kRadius * kRadius < 2.5f * 0x1p24f)
            tries.insert({rank, at[1], at[0]});
    });
    std::vector<std::array<i64, 2>> placed;
    for (const auto& [rank, y, x] : tries)
        if (std::ranges::none_of(placed, [&, east = x, north = y](const auto& other) {
                return std::hypot(other[0] - east, other[1] - north) <= 2 * kRadius;
            }))
            placed.push_back({x, y});
    std::erase_if(placed, [](const auto& at) { return std::min(at[0], at[1]) < -32 || std::max(at[0], at[1]) >= 32; });
    std::vector<std::array<i64, 2>> found;
    for (const Disc& disc : discsIn("3", 64))
        found.push_back({disc.x, disc.y});
    EXPECT_THAT(found, testing::UnorderedElementsAreArray(placed));
}

const std::string kPost =
    R"(component post { node (0, 0, 0) foot; block (0, 0, 0) (0, 0, randL(#1) * 15) = block.wood; }
    rule Post { rule -> post::foot; })";

TEST(EditionTwo, SeedsStructuresUnlessToldOtherwise) {
    const auto differs = [](int edition, const std::string& pragma) {
        const std::string source = kPost + pragma + "export Block v = spawn2D(Post, 0, #1, 0, true);";
        return inEdition(edition, source, 1).payload("v") != inEdition(edition, source, 2).payload("v");
    };
    EXPECT_FALSE(differs(1, ""));
    EXPECT_TRUE(differs(2, ""));
    EXPECT_FALSE(differs(2, "pragma seedStructures = false;"));
}

TEST(EditionTwo, ReadsASpawnsConditionAtItsHeight) {
    const std::string source = kPost + "export Block v = spawn2D(Post, 0, #1, 70, worldPos()::z() == 70);";
    EXPECT_EQ(inEdition(1, source).at<u16>("v", {3, 3, 70}), kUndefinedBlock);
    EXPECT_NE(inEdition(2, source).at<u16>("v", {3, 3, 70}), kUndefinedBlock);
}

TEST(EditionTwo, GivesTheHighestDimensionality) {
    const std::string source = R"(Float z = worldPos()::z(); biome param Float p ?= 1; biome only { param p = z; }
        export Float a = biome(p, nearest); export Float b = sampleOffset(worldPos2D()::x(), float3(z, 0, 0));)";
    for (const char* name : {"a", "b"}) {
        EXPECT_EQ(inEdition(1, source).at<float>(name, {0, 0, 9}), 0);
        EXPECT_EQ(inEdition(2, source).at<float>(name, {0, 0, 9}), 9);
    }
}

} // namespace
} // namespace woglac::test
