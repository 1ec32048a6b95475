#include "runtime/structures/paint.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/structures/paint.cpp"
#include "compiler/support/simd.h"

HWY_BEFORE_NAMESPACE();
namespace woglac::structures::HWY_NAMESPACE {

/// Writes `blocks` over the cells of a box, but for those that are undefined. A stride of 0 repeats one patch.
void overlay(u16* chunk, const Box& cells, const u16* blocks, int stride) {
    using Patch = short __attribute__((vector_size(kPatchCells * sizeof(u16))));
    const Patch laneX{0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3},
        laneY{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    const auto [low, high] = cells;
    for (int front = low[1] & 12; front <= high[1]; front += 4) {
        for (int left = low[0] & 12; left <= high[0]; left += 4) {
            const Patch isInside =
                (laneX >= static_cast<short>(low[0] - left)) & (laneX <= static_cast<short>(high[0] - left)) &
                (laneY >= static_cast<short>(low[1] - front)) & (laneY <= static_cast<short>(high[1] - front));
            for (int z = low[2]; z <= high[2]; ++z) {
                const u32 index = solidIndexOf({left, front, z});
                Patch below, above;
                std::memcpy(&below, chunk + index, sizeof below);
                std::memcpy(&above, blocks + stride * index, sizeof above);
                const Patch paints = isInside & (above != static_cast<short>(kUndefinedBlock));
                below = (above & paints) | (below & ~paints);
                std::memcpy(chunk + index, &below, sizeof below);
            }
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
            if (const u16 block = blockAt(solidIndexOf({x, y, z})); block != kUndefinedBlock)
                chunk[solidIndexOf({x, y, z})] = block;
        }
    }
}

} // namespace

Bricks paint(const Stroke& stroke, const ir::BlockTurns& turns, Int3 origin, u16* chunk, Evaluator& evaluator) {
    const Box inChunk = stroke.box.clippedTo(chunkBox(origin));
    const Box cells{inChunk.low - origin, inChunk.high - origin};
    const bool varies = stroke.field.has_value();
    alignas(64) std::array<u16, kChunkCells> blocks;
    if (varies)
        evaluator.computeBlocks(*stroke.field, stroke.frame, origin, cells, blocks.data());
    else
        std::fill_n(blocks.begin(), kPatchCells, stroke.block);
    if (stroke.turnsStates) {
        const u32 turn = numberOf(stroke.frame->words.rows);
        forEachPoint(cells, [&](Int3 at) { blocks[solidIndexOf(at)] = turns.turned(blocks[solidIndexOf(at)], turn); });
    }

    if (stroke.model != nullptr)
        paintVoxels(stroke, origin, cells, chunk, [&](u32 cell) { return blocks[varies ? cell : 0]; });
    else
        WOGLAC_SIMD(overlay)(chunk, cells, blocks.data(), varies ? 1 : 0);
    return bricksIn(cells);
}

} // namespace woglac::structures
#endif
