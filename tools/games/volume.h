#pragma once

#include "runtime/world/sampling.h"
#include "tools/games/block_reader.h"

#include <span>

namespace woglac::games {

/// A number for each block of a box, with x fastest and z slowest.
struct Volume {
    Volume(const Box& bounds, u16 filling)
        : box(bounds), width(sideOf(box, 0)), layer(width * sideOf(box, 1)), cells(layer * sideOf(box, 2), filling) {}

    std::size_t indexOf(Int3 position) const {
        const Int3 offset = position - box.low;
        return offset[0] + offset[1] * width + offset[2] * layer;
    }
    u16 at(Int3 position) const { return cells[indexOf(position)]; }
    u16* from(Int3 position) { return &cells[indexOf(position)]; }
    const u16* from(Int3 position) const { return &cells[indexOf(position)]; }

    Box box;
    std::size_t width, layer; ///< The steps along y and z.
    std::vector<u16> cells;
};

/// Sets the cells that lie in `area` to `values[ID]`. After each chunk, `mend(chunk, part)` may correct its part.
template <class Mend>
void readInto(Volume& volume, BlockReader& reader, const Box& area, const std::vector<u16>& values, Mend mend) {
    if (!area.meets(volume.box))
        return;
    const Box wanted = area.clippedTo(volume.box);
    const ChunkGrid grid(wanted);
    for (std::size_t column = 0; column < grid.columnCount(); ++column) {
        for (int layer = 0; layer < grid.counts[2]; ++layer) {
            const Box part = wanted.clippedTo(chunkBox(grid.origin(column, layer)));
            const BlockReader::Chunk& chunk = reader.chunkAt(part.low);
            const i64 length = sideOf(part, 0);
            forEachPoint({part.low, {part.low[0], part.high[1], part.high[2]}}, [&](Int3 start) {
                if (chunk.onlyBlock)
                    std::fill_n(volume.from(start), length, values[*chunk.onlyBlock]);
                else
                    std::ranges::transform(std::span(chunk.cells).subspan(cellOf(start), length), volume.from(start),
                                           [&](u16 id) { return values[id]; });
            });
            mend(chunk, part);
        }
    }
}

} // namespace woglac::games
