#include "tools/games/block_reader.h"

namespace woglac::games {

const BlockReader::Chunk& BlockReader::chunkAt(Int3 position) {
    const Int3 origin = chunkOrigin(position);
    std::unique_ptr<Chunk>& chunk = chunks_[(origin[0] >> 4 & 1) + (origin[1] >> 3 & 2) + (origin[2] >> 2 & 4)];
    if (!chunk)
        chunk = std::make_unique<Chunk>();
    if (chunk->origin != origin) {
        const auto [bytes, onlyBlock] = fetch_(origin, reinterpret_cast<std::byte*>(chunk->cells.data()));
        chunk->origin = origin;
        const std::size_t count = bytes / sizeof(u16);
        chunk->onlyBlock = !onlyBlock && count == 1 ? chunk->cells[0] : onlyBlock;
        // An export that does not vary with height has only one layer.
        for (std::size_t cell = count; cell < kChunkCells && !chunk->onlyBlock; ++cell)
            chunk->cells[cell] = chunk->cells[cell - count];
    }
    return *chunk;
}

} // namespace woglac::games
