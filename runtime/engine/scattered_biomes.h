#pragma once

#include "runtime/engine/biome_map.h"

#include <memory>

namespace woglac::engine {

/// The biomes around places that share no chunk column, for one worker. See `ir::BiomeLane`.
class ScatteredBiomes {
public:
    explicit ScatteredBiomes(Worker& worker);
    ~ScatteredBiomes();

    /// Serves an `ir::Op::Gather`.
    void read(const ir::BiomeMap& map, ir::BiomeLane::Channel channel, const native::Lanes& lanes, u32 count);

private:
    struct Vector;
    using Visits = std::array<BiomeCell, ir::kBiomeCellsInReach>;

    const Vector& vectorAt(const ir::BiomeMap& map, const native::Lanes& lanes, u32 count);
    BiomeCell& slotFor(const ir::BiomeMap& map, std::array<i32, 2> corner);
    void findCells(const ir::BiomeMap& map, std::span<Visits> places);
    void chooseBiomes(const ir::BiomeMap& map, std::span<BiomeCell> cells);

    Worker& worker_;
    std::vector<BiomeCell> cells_;                 ///< Those seen last, by a hash of their corners.
    std::vector<std::unique_ptr<Vector>> vectors_; ///< Likewise. A kernel reads the same places many times over.
    std::vector<BiomeCell> missing_;
};

} // namespace woglac::engine
