#include "runtime/engine/biome_map.h"

#include "compiler/support/hash.h"
#include "runtime/engine/worker.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/engine/biome_map.cpp"
#include "compiler/support/simd.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::engine::HWY_NAMESPACE {

/// Adds one site's weight, given the offset of the column's corner from it.
void addSite(Weights& __restrict weights, BiomeLeaders& __restrict leaders, u32 biome, i32 dx, i32 dy, float reach) {
    for (i32 cell = 0; cell < kColumnCells; ++cell) {
        const float weight = weights[cell] + weightAt(dx + (cell & 3) + (cell >> 2 & 12),
                                                      dy + (cell >> 2 & 3) + (cell >> 4 & 12), reach);
        weights[cell] = weight;
        leaders.biome[cell] = weight > leaders.weight[cell] ? biome : leaders.biome[cell];
        leaders.weight[cell] = std::max(leaders.weight[cell], weight);
    }
}

} // namespace woglac::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace woglac::engine {
namespace {

constexpr u32 kRememberedSide = 64;

void append(ir::BiomeTile::List& list, u32 biome, u32 plane) {
    list.present |= 1u << (biome % 32);
    list.biomes[list.count] = biome;
    list.planes[list.count++] = sizeof(ir::BiomeTile) + plane * sizeof(ir::BiomePlane);
}

} // namespace

std::array<i32, 2> siteOf(const ir::BiomeMap& map, std::array<i32, 2> corner) {
    const u32 random = hash::of(map.seed, corner[0], corner[1]), within = map.gridSize - 1;
    return {corner[0] + static_cast<i32>(random & within),
            corner[1] + static_cast<i32>(hash::step(8455123, random) & within)};
}

u32 bestBiome(const ir::BiomeMap& map, const u32* conditionValues, std::size_t stride) {
    const auto next = [&] { return *std::exchange(conditionValues, conditionValues + stride); };
    std::optional<u32> first, best;
    float lowest = INFINITY;
    bool isAnyFinite = false;
    for (const ir::BiomeMap::Biome& biome : map.biomes) {
        float score = static_cast<float>(biome.conditions.size()) * -0.2f;
        for (const auto& [low, high, deviation] : biome.conditions) {
            const float value = asFloat(next());
            const double d = std::abs(std::clamp(value, low, high) - value) / deviation;
            score = static_cast<float>(score + (d > 1 ? (d * d) * (d * d) : d));
        }
        if (biome.mayBeRuledOut && next() != 0)
            continue;
        first = first.value_or(biome.index);
        isAnyFinite |= std::isfinite(score);
        if (score < lowest) {
            lowest = score;
            best = biome.index;
        }
    }
    return (isAnyFinite ? best : first).value_or(map.biomes[0].index);
}

BiomeCell BiomeMapper::cellAt(const ir::BiomeMap& map, std::array<i32, 2> corner) {
    cells_.resize(kRememberedSide * kRememberedSide);
    const auto along = [&](int axis) {
        return (static_cast<u32>(corner[axis]) >> std::countr_zero(map.gridSize)) % kRememberedSide;
    };
    BiomeCell& cell = cells_[along(0) * kRememberedSide + along(1)];
    if (cell.corner != corner) {
        const std::array<i32, 2> site = siteOf(map, corner);
        const u32* values = worker_.evaluateAt(map.conditions, chunkOrigin({site[0], site[1], 0}), nullptr);
        cell = {corner, site, bestBiome(map, values)};
    }
    return cell;
}

const std::byte* BiomeMapper::tileOf(const ir::BiomeMap& map, Int3 origin, const Allocator& allocate) {
    const float reach = reachOf(map);

    // The biomes in order of first visit, and a plane for each that gets any weight, in order of first weight.
    constexpr u32 kNoPlane = ~0u;
    std::array<std::pair<u32, u32>, ir::kBiomeCellsInReach> visited;
    alignas(64) std::array<Weights, ir::kBiomeCellsInReach> planes;
    u32 visitedCount = 0, planeCount = 0;
    BiomeLeaders leaders;
    for (i32 visit = 0; visit < ir::kBiomeCellsInReach; ++visit) {
        const BiomeCell cell = cellAt(map, visitedCorner(map, origin[0], origin[1], visit));
        auto* entry =
            std::ranges::find(visited.begin(), visited.begin() + visitedCount, cell.biome, &std::pair<u32, u32>::first);
        if (entry == visited.begin() + visitedCount)
            visited[visitedCount++] = {cell.biome, kNoPlane};

        const auto offset = [&](int axis) {
            return static_cast<i32>(static_cast<u32>(origin[axis]) - static_cast<u32>(cell.site[axis]));
        };
        const i32 dx = offset(0), dy = offset(1);
        if (weightAt(std::clamp(0, dx, dx + 15), std::clamp(0, dy, dy + 15), reach) == 0)
            continue;
        if (entry->second == kNoPlane) {
            entry->second = planeCount++;
            planes[entry->second].fill(0);
        }
        WOGLAC_SIMD(addSite)(planes[entry->second], leaders, cell.biome, dx, dy, reach);
    }

    std::byte* tile = allocate(sizeof(ir::BiomeTile) + (planeCount + 1) * sizeof(ir::BiomePlane));
    ir::BiomeTile& head = *new (tile) ir::BiomeTile{};
    std::ranges::copy(leaders.biome, head.nearest.begin());
    summarise(ir::Kind::I32, ir::Storage::Half, head.nearest.data(), head.nearestSummary);
    auto* stored = reinterpret_cast<ir::BiomePlane*>(tile + sizeof head);
    for (u32 plane = 0; plane < planeCount; ++plane) {
        stored[plane].weights = planes[plane];
        summarise(ir::Kind::F32, ir::Storage::Word, planes[plane].data(), stored[plane].summary);
    }
    stored[planeCount] = {};
    for (const auto& [biome, plane] : std::span(visited).first(visitedCount)) {
        append(head.local, biome, plane == kNoPlane ? planeCount : plane);
        if (plane != kNoPlane)
            append(head.weighted, biome, plane);
    }
    return tile;
}

} // namespace woglac::engine
#endif
