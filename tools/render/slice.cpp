#include "tools/render/views.h"

namespace woglac::render {
namespace {

constexpr Colour kSky = Colour::of(0xc6def5);

/// Marks what daylight reaches from the top row, so that a cave can be told from the sky. Rows run upwards.
std::vector<bool> findOutdoors(const Scene& scene, const std::vector<u16>& blocks, int width) {
    std::vector<bool> isOutdoors(blocks.size());
    std::vector<int> pending;
    const auto count = static_cast<int>(blocks.size());
    const auto reach = [&](int index) {
        if (index < 0 || index >= count || isOutdoors[index])
            return;
        if (const Material& material = scene.materials[blocks[index]];
            !material.colour.isOpaque() || material.form == Form::Foliage) {
            isOutdoors[index] = true;
            pending.push_back(index);
        }
    };
    for (int x = 0; x < width; ++x)
        reach(count - 1 - x);
    while (!pending.empty()) {
        const int index = pending.back(), x = index % width;
        pending.pop_back();
        for (int step : {-width, width, x > 0 ? -1 : 0, x + 1 < width ? 1 : 0})
            reach(index + step);
    }
    return isOutdoors;
}

} // namespace

Drawing drawSlice(Crew& crew, const Scene& scene, const Box& area, int scale) {
    const int along = sideOf(area, 1) > 1 ? 1 : 0;
    const int width = sideOf(area, along), height = sideOf(area, 2);
    std::vector<u16> blocks(static_cast<std::size_t>(width) * height);
    const ChunkGrid grid(area);
    crew.forEachColumn(grid, [&](engine::Worker& worker, std::size_t column) {
        Cells cells;
        for (int layer = 0; layer < grid.counts[2]; ++layer) {
            const Int3 origin = grid.origin(column, layer);
            const std::optional<u16> uniform = scene.read(worker, origin, cells);
            forEachCell(origin, area, [&](u32 cell, Int3 offset) {
                blocks[offset[2] * width + offset[along]] = uniform ? *uniform : cells[cell];
            });
        }
    });

    const std::vector<bool> isOutdoors = findOutdoors(scene, blocks, width);
    Drawing drawing{Image(width * scale, height * scale), std::vector<u64>(scene.materials.size())};
    for (int index = 0; index < width * height; ++index) {
        const Colour colour = scene.materials[blocks[index]].colour, behind = isOutdoors[index] ? kSky : kBackground;
        drawing.image.set(index % width, height - 1 - index / width, colour.isVisible() ? colour : behind, scale);
        ++drawing.counts[blocks[index]];
    }
    return drawing;
}

} // namespace woglac::render
