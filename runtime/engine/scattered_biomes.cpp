#include "runtime/engine/scattered_biomes.h"

#include "runtime/engine/worker.h"

namespace woglac::engine {
namespace {

using ir::BiomeLane;
using ir::kBiomeCellsInReach;
using LaneWords = std::array<u32, kPatchCells>;

constexpr u32 kRememberedSide = 128, kRememberedVectors = 256;
/// Marks the biome of a cell that has yet to get one. The rest is its index among those.
constexpr u32 kMissing = 1u << 31;

bool isSame(std::array<i32, 2> a, std::array<i32, 2> b) { return a[0] == b[0] && a[1] == b[1]; }

} // namespace

/// All that can be read of the places of one vector.
struct ScatteredBiomes::Vector {
    struct List {
        LaneWords count, present;
        std::array<LaneWords, kBiomeCellsInReach> biomes, weights;

        void append(u32 lane, u32 biome, float weight) {
            present[lane] |= 1u << (biome % 32);
            biomes[count[lane]][lane] = biome;
            weights[count[lane]++][lane] = asBits(weight);
        }
    };

    void weigh(u32 lane, const Visits& visits, float reach) {
        std::array<u32, kBiomeCellsInReach> biomes;
        std::array<float, kBiomeCellsInReach> added, weights{};
        for (u32 visit = 0; visit < kBiomeCellsInReach; ++visit)
            added[visit] = weightAt(static_cast<i32>(x[lane] - visits[visit].site[0]),
                                    static_cast<i32>(y[lane] - visits[visit].site[1]), reach);
        u32 count = 0;
        float heaviest = 0;
        nearest[lane] = 0;
        for (u32 visit = 0; visit < kBiomeCellsInReach; ++visit) {
            biomes[count] = visits[visit].biome;
            u32 index = 0;
            while (biomes[index] != visits[visit].biome)
                ++index;
            count += index == count ? 1 : 0;
            weights[index] += added[visit];
            nearest[lane] = weights[index] > heaviest ? biomes[index] : nearest[lane];
            heaviest = std::max(heaviest, weights[index]);
        }
        for (u32 index = 0; index < count; ++index) {
            local.append(lane, biomes[index], weights[index]);
            if (weights[index] > 0)
                weighted.append(lane, biomes[index], weights[index]);
        }
    }

