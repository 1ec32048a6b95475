#include "tools/render/surface.h"

#include "tools/world/subject.h"

#include <bitset>

namespace woglac::render {
namespace {

constexpr Surface kNoSurface{INT32_MAX, INT32_MIN, true};

Surface surfaceOfColumn(engine::Worker& worker, const Scene& scene, const Box& area, std::size_t column) {
    const ChunkGrid grid(area);
    Surface surface = kNoSurface;
    std::bitset<kColumnCells> pending, hasAir;
    forEachCell(grid.origin(column, 0), area, [&](u32 cell, Int3) { pending[cell % kColumnCells] = true; });

    Cells cells;
    for (int layer = grid.counts[2] - 1; layer >= 0 && pending.any(); --layer) {
        const Int3 origin = grid.origin(column, layer);
        const std::optional<u16> uniform = scene.read(worker, origin, cells);
        if (uniform && !scene.materials[*uniform].colour.isVisible()) {
            hasAir.set();
            continue;
        }
        forEachCell(origin, area, [&](u32 cell, Int3 offset) {
            const u32 place = cell % kColumnCells;
            const Colour colour = scene.materials[uniform ? *uniform : cells[cell]].colour;
            hasAir[place] = hasAir[place] || !colour.isVisible();
            surface.isOpen &= !colour.isVisible() || layer + 1 < grid.counts[2];
            if (!colour.isVisible() || !hasAir[place] || !pending[place])
                return;
            surface.highest = std::max(surface.highest, area.low[2] + offset[2]);
            surface.lowest = std::min(surface.lowest, area.low[2] + offset[2]);
            pending[place] = !colour.isOpaque();
        });
    }
    return surface;
}

} // namespace

std::optional<Surface> findSurface(Crew& crew, const Scene& scene, Box area, int stride) {
    area.low[2] = kLowestGround;
    area.high[2] = kHighestGround;
    const ChunkGrid grid(area);
    std::vector<Surface> parts(grid.columnCount(), kNoSurface);
    crew.forEachColumn(grid, [&](engine::Worker& worker, std::size_t column) {
        if (column % grid.counts[0] % stride == 0 && column / grid.counts[0] % stride == 0)
            parts[column] = surfaceOfColumn(worker, scene, area, column);
    });
    const Surface whole{std::ranges::min(parts, {}, &Surface::lowest).lowest,
                        std::ranges::max(parts, {}, &Surface::highest).highest,
                        std::ranges::all_of(parts, &Surface::isOpen)};
    return whole.lowest <= whole.highest ? std::optional(whole) : std::nullopt;
}

} // namespace woglac::render
