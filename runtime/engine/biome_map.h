#pragma once

#include "runtime/engine/tile.h"

namespace woglac::engine {

class Worker;

using Weights = std::array<float, kColumnCells>;

/// For each cell, the biome that weighs most so far.
struct BiomeLeaders {
    alignas(64) Weights weight{};
    std::array<u32, kColumnCells> biome{};
};

/// One square of the biome grid.
struct BiomeCell {
    std::array<i32, 2> corner{1, 1}; ///< No real corner is odd.
    std::array<i32, 2> site{};
    u32 biome = 0;
};

/// The corner of one of the cells that a place visits.
inline std::array<i32, 2> visitedCorner(const ir::BiomeMap& map, i32 x, i32 y, i32 visit) {
    const auto size = static_cast<i32>(map.gridSize);
    return {wrappingAdd(x & -size, (visit % 5 - 2) * size), wrappingAdd(y & -size, (visit / 5 - 2) * size)};
}

std::array<i32, 2> siteOf(const ir::BiomeMap& map, std::array<i32, 2> corner);
/// The values of the conditions lie `stride` words apart.
u32 bestBiome(const ir::BiomeMap& map, const u32* conditionValues, std::size_t stride = 1);

inline float reachOf(const ir::BiomeMap& map) { return static_cast<float>(map.gridSize) * 1.42f; }

inline float weightAt(i32 dx, i32 dy, float reach) {
    return std::max(0.0f, 1 - std::sqrt(static_cast<float>(dx * dx + dy * dy)) / reach);
}

/// Computes one worker's tiles of the biome map.
class BiomeMapper {
public:
    explicit BiomeMapper(Worker& worker) : worker_(worker) {}

    /// An `ir::BiomeTile` with its planes of weights.
    const std::byte* tileOf(const ir::BiomeMap& map, Int3 origin, const Allocator& allocate);

private:
    BiomeCell cellAt(const ir::BiomeMap& map, std::array<i32, 2> corner);

    Worker& worker_;
    std::vector<BiomeCell> cells_; ///< Those seen last, by their position in a repeating square.
};

} // namespace woglac::engine
