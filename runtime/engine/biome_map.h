#pragma once

#include "compiler/ir/plan.h"
#include "runtime/engine/cache.h"

namespace woglac::engine {

class Worker;

/// Computes one worker's tiles of the biome map.
class BiomeMapper {
public:
    explicit BiomeMapper(Worker& worker) : worker_(worker) {}

    /// An `ir::BiomeTile` with its planes of weights.
    Cached map(const ir::Field& field, Int3 origin);

private:
    struct Cell {
        std::array<i32, 2> corner{1, 1}; ///< No real corner is odd.
        std::array<i32, 2> site{};
        u32 biome = 0;
    };

    Cell cellAt(const ir::Field& field, i32 x, i32 y);
    u32 bestBiome(const u32* conditionValues) const;

    Worker& worker_;
    std::vector<Cell> cells_; ///< Those seen last, by their position in a repeating square.
};

} // namespace woglac::engine
