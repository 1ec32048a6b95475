#pragma once

#include "compiler/plan/plan.h"
#include "compiler/support/geometry.h"

#include <functional>
#include <memory>
#include <vector>

namespace woglac::games {

/// One thread's view of an export of blocks, which keeps the chunks that it read last.
class BlockReader {
public:
    /// Gives the chunk at an aligned origin. The payload has room for 4096 IDs.
    using Fetch = std::function<ir::Produced(Int3 origin, std::byte* payload)>;

    struct Chunk {
        std::optional<Int3> origin;
        std::optional<u16> onlyBlock; ///< If there is one, `cells` are not set.
        std::array<u16, kChunkCells> cells;
    };

    explicit BlockReader(Fetch fetch) : fetch_(std::move(fetch)) {}

    /// It lasts as long as only its neighbours are read.
    const Chunk& chunkAt(Int3 position);

    u16 at(Int3 position) {
        const Chunk& chunk = chunkAt(position);
        return chunk.onlyBlock ? *chunk.onlyBlock : chunk.cells[cellOf(position)];
    }

private:
    Fetch fetch_;
    std::array<std::unique_ptr<Chunk>, 8> chunks_; ///< Neighbours differ in a parity, and so in their place here.
};

} // namespace woglac::games