    u32 lanes = 0;
    LaneWords x, y, nearest;
    List local, weighted;
};

ScatteredBiomes::ScatteredBiomes(Worker& worker) : worker_(worker) {}
ScatteredBiomes::~ScatteredBiomes() = default;

void ScatteredBiomes::read(const ir::BiomeMap& map, BiomeLane::Channel channel, const native::Lanes& lanes, u32 count) {
    const Vector& vector = vectorAt(map, lanes, count);
    const u32 z = lanes.in[2][0], index = z % BiomeLane::kWeighted;
    const Vector::List& list = z < BiomeLane::kWeighted ? vector.local : vector.weighted;
    const std::array channels{&vector.nearest, &list.count, &list.present, &list.biomes[index], &list.weights[index]};
    std::copy_n(channels[channel]->begin(), count, lanes.out[0]);
}

const ScatteredBiomes::Vector& ScatteredBiomes::vectorAt(const ir::BiomeMap& map, const native::Lanes& lanes,
                                                         u32 count) {
    const u32 *x = lanes.in[0], *y = lanes.in[1];
    vectors_.resize(kRememberedVectors);
    std::unique_ptr<Vector>& slot = vectors_[((x[0] * 0x9e3779b1 + y[0]) * 0x85ebca77 >> 20) % kRememberedVectors];
    if (!slot)
        slot = std::make_unique<Vector>();
    Vector& vector = *slot;
    if (vector.lanes == count && std::equal(x, x + count, vector.x.begin()) &&
        std::equal(y, y + count, vector.y.begin()))
        return vector;

    // Neighbouring lanes often lie in one cell, and then visit the same ones.
    std::array<Visits, kPatchCells> visits;
    LaneWords visitsOf;
    u32 distinct = 0;
    for (u32 lane = 0; lane < count; ++lane) {
        if (lane == 0 || ((x[lane] ^ x[lane - 1]) | (y[lane] ^ y[lane - 1])) >= map.gridSize) {
            for (i32 visit = 0; visit < kBiomeCellsInReach; ++visit)
                visits[distinct][visit].corner =
                    visitedCorner(map, static_cast<i32>(x[lane]), static_cast<i32>(y[lane]), visit);
            ++distinct;
        }
        visitsOf[lane] = distinct - 1;
    }
    findCells(map, std::span(visits).first(distinct));

    vector.lanes = count;
    std::copy_n(x, count, vector.x.begin());
    std::copy_n(y, count, vector.y.begin());
    vector.local.count = vector.local.present = vector.weighted.count = vector.weighted.present = {};
    for (u32 lane = 0; lane < count; ++lane)
        vector.weigh(lane, visits[visitsOf[lane]], reachOf(map));
    return vector;
}

/// Cells that are close get different slots, and so do most that are a multiple of the side apart.
BiomeCell& ScatteredBiomes::slotFor(const ir::BiomeMap& map, std::array<i32, 2> corner) {
    const auto along = [&](int axis) {
        const u32 index = static_cast<u32>(corner[axis]) >> std::countr_zero(map.gridSize);
        return (index + index / kRememberedSide * 7) % kRememberedSide;
    };
    return cells_[along(0) + along(1) * kRememberedSide];
}

/// Completes cells of which only the corners are set.
void ScatteredBiomes::findCells(const ir::BiomeMap& map, std::span<Visits> places) {
    cells_.resize(kRememberedSide * kRememberedSide);
    missing_.clear();
    for (Visits& visits : places) {
        for (BiomeCell& cell : visits) {
            BiomeCell& slot = slotFor(map, cell.corner);
            if (!isSame(slot.corner, cell.corner)) {
                slot = {cell.corner, siteOf(map, cell.corner), kMissing | static_cast<u32>(missing_.size())};
                missing_.push_back(slot);
            }
            cell = slot;
        }
    }
    if (missing_.empty())
        return;
    for (std::size_t first = 0; first < missing_.size(); first += kBrickCells)
        chooseBiomes(map,
                     std::span(missing_).subspan(first, std::min<std::size_t>(missing_.size() - first, kBrickCells)));
    for (const BiomeCell& cell : missing_)
        slotFor(map, cell.corner) = cell;
    for (Visits& visits : places)
        for (BiomeCell& cell : visits)
            cell.biome = cell.biome >= kMissing ? missing_[cell.biome - kMissing].biome : cell.biome;
}

/// For up to a brick of cells.
void ScatteredBiomes::chooseBiomes(const ir::BiomeMap& map, std::span<BiomeCell> cells) {
    ir::Places places;
    for (std::size_t i = 0; i < kBrickCells; ++i) {
        const BiomeCell& cell = cells[std::min(i, cells.size() - 1)];
        places.x[i] = cell.site[0];
        places.y[i] = cell.site[1];
    }
    std::size_t conditions = 0;
    for (const auto& biome : map.biomes)
        conditions += biome.conditions.size() + (biome.mayBeRuledOut ? 1 : 0);
    const Scratch::Lease values(worker_.scratch(), conditions * kBrickCells * sizeof(u32));
    const std::size_t patches = (cells.size() + kPatchCells - 1) / kPatchCells;
    const auto layers = static_cast<u16>((1 << patches) - 1);
    ir::Invocation call{.bricks = 1, .layers = {layers}, .out = values.data(), .places = &places};
    worker_.run(map.conditions, call, nullptr);
    for (std::size_t i = 0; i < cells.size(); ++i)
        cells[i].biome = bestBiome(map, reinterpret_cast<const u32*>(values.data()) + i, kBrickCells);
}

} // namespace woglac::engine
