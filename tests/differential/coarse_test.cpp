// Coarse data and surfaces against what plain requests give.
#include "tests/differential/random_program.h"
#include "tests/support/cases.h"
#include "tests/support/test_world.h"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <random>

namespace woglac::test {
namespace {

namespace fs = std::filesystem;

constexpr u32 kGroups = 8;

/// A plain chunk for each of a coarse one's records would take too long, so each comparison draws some.
class Comparison {
public:
    Comparison(WorldOptions options, u32 seed) : world_(verified(std::move(options))), random_(seed) {
        generator_ = world_.isValid() ? world_.startExports(1) : nullptr;
        if (!generator_)
            throw std::runtime_error(world_.diagnostics().toString());
    }

    void compareAround(Int3 near, Detail detail) {
        for (u32 index = 0; index < generator_->outputs().size() && !testing::Test::HasFailure(); ++index) {
            const ir::Output& output = generator_->outputs()[index];
            SCOPED_TRACE(
                fmt::format("{} near {} at step {}{}", output.name, near, detail.step, detail.isBare ? ", bare" : ""));
            if (recordBytes(output.type) > 0 && detail.step > 1)
                compareData(index, near, detail);
            if (output.type == Type::Block)
                compareSurface(index, near, detail);
        }
    }

private:
    static WorldOptions verified(WorldOptions options) {
        options.autoMapping = options.verifies = true;
        return options;
    }

    std::string chunk(u32 index, Int3 origin, Detail detail) {
        std::string payload(kChunkCells * sizeof(Int3), '\0');
        const auto [size, block] =
            generator_->generate(index, origin, detail, reinterpret_cast<std::byte*>(payload.data()));
        for (std::size_t at = 0; block && at < size; at += sizeof(u16))
            std::memcpy(&payload[at], &*block, sizeof(u16));
        return payload.substr(0, size);
    }

    std::string recordIn(const std::string& payload, u32 index, Int3 cell) const {
        const std::size_t size = recordBytes(generator_->outputs()[index].type);
        return payload.substr(cellOf(cell) % (payload.size() / size) * size, size);
    }

    Int3 anyCell() {
        return {static_cast<i32>(random_() % 16), static_cast<i32>(random_() % 16), static_cast<i32>(random_() % 16)};
    }

    void compareData(u32 index, Int3 near, Detail detail) {
        const Int3 origin = detail.originOf(near);
        const std::string coarse = chunk(index, origin, detail);
        const ir::Output& output = generator_->outputs()[index];
        ASSERT_EQ(coarse.size() / recordBytes(output.type), output.dim == Dim::Solid      ? 4096
                                                            : output.dim == Dim::Constant ? 1
                                                                                          : 256);
        for (int draw = 0; draw < 6; ++draw) {
            // The first few are at the height of `near`, where the world is not empty.
            Int3 cell = anyCell();
            cell[2] = draw < 4 ? (near[2] - origin[2]) / detail.step : cell[2];
            const Int3 corner = chunkOrigin(origin + cell * detail.step);
            const std::string plain = chunk(index, corner, {1, detail.isBare});
            const i32 last = std::max(kChunkSide / detail.step, 1) - 1;
            forEachPoint({{}, {last, last, last}}, [&](Int3 offset) {
                const Int3 other = Int3{cell[0] & ~last, cell[1] & ~last, cell[2] & ~last} + offset;
                if (recordIn(coarse, index, other) != recordIn(plain, index, origin + other * detail.step))
                    ADD_FAILURE() << fmt::format("the record {} differs", other);
            });
        }
    }

    void compareSurface(u32 index, Int3 near, Detail detail) {
        const auto beside = [&](i64 by) {
            return static_cast<i32>(std::clamp<i64>(near[2] + by, INT32_MIN, INT32_MAX));
        };
        const i32 lowest = beside(-static_cast<i64>(random_() % 40)),
                  highest = beside(static_cast<i64>(random_() % 60));
        const Int3 origin = detail.originOf({near[0], near[1], 0});
        engine::Surface surface;
        generator_->findSurface(index, {origin[0], origin[1], lowest}, highest, detail, surface);
        for (int draw = 0; draw < 4; ++draw) {
            const Int3 cell = anyCell();
            std::pair<i32, u16> expected{wrappingAdd(lowest, -1), kAir};
            std::string plain;
            for (i64 z = highest; z >= lowest && expected.second == kAir; --z) {
                const Int3 at{origin[0] + cell[0] * detail.step, origin[1] + cell[1] * detail.step,
                              static_cast<i32>(z)};
                if (plain.empty() || (z & 15) == 15)
                    plain = chunk(index, chunkOrigin(at), {1, detail.isBare});
                u16 block = 0;
                std::memcpy(&block, recordIn(plain, index, at).data(), sizeof block);
                expected = block > kUndefinedBlock ? std::pair(at[2], block) : expected;
            }
            const u32 column = cellOf(cell) % kColumnCells;
            ASSERT_EQ(std::pair(surface.heights[column], surface.blocks[column]), expected) << "in column " << column;
        }
    }

