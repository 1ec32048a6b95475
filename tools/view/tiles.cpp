#include "runtime/world/sampling.h"
#include "tools/view/calls.h"
#include "tools/world/subject.h"

namespace woglac::view {
namespace {

/// A tile of blocks has a border of one block, so that it can be meshed without its neighbours.
constexpr i32 kTileSide = 32, kBorderedSide = kTileSide + 2, kLayerCells = kBorderedSide * kBorderedSide;
constexpr i32 kMostLayers = 512;
/// How far blocks are sent below the lowest ground, or below an eye that is lower still.
constexpr i32 kDepthShown = 24;
/// How far the bed under a liquid is looked for, where only the surface is sent.
constexpr i32 kDeepestBed = 32;

constexpr i32 kWidestTile = 64;

template <class Item>
void append(std::string& bytes, const std::vector<Item>& items) {
    bytes.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item));
}

/// Visits the chunks of a square of samples, each with the index of its first sample, x fastest.
template <class Visit>
void forEachChunk(Int3 corner, i32 side, i32 step, Visit visit) {
    for (i32 y = 0; y < side; y += kChunkSide)
        for (i32 x = 0; x < side; x += kChunkSide)
            visit(corner + Int3{x, y, 0} * step, x + y * side);
}

constexpr i32 offsetOf(i32 column, i32 side) { return column % kChunkSide + column / kChunkSide * side; }

i32 highestBlock(engine::Worker& worker, const ir::Output& output, Int3 corner, i32 top) {
    i32 highest = kLowestGround;
    forEachChunk(corner, kTileSide, 1, [&](Int3 origin, i32) {
        engine::Surface surface;
        worker.findSurface(output, {origin[0], origin[1], kLowestGround}, top, surface);
        highest = std::max(highest, std::ranges::max(surface.heights));
    });
    return highest;
}

/// Appends the layers of a box that lies within one layer of chunks, from the top down.
void readLayers(engine::Worker& worker, const ir::Output& output, const Box& box, std::vector<u16>& blocks) {
    blocks.resize(blocks.size() + sideOf(box, 2) * kLayerCells);
    const ChunkGrid grid(box);
    for (std::size_t column = 0; column < grid.columnCount(); ++column) {
        const Int3 origin = grid.origin(column, 0);
        const Box part = box.clippedTo(chunkBox(origin));
        const Words words(worker, output, origin, 0, bricksIn({part.low - origin, part.high - origin}));
        forEachCell(origin, box, [&](u32 cell, Int3 offset) {
            const std::size_t layer = blocks.size() - std::size_t{kLayerCells} * (offset[2] + 1);
            blocks[layer + offset[0] + offset[1] * kBorderedSide] = words[cell];
        });
    }
}

bool isGround(const render::Material& material) {
    return material.form == render::Form::Solid && material.colour.isOpaque();
}

/// Lowers the columns of a surface that end in a liquid or a small plant to the first ground beneath.
engine::Surface bedOf(engine::Worker& worker, const ir::Output& output, Int3 origin, engine::Surface surface,
                      const std::vector<render::Material>& materials) {
    const std::array tops = surface.heights;
    std::vector<i32> sinking;
    for (i32 column = 0; column < kColumnCells; ++column)
        if (const render::Form form = materials[surface.blocks[column]].form;
            form == render::Form::Liquid || form == render::Form::Slight)
            sinking.push_back(column);
    while (!sinking.empty()) {
        const i32 floor =
            surface.heights[std::ranges::max(sinking, {}, [&](i32 c) { return surface.heights[c]; })] & ~15;
        const Words words(worker, output, {origin[0], origin[1], floor});
        std::erase_if(sinking, [&](i32 column) {
            for (i32& z = surface.heights[column]; z >= floor; --z) {
                surface.blocks[column] = words[column + (z - floor) * kColumnCells];
                if (isGround(materials[surface.blocks[column]]) || tops[column] - z >= kDeepestBed)
                    return true;
            }
            return false;
        });
    }
    return surface;
}

} // namespace

