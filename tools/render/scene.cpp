#include "tools/render/scene.h"

#include "tools/world/subject.h"

namespace woglac::render {
namespace {

enum HeatMaterial : u16 { kAboveRelief, kNan, kMinusInfinity, kPlusInfinity, kColdest };
constexpr int kHeatSteps = 255;

u16 heatOf(float number, Extremes extremes) {
    if (!std::isfinite(number))
        return std::isnan(number) ? kNan : number < 0 ? kMinusInfinity : kPlusInfinity;
    const double width = double{extremes.highest} - extremes.lowest;
    const double share = width > 0 ? (double{number} - extremes.lowest) / width : 0.5;
    // A chunk reaches beyond the area, and its values there beyond the range.
    return kColdest + std::lround(std::clamp(share, 0.0, 1.0) * kHeatSteps);
}

} // namespace

Material materialOf(Type type, const std::string& name, u32 value) {
    switch (type) {
    case Type::Block: return guessMaterial(name);
    case Type::Bool: return {name, value != 0 ? Colour::of(0xf0b43c) : Colour{}};
    default: return {name, distinctColour(value)};
    }
}

std::vector<Material> materialsOf(Type type, const std::vector<std::string>& names, const Palette& palette) {
    std::vector<Material> materials;
    for (const std::string& name : names) {
        Material& material = materials.emplace_back(materialOf(type, name, materials.size()));
        material.colour = palette.find(name).value_or(material.colour);
    }
    return materials;
}

Scene namedScene(const ir::Output& output, const std::vector<std::string>& names, const Palette& palette) {
    Scene scene{materialsOf(output.type, names, palette)};
    // Nothing lies behind a flat field.
    for (Material& material : scene.materials)
        if (output.dim != Dim::Solid && material.colour.isVisible())
            material.colour.alpha = 255;
    scene.fill = [&output](engine::Worker& worker, Int3, Int3 firstBlock, Cells& cells) -> std::optional<u16> {
        if (output.type == Type::Block && output.dim == Dim::Solid)
            return worker.generateUnlessUniform(output, firstBlock, reinterpret_cast<std::byte*>(cells.data()));
        const Words words(worker, output, firstBlock);
        for (u32 cell = 0; cell < kChunkCells; ++cell)
            cells[cell] = static_cast<u16>(nameIndexOf(output.type, words[cell]));
        return std::nullopt;
    };
    return scene;
}

Extremes measureExtremes(Crew& crew, const ir::Output& output, int component, const Box& area, const Lens& lens) {
    Box varying = area;
    if (output.dim != Dim::Solid)
        varying.high[2] = varying.low[2];
    const ChunkGrid grid(varying);
    std::vector<Extremes> byColumn(grid.columnCount());
    crew.forEachColumn(grid, [&](engine::Worker& worker, std::size_t column) {
        Extremes extremes;
        for (int layer = 0; layer < grid.counts[2]; ++layer) {
            const Int3 origin = grid.origin(column, layer);
            const Words words(worker, output, lens.aim(worker, origin), component);
            forEachCell(origin, varying, [&](u32 cell, Int3) {
                if (const float number = words.number(cell); std::isfinite(number))
                    extremes = {std::min(extremes.lowest, number), std::max(extremes.highest, number)};
            });
        }
        byColumn[column] = extremes;
    });
    return {std::ranges::min(byColumn, {}, &Extremes::lowest).lowest,
            std::ranges::max(byColumn, {}, &Extremes::highest).highest};
}

Scene heatScene(const ir::Output& output, int component, Extremes extremes, const Box& area) {
    Scene scene{{{}, {"nan", Colour::of(0xff00ff)}, {"-inf", Colour::of(0x000000)}, {"inf", Colour::of(0xffffff)}}};
    for (int step = 0; step <= kHeatSteps; ++step)
        scene.materials.push_back({"", heatColour(static_cast<float>(step) / kHeatSteps)});

    scene.fill = [=, &output](engine::Worker& worker, Int3 origin, Int3 firstBlock,
                              Cells& cells) -> std::optional<u16> {
        const Words words(worker, output, firstBlock, component);
        const i64 tallest = sideOf(area, 2) - 1;
        forEachCell(origin, area, [&](u32 cell, Int3 offset) {
            const u16 heat = heatOf(words.number(cell), extremes);
            const i64 top = (std::max(heat - kColdest, 0) * tallest + kHeatSteps / 2) / kHeatSteps;
            cells[cell] = output.dim == Dim::Solid || offset[2] <= top ? heat : u16{kAboveRelief};
        });
        return std::nullopt;
    };
    return scene;
}

} // namespace woglac::render