    World world_;
    std::unique_ptr<Generator> generator_;
    std::mt19937 random_;
};

/// Growing all the structures around 256 columns is slow, so only one of the long steps has them.
void compareEachStep(Comparison& comparison, const std::vector<Int3>& places, u32 seed) {
    for (i32 bits = 0; 1 << bits <= kLargestStep; ++bits)
        comparison.compareAround(places[(seed + bits) % places.size()],
                                 {1 << bits, bits > 2 && bits != static_cast<i32>(3 + seed % 10)});
    const Detail detail{2 << seed % 12, true};
    comparison.compareAround({INT32_MAX, INT32_MIN, seed % 2 == 0 ? INT32_MAX : 0}, detail);
    comparison.compareAround({INT32_MIN, INT32_MAX, seed % 2 == 0 ? 0 : INT32_MIN}, detail);
}

/// Seeds take turns at the back ends, and at doing without each fast path.
WorldOptions setUpFor(u32 seed) {
    WorldOptions options = seed % 3 == 0 ? interpreted() : compiledAtOnce();
    if (seed % 3 == 1)
        options.target = {.lanes = 16, .hasMaskRegisters = true};
    if (seed % 2 == 1)
        options.switches.*kSwitches[seed / 2 % kSwitches.size()].member = false;
    return options;
}

void compareFile(const fs::path& source, WorldOptions options, u32 seed, const std::vector<Int3>& places) {
    SCOPED_TRACE(source);
    const Case known(source);
    options.source.lookupDirectories = {source.parent_path()};
    for (std::size_t i = 1; i < known.flags.size(); ++i) {
        if (known.flags[i - 1] == "-f")
            options.source.sourceFiles.push_back(known.flags[i]);
    }
    Comparison comparison(options, seed);
    compareEachStep(comparison, places.empty() ? known.chunks : places, seed);
}

class CoarseRequests : public testing::TestWithParam<u32> {};

TEST_P(CoarseRequests, AgreeWithPlainOnesInRandomPrograms) {
    for (u32 seed : seedsOfGroup(GetParam(), kGroups)) {
        const RandomProgram program = randomProgram(seed);
        SCOPED_TRACE(fmt::format("program {}:\n{}", seed, program.source));
        WorldOptions options = setUpFor(seed);
        options.source.sourceTexts.push_back({"test.woglac", program.source});
        Comparison comparison(options, seed);
        compareEachStep(comparison, program.chunks, seed);
    }
}

TEST_P(CoarseRequests, AgreeWithPlainOnesInTheConformanceCases) {
    std::vector<fs::path> sources;
    for (const char* folder : {"biomes", "fields", "plus"})
        for (const fs::path& file : fs::directory_iterator(sourceFolder() / "tests/conformance/cases" / folder))
            if (file.extension() == ".woglac" && !file.filename().string().starts_with('_') &&
                Case(file).errorLine == 0)
                sources.push_back(file);
    std::ranges::sort(sources);
    ASSERT_GT(sources.size(), 50);
    for (u32 index = GetParam(); index < sources.size(); index += kGroups)
        compareFile(sources[index], {}, index, {});
}

TEST_P(CoarseRequests, AgreeWithPlainOnesInWholeWorlds) {
    const u32 index = GetParam();
    const fs::path heavy =
        sourceFolder() / "tests/bench/worlds" / (index % 2 == 0 ? "canyon.woglac" : "overworld.woglac");
    compareFile(index < kExampleNames.size() ? examplePath(kExampleNames[index]) : heavy, {}, 0,
                {{40, -700, 96}, {-3000, 100, 64}, {500, 500, 128}});
}

TEST(CoarseRequestsInEditionTwo, AgreeWithPlainOnesInTheOverworld) {
    compareFile(examplePath("overworld/overworld"), {}, 0, {{40, -700, 96}, {-3000, 100, 0}});
}

INSTANTIATE_TEST_SUITE_P(Groups, CoarseRequests, testing::Range(0u, kGroups));

ir::Plan coarsePlanOf(const std::string& source) {
    WorldOptions options;
    options.source.sourceTexts.push_back({"test.woglac", source});
    options.autoMapping = options.verifies = true;
    World world(options);
    return world.plan(world.exports(), {.isCoarse = true, .isBare = true}).value();
}

bool needsPlainTiles(const ir::Plan& plan) {
    return std::ranges::any_of(plan.fields, [](const ir::Field& field) {
        return !field.isCoarse && !(field.as<ir::BiomeMap>() && field.as<ir::BiomeMap>()->isScattered);
    });
}

TEST(CoarsePlans, NeedNoTileForEachSample) {
    EXPECT_FALSE(needsPlainTiles(coarsePlanOf(R"(Float heat = perlin2D(9, #1)::sampleOffset(float3(3, 0, 0));
        biome param Float lift ?= valueNoise2D(3, #2, randPC(#3));
        biome cold { condition heat = -1 +- 1; } biome hot { condition heat = 1 +- 1; param lift = 5; }
        Float height = biome(lift, weighted, 2) + voronoi2DColored(4, #4, 10, 2, perlin2D(2, #5));
        Float density = height::sampleOffset(float3(perlin3D(2, #6) * 9, 0, 0)) - worldPos()::z();
        rule r { rule -> void; }
        export Block v = spawn2D(r, 1, #7, 0, true) ?: density::sampleAvg2D(1) > 0 ? block.stone : block.air;)")));
}

TEST(CoarsePlans, FallBackOnTilesWhereSamplesOfSamplesMultiply) {
    for (const char* distance : {"3", "rand2D(#2) * 9"}) {
        std::string source = "Float v0 = perlin2D(3, #1); export Float v = v12;";
        for (int level = 1; level <= 12; ++level)
            source += fmt::format("Float v{} = v{}::sampleAvg2D({} + {});", level, level - 1, distance, level % 3);
        EXPECT_TRUE(needsPlainTiles(coarsePlanOf(source)));
        WorldOptions options = interpreted();
        options.source.sourceTexts.push_back({"test.woglac", source});
        Comparison(options, 1).compareAround({}, {2});
    }
}

} // namespace
} // namespace woglac::test