Reply blocksCall(Snapshot& snapshot, const Query& query) {
    const Int3 corner = query.corner(kTileSide);
    const i32 cut = query.number("top", kLowestGround, kHighestGround),
              eye = query.number("eye", kLowestGround, kHighestGround);
    const std::vector<render::Material>& materials = snapshot.blockMaterials();

    i32 top = 0;
    std::vector<u16> blocks;
    snapshot.blocks().withWorker({}, [&](engine::Worker& worker) {
        const ir::Output& output = worker.engine().plan().outputs[0];
        top = std::min(highestBlock(worker, output, corner, cut), eye + kMostLayers / 2);
        std::vector<bool> isCovered(kLayerCells);
        i32 open = kLayerCells, bottom = std::max(top - kMostLayers + 1, kLowestGround);
        for (i32 z = top; z >= bottom; z = (z & ~15) - 1) {
            const std::size_t first = blocks.size();
            const Box layers{corner + Int3{-1, -1, z & ~15}, corner + Int3{kTileSide, kTileSide, z}};
            readLayers(worker, output, layers, blocks);
            for (std::size_t i = first; i < blocks.size() && open > 0; ++i) {
                if (isCovered[i % kLayerCells] || !isGround(materials[blocks[i]]))
                    continue;
                isCovered[i % kLayerCells] = true;
                if (--open == 0)
                    bottom = std::max(bottom, std::min(top - static_cast<i32>(i / kLayerCells), eye) - kDepthShown);
            }
        }
    });
    Reply reply;
    append(reply.body, std::vector{top});
    append(reply.body, blocks);
    return reply;
}

Reply surfaceCall(Snapshot& snapshot, const Query& query) {
    const Detail detail{query.powerOfTwo("step", 1, kLargestStep), query.has("bare")};
    const i32 side = query.powerOfTwo("side", kChunkSide, kWidestTile),
              top = query.number("top", kLowestGround, kHighestGround);
    const Int3 corner = query.corner(side * detail.step);

    // The surface, and then its bed.
    const i32 count = side * side;
    std::vector<std::int16_t> heights(std::size_t{2} * count);
    std::vector<u16> blocks(std::size_t{2} * count);
    snapshot.blocks().withWorker(detail.variant(), [&](engine::Worker& worker) {
        const ir::Output& output = worker.engine().plan().outputs[0];
        worker.setStep({detail.step, detail.step, 1});
        const auto store = [&](const engine::Surface& surface, i32 first) {
            for (i32 column = 0; column < kColumnCells; ++column) {
                heights[first + offsetOf(column, side)] = static_cast<std::int16_t>(surface.heights[column]);
                blocks[first + offsetOf(column, side)] = surface.blocks[column];
            }
        };
        forEachChunk(corner, side, detail.step, [&](Int3 origin, i32 first) {
            engine::Surface surface;
            worker.findSurface(output, {origin[0], origin[1], kLowestGround}, top, surface);
            store(surface, first);
            store(bedOf(worker, output, origin, surface, snapshot.blockMaterials()), count + first);
        });
    });
    Reply reply;
    append(reply.body, heights);
    append(reply.body, blocks);
    return reply;
}

Reply fieldCall(Snapshot& snapshot, const Query& query) {
    const Detail detail{query.powerOfTwo("step", 1, kLargestStep), query.has("bare")};
    const Int3 corner = query.corner(kWidestTile * detail.step);
    const i32 z = query.number("z", kLowestGround, kHighestGround);
    const std::shared_ptr<Generator> generator =
        snapshot.generatorOf({subjectAt(snapshot.world().program(), query.text("path"))});
    const Type type = generator->outputs()[0].type;
    const i32 component = query.number("component", 0, componentCount(type) - 1);
    const bool hasNumbers = type == Type::Float || componentCount(type) > 1;

    std::vector<float> values(std::size_t{kWidestTile} * kWidestTile);
    generator->withWorker(detail.variant(), [&](engine::Worker& worker) {
        worker.setStep({detail.step, detail.step, 1});
        forEachChunk(corner, kWidestTile, detail.step, [&](Int3 origin, i32 first) {
            const Words words(worker, worker.engine().plan().outputs[0], origin + Int3{0, 0, z & ~15}, component,
                              bricksIn({{0, 0, z & 15}, {15, 15, z & 15}}));
            for (i32 column = 0; column < kColumnCells; ++column) {
                const u32 cell = column + (z & 15) * kColumnCells;
                values[first + offsetOf(column, kWidestTile)] =
                    hasNumbers ? words.number(cell) : static_cast<float>(words[cell]);
            }
        });
    });
    Reply reply;
    append(reply.body, values);
    return reply;
}

} // namespace woglac::view
