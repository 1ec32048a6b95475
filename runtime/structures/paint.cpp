#include "runtime/structures/paint.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/structures/paint.cpp"
#include "compiler/support/simd.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::structures::HWY_NAMESPACE {

/// Writes `blocks` over the cells of a box, but for those that are undefined. A stride of 0 repeats one row.
void overlay(u16* chunk, const Box& cells, const u16* blocks, int stride) {
    using Row = short __attribute__((vector_size(kChunkSide * sizeof(u16))));
    const Row x{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const auto [low, high] = cells;
    const Row isInside = (x >= static_cast<short>(low[0])) & (x <= static_cast<short>(high[0]));
    for (int z = low[2]; z <= high[2]; ++z) {
        for (int y = low[1]; y <= high[1]; ++y) {
            Row below, above;
            std::memcpy(&below, chunk + cellOf({0, y, z}), sizeof below);
            std::memcpy(&above, blocks + stride * cellOf({0, y, z}), sizeof above);
            const Row paints = isInside & (above != static_cast<short>(kUndefinedBlock));
            below = (above & paints) | (below & ~paints);
            std::memcpy(chunk + cellOf({0, y, z}), &below, sizeof below);
        }
    }
}

} // namespace woglac::structures::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace woglac::structures {
namespace {

template <class BlockAt>
void paintVoxels(const Stroke& stroke, Int3 origin, const Box& cells, u16* chunk, BlockAt blockAt) {
    const ir::FrameWords& frame = stroke.frame->words;
    const Int3 shift = frame.translation - origin;
    const Matrix toLocal = transposed(frame.rows);
    const Box local = Box::spanning(toLocal * (cells.low - shift), toLocal * (cells.high - shift));
    const Int3 first = chunkOrigin(local.low);
    for (int corner = 0; corner < 8; ++corner) {
        const Int3 start = first + Int3{corner & 1, corner >> 1 & 1, corner >> 2} * kChunkSide;
        const auto cube = stroke.model->cubes.find(start);
        if (cube == stroke.model->cubes.end() || !local.meets(chunkBox(start)))
            continue;
        for (const Int3& voxel : cube->second) {
            if (!local.meets({voxel, voxel}))
                continue;
            const auto [x, y, z] = shift + frame.rows * voxel;
            if (const u16 block = blockAt(cellOf({x, y, z})); block != kUndefinedBlock)
                chunk[cellOf({x, y, z})] = block;
        }
    }
}

} // namespace

void paint(const Stroke& stroke, Int3 origin, u16* chunk, Evaluator& evaluator) {
    const Box inChunk = stroke.box.clippedTo(chunkBox(origin));
    const Box cells{inChunk.low - origin, inChunk.high - origin};
    const bool varies = stroke.field.has_value();
    alignas(64) std::array<u16, kChunkCells> blocks;
    if (varies)
        evaluator.computeBlocks(*stroke.field, stroke.frame, origin, cells, blocks.data());
    else
        std::fill_n(blocks.begin(), kChunkSide, stroke.block);

    if (stroke.model != nullptr)
        paintVoxels(stroke, origin, cells, chunk, [&](u32 cell) { return blocks[varies ? cell : 0]; });
    else
        WOGLAC_SIMD(overlay)(chunk, cells, blocks.data(), varies ? 1 : 0);
}

} // namespace woglac::structures
#endif
