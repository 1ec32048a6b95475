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
    struct Cell {
        std::array<i32, 2> corner{1, 1}; ///< No real corner is odd.
        std::array<i32, 2> site{};
        u32 biome = 0;
    };

    Cell cellAt(const ir::BiomeMap& map, i32 x, i32 y);
    static u32 bestBiome(const ir::BiomeMap& map, const u32* conditionValues);

    Worker& worker_;
    std::vector<Cell> cells_; ///< Those seen last, by their position in a repeating square.
};

} // namespace woglac::engine
